package dev.manyplay.internal.state;

import dev.manyplay.UnsupportedGameException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Lists the objects that code can name: its string literals, and all that its static finals reach.
 */
final class StaticObjects {
  private StaticObjects() {}

  /** The order depends on the code and the data alone, because a state's hash depends on it. */
  static List<Object> namedBy(Collection<Class<?>> classes) {
    List<@Nullable Object> found = new ArrayList<>();
    for (Class<?> type : classes.stream().sorted(Comparator.comparing(Class::getName)).toList()) {
      for (MethodNode method : RuleBytecode.methodsOf(type)) {
        if (RuleBytecode.isForHost(method)) {
          continue;
        }
        for (AbstractInsnNode at : method.instructions) {
          if (at instanceof LdcInsnNode literal && literal.cst instanceof String text) {
            found.add(text.intern());
          } else if (at instanceof FieldInsnNode read && at.getOpcode() == Opcodes.GETSTATIC) {
            found.add(valueOf(type, read));
          }
        }
      }
    }
    List<Object> objects = new ArrayList<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (int i = 0; i < found.size(); i++) {
      Object next = found.get(i);
      if (next != null && seen.add(next)) {
        if (!Fields.isOpaque(next) || JdkValues.isImmutable(next)) {
          objects.add(next);
          found.addAll(
              Fields.isOpaque(next) ? JdkValues.contents(next) : Reachable.references(next));
        }
        if (CollectionKind.of(next) != null) {
          found.addAll(CollectionKind.contents(next));
          objects.add(next);
        } else if (next instanceof Enum<?> constant) {
          found.addAll(List.of(constant.getDeclaringClass().getEnumConstants()));
        }
      }
    }
    return objects;
  }

  private static @Nullable Object valueOf(Class<?> user, FieldInsnNode read) {
    try {
      for (Class<?> type : RuleBytecode.ancestry(RuleBytecode.resolve(user, read.owner))) {
        for (Field field : type.getDeclaredFields()) {
          if (field.getName().equals(read.name) && Modifier.isStatic(field.getModifiers())) {
            return Fields.isFinal(field) && !field.getType().isPrimitive()
                ? Fields.get(Fields.open(field), null)
                : null;
          }
        }
      }
    } catch (ClassNotFoundException | LinkageError | UnsupportedGameException ignored) {
      // The compiler refuses these, with their place, if the rules do get there.
    }
    return null;
  }
}
