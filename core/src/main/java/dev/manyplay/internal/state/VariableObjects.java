package dev.manyplay.internal.state;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Finds the objects of a state that have no fixed home, and the classes that others may have. */
final class VariableObjects {
  /** The objects that are neither nodes nor constants, in the order found. */
  final List<Object> homeless = new ArrayList<>();

  /** What the rules can name. */
  final List<Object> named;

  final Set<Object> constants = Collections.newSetFromMap(new IdentityHashMap<>());

  /** The objects that the references hold, those with homes too. */
  final List<Object> held = new ArrayList<>();

  /** The classes that any method creates, and those that are held, by name. */
  final Set<Class<?>> classes = new TreeSet<>(Comparator.comparing(Class::getName));

  final Set<Class<?>> createdByRules;

  VariableObjects(ObjectAccess access, Set<Object> nodes, List<@Nullable Object> roots) {
    named = StaticObjects.namedBy(access.classes);
    constants.addAll(named);
    createdByRules = access.created;
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<@Nullable Object> found = new ArrayList<>(roots);
    for (int i = 0; i < found.size(); i++) {
      Object next = found.get(i);
      if (next == null || !seen.add(next)) {
        continue;
      }
      held.add(next);
      if (!(next instanceof Enum) && !nodes.contains(next) && !constants.contains(next)) {
        homeless.add(next);
        if (!Fields.isOpaque(next) && !next.getClass().isArray()) {
          classes.add(next.getClass());
          found.addAll(Reachable.references(next));
        } else if (next instanceof Optional) {
          found.addAll(JdkValues.contents(next));
        } else {
          found.addAll(elementsOf(next));
        }
      }
    }
    for (Class<?> user : access.classes) {
      for (MethodNode method : RuleBytecode.methodsOf(user)) {
        for (AbstractInsnNode at : method.instructions) {
          if (at.getOpcode() == Opcodes.NEW && !RuleBytecode.isForHost(method)) {
            addClass(user, ((TypeInsnNode) at).desc);
          }
        }
      }
    }
    classes.addAll(createdByRules);
  }

  private void addClass(Class<?> user, String name) {
    try {
      Class<?> type = RuleBytecode.resolve(user, name);
      if (!Fields.isPlatform(type) && !Enum.class.isAssignableFrom(type)) {
        classes.add(type);
      }
    } catch (ClassNotFoundException | LinkageError ignored) {
      // The compiler refuses these, with their place, if the rules do get there.
    }
  }

  /**
   * Returns the objects in an array or a collection that devices can hold; of a map, its values.
   */
  static List<@Nullable Object> elementsOf(Object container) {
    if (container instanceof Object[] elements) {
      return Arrays.asList(elements);
    }
    CollectionKind kind = CollectionKind.of(container);
    if (kind == CollectionKind.ENUM_MAP) {
      return new ArrayList<>(((Map<?, ?>) container).values());
    }
    return kind != null && kind.isSequence() ? CollectionKind.contents(container) : List.of();
  }

  long countHomeless(Class<?> type) {
    return homeless.stream().filter(object -> object.getClass() == type).count();
  }

  /** Returns whether some records of a class are not constants, so that all are packed by value. */
  boolean isPackedByValue(Class<?> type) {
    return type.isRecord()
        && RecordConstructors.plain(type) != null
        && (createdByRules.contains(type)
            || countHomeless(type) > 0
            || named.stream().noneMatch(type::isInstance));
  }

  /** Returns what keeps the objects of a class from a pool, or null. */
  static @Nullable String obstacleToPool(Class<?> type) {
    if (type.isArray() || type.isRecord() || type.isHidden() || Fields.isPlatform(type)) {
      return "is not a class of your own";
    }
    Class<?> base = type;
    while (!Fields.isPlatform(base)) {
      base = base.getSuperclass();
    }
    if (base != Object.class) {
      return "extends " + base.getName();
    }
    return Fields.of(type).stream()
        .filter(Fields::isTransient)
        .map(field -> "has the transient field " + field.getName())
        .findFirst()
        .orElse(null);
  }
}
