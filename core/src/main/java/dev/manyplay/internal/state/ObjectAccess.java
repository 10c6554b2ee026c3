package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which existing objects a game's methods may write, compare, or use by way of a static, and where
 * references to them may flow. An {@link AccessScan} fills it.
 */
final class ObjectAccess {
  /** Stands beside the names of fields, for the elements of an array. */
  static final String ELEMENTS = "[]";

  /** The flow of all that passes through lambdas, collections and optionals. */
  static final String HANDED_ON = "handed on";

  /** An object, and whether the way to it began at a static. */
  record Target(Object object, boolean viaStatic) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Target that && object == that.object && viaStatic == that.viaStatic;
    }

    @Override
    public int hashCode() {
      return System.identityHashCode(object);
    }
  }

  /** The members that may be written, by any way. */
  final IdentityHashMap<Object, Set<String>> written = new IdentityHashMap<>();

  /** The members that may be read or written by way of a static. */
  final IdentityHashMap<Object, Set<String>> usedViaStatic = new IdentityHashMap<>();

  final Set<Object> comparedViaStatic = Collections.newSetFromMap(new IdentityHashMap<>());

  /** Whether {@code ==} may be applied to two objects that are not enums. */
  boolean compares;

  /** Whether the rules may look into the objects of {@link JdkValues}, and not just carry them. */
  boolean readsJdkValues;

  final Set<Class<?>> classes = new LinkedHashSet<>();

  /** The user's classes of which the rules may create objects. */
  final Set<Class<?>> created = new LinkedHashSet<>();

  private final Set<Target> opened = new HashSet<>();
  final Set<Class<?>> heldLambdas = new LinkedHashSet<>();

  /** What an instruction, a parameter, a method's result or an assigned member may refer to. */
  private final Map<Object, Set<Target>> flows = new HashMap<>();

  private final Map<NewArray, Target> newArrays = new HashMap<>();

  /** Off for the methods that only the host calls. */
  boolean intoNewClasses = true;

  /** Whether anything has been learnt since the scan last cleared this. */
  boolean changed;

  /**
   * Returns whether the rules may store an object of a static in a field, or with none in an array.
   */
  boolean storesStatic(@Nullable Field field, Class<?> type) {
    return flow(field == null ? ELEMENTS : field.getName()).stream()
        .anyMatch(target -> target.viaStatic && type.isInstance(target.object));
  }

  /** As {@link #storesStatic}, where no field may also mean a collection. */
  boolean mayHandOnStatic(@Nullable Field field, Class<?> type) {
    return storesStatic(field, type)
        || (field == null
            && flow(HANDED_ON).stream()
                .anyMatch(target -> target.viaStatic && type.isInstance(target.object)));
  }

  /** Returns what the rules may store in a field, or with none in any array or collection. */
  List<Object> mayHold(@Nullable Field field) {
    Set<Target> all = new HashSet<>(flow(field == null ? ELEMENTS : field.getName()));
    all.addAll(field == null ? flow(HANDED_ON) : Set.of());
    return all.stream().map(Target::object).toList();
  }

  /** Returns whether the rules may assign an object's field, or with none its elements. */
  boolean assigns(Object object, @Nullable Field field) {
    return written
        .getOrDefault(object, Set.of())
        .contains(field == null ? ELEMENTS : field.getName());
  }

  void compare(Set<Target> left, Set<Target> right) {
    if (List.of(left, right).stream()
        .allMatch(
            side ->
                side.stream()
                    .anyMatch(
                        target ->
                            !(target.object instanceof Enum
                                || target.object instanceof NewArray)))) {
      compares = true;
      for (Set<Target> side : List.of(left, right)) {
        side.stream().filter(Target::viaStatic).forEach(t -> comparedViaStatic.add(t.object));
      }
    }
  }

  Set<Target> read(Set<Target> owners, String member) {
    Set<Target> found = new HashSet<>();
    for (Target owner : owners) {
      if (owner.object instanceof NewArray array) {
        found.addAll(made(member.equals(ELEMENTS) ? array.rows() : null));
        continue;
      }
      if (use(owner, member) && owner.object instanceof Object[] elements) {
        for (Object element : elements) {
          found.addAll(targets(element, owner.viaStatic));
        }
      }
      for (Field field : Fields.of(owner.object.getClass())) {
        if (field.getName().equals(member) && !field.getType().isPrimitive()) {
          Object value = Fields.isTransient(field) ? null : Fields.get(field, owner.object);
          found.addAll(targets(value, owner.viaStatic));
        }
      }
    }
    return found;
  }

  void write(Set<Target> owners, String member) {
    for (Target owner : owners) {
      if (!(owner.object instanceof NewArray) && use(owner, member)) {
        written.computeIfAbsent(owner.object, unused -> new HashSet<>()).add(member);
      }
    }
  }

  /** Returns whether the object has such a member. */
  private boolean use(Target owner, String member) {
    Class<?> type = owner.object.getClass();
    boolean has =
        type.isArray()
            ? member.equals(ELEMENTS)
            : Fields.of(type).stream()
                .anyMatch(field -> field.getName().equals(member) && !Fields.isTransient(field));
    if (has && owner.viaStatic) {
      usedViaStatic.computeIfAbsent(owner.object, unused -> new HashSet<>()).add(member);
    }
    return has;
  }

  /** A field that holds one constant of an enum may come to hold any. */
  Set<Target> targets(@Nullable Object value, boolean viaStatic) {
    Set<Target> all = new HashSet<>();
    if (value != null
        && intoNewClasses
        && JdkValues.includes(value.getClass())
        && opened.add(new Target(value, viaStatic))) {
      JdkValues.contents(value).forEach(held -> add(HANDED_ON, targets(held, viaStatic)));
      if (value.getClass().isHidden()) {
        changed |= heldLambdas.add(value.getClass());
      }
    }
    if (value != null
        && intoNewClasses
        && CollectionKind.of(value) != null
        && opened.add(new Target(value, viaStatic))) {
      CollectionKind.contents(value).forEach(held -> add(HANDED_ON, targets(held, viaStatic)));
    }
    if (value != null && !Fields.isOpaque(value)) {
      for (Object one :
          value instanceof Enum<?> constant
              ? constant.getDeclaringClass().getEnumConstants()
              : new Object[] {value}) {
        if (!classes.contains(one.getClass())) {
          changed |= classes.addAll(RuleBytecode.ancestry(one.getClass()));
        }
        all.add(new Target(one, viaStatic || one instanceof Enum));
      }
    }
    return all;
  }

  Set<Target> made(@Nullable NewArray array) {
    return array == null
        ? Set.of()
        : Set.of(newArrays.computeIfAbsent(array, key -> new Target(key, false)));
  }

  Set<Target> flow(Object key) {
    return flows.computeIfAbsent(key, unused -> new HashSet<>());
  }

  void add(Object key, Set<Target> targets) {
    changed |= flow(key).addAll(targets);
  }
}
