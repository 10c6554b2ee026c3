package dev.manyplay.internal.compiler.reference;

import dev.manyplay.internal.compiler.bytecode.ClassFile;
import dev.manyplay.internal.compiler.bytecode.Members;
import dev.manyplay.internal.compiler.lower.StaticData;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.StateLayout;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Loads a twin of each class outside the JDK that one kernel uses. Twins have loop limits, and give
 * each kernel its own profile in the JIT compiler. Their static initialisers call {@link #apply},
 * and their code reports to {@code accept} what has a bound.
 */
final class TwinLoader extends ClassLoader
    implements BiFunction<String, String, @Nullable Object>, IntConsumer, ObjIntConsumer<String> {
  private final Set<ClassLoader> loaders = new LinkedHashSet<>();
  private final Map<String, Class<?>> originals = new ConcurrentHashMap<>();
  private final Map<StateLayout, Class<?>> slotClasses = new HashMap<>();
  private final StaticData statics;
  private final TwinCopier constants;
  private final @Nullable BoundMeter meter;
  final TwinCounters counters;

  @SuppressWarnings("NullAway") // The copier only keeps the loader.
  TwinLoader(List<Class<?>> known, StaticData statics, @Nullable BoundMeter meter) {
    super("manyplay", getPlatformClassLoader());
    this.meter = meter;
    counters = new TwinCounters(statics.bounds(), meter);
    this.statics = statics;
    this.constants =
        new TwinCopier(this, statics, null, Collections.newSetFromMap(new IdentityHashMap<>()));
    for (Class<?> type : known) {
      if (!Fields.isPlatform(type)) {
        loaders.add(type.getClassLoader());
        originals.put(type.getName(), type);
      }
    }
    loaders.add(TwinLoader.class.getClassLoader());
  }

  /** Initialises every twin with copied statics now, so that no lane ever has to. */
  void initialiseStatics() {
    statics.owners().forEach(this::twinOf);
    constants.finish();
  }

  /** Returns the room for a collection: its bound, unless bounds are being measured. */
  int room(String place, int declared) {
    return meter == null ? declared : meter.room(place);
  }

  /** Returns a copier of workspaces whose copies have all shared data in common. */
  TwinCopier newCopier(Set<Object> states) {
    return new TwinCopier(this, statics, constants, states);
  }

  /** Returns the twin of a class, initialised. */
  Class<?> twinOf(Class<?> original) {
    if (Fields.isPlatform(original)) {
      return original;
    }
    try {
      return Class.forName(original.getName(), true, this);
    } catch (ClassNotFoundException e) {
      throw new LinkageError("cannot reload " + original.getName(), e);
    }
  }

  Class<?> slotClass(StateLayout layout) {
    return slotClasses.computeIfAbsent(
        layout, key -> define(SlotClass.write(layout, slotClasses.size())));
  }

  Class<?> define(byte[] bytes) {
    return defineClass(null, bytes, 0, bytes.length);
  }

  /** The platform loader also finds every class on the module path, and those need twins too. */
  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    Class<?> type = super.loadClass(name, resolve);
    return type.getClassLoader() == this || Fields.isPlatform(type) ? type : findClass(name);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    return define(
        TwinClass.write(ClassFile.of(original(name)), statics, this::room, meter != null));
  }

  private Class<?> original(String name) throws ClassNotFoundException {
    Class<?> known = originals.get(name);
    if (known != null) {
      return known;
    }
    ClassNotFoundException missing = new ClassNotFoundException(name);
    for (ClassLoader loader : loaders) {
      try {
        Class<?> type = Class.forName(name, false, loader);
        originals.put(name, type);
        return type;
      } catch (ClassNotFoundException e) {
        missing.addSuppressed(e);
      }
    }
    throw missing;
  }

  /** Returns the value for a twin's static field: a twin of what the compiler read there. */
  @Override
  public @Nullable Object apply(String className, String fieldName) {
    Field field = Members.field(Objects.requireNonNull(originals.get(className)), fieldName);
    Object value = statics.snapshot(field, null);
    return value != null && StaticData.holdsConstants(field)
        ? constants.copyArrayOnly(value)
        : constants.copy(value);
  }

  @Override
  public void accept(int counter) {
    counters.step(counter);
  }

  @Override
  public void accept(String place, int needed) {
    Objects.requireNonNull(meter).note(place, needed);
  }
}
