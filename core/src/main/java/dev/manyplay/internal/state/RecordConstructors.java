package dev.manyplay.internal.state;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Finds the records that can be made again from their components, with nothing else happening. */
public final class RecordConstructors implements Opcodes {
  private static final ClassValue<Optional<Constructor<?>>> PLAIN =
      new ClassValue<>() {
        @Override
        protected Optional<Constructor<?>> computeValue(Class<?> type) {
          return Optional.ofNullable(find(type));
        }
      };

  private RecordConstructors() {}

  /** Returns the canonical constructor, opened, if it only checks and stores its arguments. */
  public static @Nullable Constructor<?> plain(Class<?> record) {
    return PLAIN.get(record).orElse(null);
  }

  /** Returns the fields in the order of the components. */
  static List<Field> components(Class<?> record) {
    List<String> names =
        Arrays.stream(record.getRecordComponents()).map(each -> each.getName()).toList();
    return Fields.of(record).stream()
        .sorted(Comparator.comparingInt(field -> names.indexOf(field.getName())))
        .toList();
  }

  private static @Nullable Constructor<?> find(Class<?> record) {
    List<Field> fields = components(record);
    for (Constructor<?> constructor : record.getDeclaredConstructors()) {
      if (List.of(constructor.getParameterTypes())
          .equals(fields.stream().map(Field::getType).toList())) {
        String descriptor = Type.getConstructorDescriptor(constructor);
        boolean plain =
            RuleBytecode.methodsOf(record).stream()
                .anyMatch(
                    one ->
                        one.name.equals("<init>")
                            && one.desc.equals(descriptor)
                            && isPlain(one, fields));
        return plain && constructor.trySetAccessible() ? constructor : null;
      }
    }
    return null;
  }

  private static boolean isPlain(MethodNode method, List<Field> fields) {
    Map<String, Integer> slots = new HashMap<>();
    int end = 1;
    for (Field field : fields) {
      slots.put(field.getName(), end);
      end += Type.getType(field.getType()).getSize();
    }
    // A check of an object that changes may fail later, and a call may change it.
    boolean mayCheck =
        fields.stream()
            .map(Field::getType)
            .allMatch(type -> type.isPrimitive() || type.isEnum() || JdkValues.includes(type));
    int usesOfThis = 0;
    for (AbstractInsnNode at : method.instructions) {
      int opcode = at.getOpcode();
      if (at instanceof VarInsnNode local && opcode < ISTORE) {
        usesOfThis += local.var == 0 ? 1 : 0;
      } else if ((at instanceof VarInsnNode local && local.var < end) || opcode == IINC) {
        return false;
      } else if (opcode == PUTFIELD) {
        if (!(at.getPrevious() instanceof VarInsnNode argument)
            || !Objects.equals(argument.var, slots.get(((FieldInsnNode) at).name))) {
          return false;
        }
      } else if (!mayCheck
          && (opcode == GETFIELD || (at instanceof MethodInsnNode call && isUsers(call)))) {
        return false;
      }
    }
    return usesOfThis == 1 + fields.size();
  }

  private static boolean isUsers(MethodInsnNode call) {
    return !call.owner.startsWith("java/")
        || !(call.name.equals("<init>") || call.name.equals("requireNonNull"));
  }
}
