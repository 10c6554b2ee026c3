package dev.manyplay.internal.compiler.reference;

import dev.manyplay.internal.compiler.bytecode.LambdaSite;
import dev.manyplay.internal.compiler.collections.OrdinalSet;
import dev.manyplay.internal.compiler.lower.StaticData;
import dev.manyplay.internal.compiler.lower.Substitutions;
import dev.manyplay.internal.state.CollectionKind;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.HeldLambdas;
import dev.manyplay.internal.state.Instances;
import dev.manyplay.internal.state.JdkValues;
import dev.manyplay.internal.state.StateSlot;
import dev.manyplay.internal.state.VariableCodec;
import dev.manyplay.internal.state.VariableLayout;
import dev.manyplay.internal.state.VariableLayout.Container;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Copies object graphs into twin classes, leaving out what devices cannot see. One thread at a
 * time, though a twin's initialiser may call in while a copy is under way.
 */
final class TwinCopier {
  private final TwinLoader loader;
  private final StaticData statics;
  private final @Nullable TwinCopier constants;
  private final IdentityHashMap<Object, Object> twins = new IdentityHashMap<>();
  private final Deque<Object[]> unfilled = new ArrayDeque<>();
  private final Set<Object> states;

  /**
   * Takes the copier of read-only data, or null if this is the one, and the objects that belong to
   * one position. All else that those refer to is read-only.
   */
  TwinCopier(
      TwinLoader loader, StaticData statics, @Nullable TwinCopier constants, Set<Object> states) {
    this.states = states;
    this.loader = loader;
    this.statics = statics;
    this.constants = constants;
  }

  @Nullable Object copy(@Nullable Object original) {
    Object twin = shell(original);
    finish();
    return twin;
  }

  /** Leaves the fields of the elements to the next copy, or to {@link #finish}. */
  Object copyArrayOnly(Object array) {
    Object twin = Objects.requireNonNull(shell(array));
    fill(array, twin);
    return twin;
  }

  void finish() {
    for (Object[] pair = unfilled.poll(); pair != null; pair = unfilled.poll()) {
      fill(pair[0], pair[1]);
    }
  }

  @SuppressWarnings("EnumOrdinal") // A twin keeps its original's.
  private @Nullable Object shell(@Nullable Object original) {
    if (original == null) {
      return null;
    } else if (CollectionKind.of(original) != null) {
      return collectionTwin(original);
    } else if (Fields.isOpaque(original)) {
      return valueTwin(original);
    }
    Class<?> type = original.getClass();
    boolean primitives = type.isArray() && !(original instanceof Object[]);
    if (constants != null && original instanceof Enum) {
      return constants.copy(original);
    } else if (constants == null && primitives) {
      return statics.graph().elements(original);
    } else if (original instanceof Enum && Fields.isPlatform(type)) {
      return original;
    }
    // Initialising the class may copy this very object, so look for it afterwards.
    Class<?> twinType = loader.twinOf(type);
    Object twin = twins.get(original);
    if (twin == null) {
      if (type.isArray()) {
        twin = Array.newInstance(twinType.getComponentType(), Array.getLength(original));
      } else if (original instanceof Enum<?> constant) {
        twin = Instances.blankConstant(twinType, constant.name(), constant.ordinal());
      } else if (original instanceof StateSlot<?> slot) {
        twin = Instances.blank(loader.slotClass(slot.layout()));
      } else {
        twin = Instances.blank(twinType);
      }
      twins.put(original, twin);
      unfilled.add(new Object[] {original, twin});
    }
    return twin;
  }

  /** A collection that the kernel never reaches has no substitute, and stays as it is. */
  private @Nullable Object collectionTwin(Object original) {
    Object twin = twins.get(original);
    Object substitute = twin == null ? statics.substitutions().of(original, loader::room) : null;
    if (substitute != null) {
      twin = substitute instanceof OrdinalSet set ? enumSet(original, set) : shell(substitute);
      // Initialising a class on the way may have copied this very object.
      twin = Objects.requireNonNullElse(twins.putIfAbsent(original, twin), twin);
    }
    return twin == null ? original : twin;
  }

  @SuppressWarnings("unchecked") // The twins of an enum's constants are of its twin.
  private <E extends Enum<E>> EnumSet<E> enumSet(Object original, OrdinalSet contents) {
    Class<?> type = ((Enum<?>) Substitutions.keysOf(original)[0]).getDeclaringClass();
    Class<E> twinType = (Class<E>) loader.twinOf(type);
    EnumSet<E> twin = EnumSet.noneOf(twinType);
    E[] all = twinType.getEnumConstants();
    contents.forEach(constant -> twin.add(all[List.of(type.getEnumConstants()).indexOf(constant)]));
    return twin;
  }

  /** Returns what makes the members of a pool of collections. */
  private Supplier<Object> makerOf(Container pool) {
    Class<?> keys = loader.twinOf(pool.keyType());
    if (pool.kind() == CollectionKind.ENUM_SET) {
      return () -> pool.kind().create(keys);
    }
    Class<?> substitute = loader.twinOf(Substitutions.empty(pool).getClass());
    boolean map = pool.kind().hasKeys();
    Object[] arguments =
        map
            ? new Object[] {keys}
            : new Object[] {loader.room(pool.place(), pool.bound()), pool.place()};
    try {
      Constructor<?> constructor =
          map
              ? substitute.getConstructor(Class.class)
              : substitute.getConstructor(int.class, String.class);
      return () -> Instances.create(constructor, arguments);
    } catch (NoSuchMethodException e) {
      throw new LinkageError("cannot make a " + substitute.getName(), e);
    }
  }

  private void bindVariablePart(Object twin, StateSlot<?> slot) {
    VariableLayout layout = slot.layout().variable();
    Object[] nodes = Arrays.stream(slot.layout().fixedNodes(slot.state)).map(this::shell).toArray();
    // Lanes must not copy, since the copier of constants serves them all.
    VariableCodec codec =
        new VariableCodec(
                layout,
                nodes,
                loader::twinOf,
                constant -> Objects.requireNonNull(shellOf(constant, slot.state, true)),
                this::makerOf)
            .resolved();
    ObjIntConsumer<int[]> load =
        (words, at) -> {
          codec.unpack(words, at);
          layout.pools().forEach(pool -> loader.counters.load(pool.type, codec.count(pool)));
        };
    SlotClass.bindVariablePart(twin, load, codec::pack);
  }

  /**
   * Makes again those lambdas, lists and optionals that devices read, around the twins of their
   * contents.
   */
  private @Nullable Object valueTwin(Object original) {
    List<?> contents = JdkValues.contents(original);
    boolean lambda = HeldLambdas.host(original.getClass()) != null;
    boolean own = states.contains(original);
    if (!lambda && !own && (contents.isEmpty() || !JdkValues.isImmutable(original))) {
      return original;
    } else if (constants != null && !own) {
      return constants.copy(original);
    }
    Object twin = twins.get(original);
    if (twin == null) {
      twin =
          lambda
              ? lambdaTwin(original, contents)
              : JdkValues.withContents(
                  original, contents.stream().map(part -> shellOf(part, original, false)).toList());
      // Initialising a class on the way may have copied this very object.
      twin = Objects.requireNonNullElse(twins.putIfAbsent(original, twin), twin);
    }
    return twin;
  }

  private Object lambdaTwin(Object original, List<?> captured) {
    LambdaSite site = statics.lambdas().found(original.getClass());
    if (site == null || !JdkValues.isImmutable(original)) {
      // Lowering has shown that the kernel only carries it.
      Class<?>[] faces =
          Arrays.stream(original.getClass().getInterfaces())
              .map(loader::twinOf)
              .toArray(Class<?>[]::new);
      return Proxy.newProxyInstance(
          loader,
          faces,
          (proxy, method, arguments) -> {
            throw new IllegalStateException("a lambda was called that the compiler has not seen");
          });
    }
    String name = TwinClass.factoryName(site);
    Method factory =
        Arrays.stream(loader.twinOf(site.owner().type()).getDeclaredMethods())
            .filter(method -> method.getName().equals(name))
            .findFirst()
            .orElseThrow();
    try {
      return factory.invoke(null, captured.stream().map(this::shell).toArray());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot make a lambda of " + site.owner().type().getName(), e);
    }
  }

  private void fill(Object original, Object twin) {
    if (original instanceof Object[]) {
      Object[] elements = (Object[]) statics.graph().elements(original);
      for (int i = 0; i < elements.length; i++) {
        setElement((Object[]) twin, i, shellOf(elements[i], original, false));
      }
    } else if (original.getClass().isArray()) {
      System.arraycopy(statics.graph().elements(original), 0, twin, 0, Array.getLength(original));
    } else {
      List<Field> fields = Fields.of(original.getClass());
      List<Field> twinFields = Fields.of(twin.getClass());
      for (int i = 0; i < fields.size(); i++) {
        Field field = fields.get(i);
        if (!Fields.isTransient(field)) {
          Object value = shellOf(read(field, original), original, Fields.isShared(field));
          if (value != null
              && (field.getType().isPrimitive() || twinFields.get(i).getType().isInstance(value))) {
            Fields.set(twinFields.get(i), twin, value);
          }
        }
      }
      if (original instanceof StateSlot<?> slot) {
        SlotClass.bind(twin, slot, this::shell, referent -> shellOf(referent, slot.state, false));
        if (!slot.layout().variable().isEmpty()) {
          bindVariablePart(twin, slot);
        }
      }
    }
  }

  /** An opaque object may implement the original of an interface, so a twin has no place for it. */
  private static void setElement(Object[] array, int index, @Nullable Object value) {
    if (value != null && array.getClass().getComponentType().isInstance(value)) {
      array[index] = value;
    }
  }

  private @Nullable Object read(Field field, Object owner) {
    return owner instanceof Enum && statics.isRead(field, owner)
        ? statics.snapshot(field, owner)
        : statics.graph().get(field, owner);
  }

  private @Nullable Object shellOf(@Nullable Object value, Object owner, boolean shared) {
    boolean readOnly = (shared || states.contains(owner)) && !states.contains(value);
    return constants != null && readOnly ? constants.copy(value) : shell(value);
  }
}
