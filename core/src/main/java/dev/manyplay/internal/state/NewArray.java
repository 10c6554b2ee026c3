package dev.manyplay.internal.state;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Stands for the arrays that the rules create with some lengths, outermost first. It only chooses
 * the room in a layout; the compiler refuses an array for which that is wrong.
 */
record NewArray(Class<?> type, List<Integer> lengths) implements Opcodes {
  /** The element types of NEWARRAY, from T_BOOLEAN on. */
  private static final String ELEMENTS = "ZCFDBSIJ";

  /** Returns null unless each length is a literal or the number of an enum's constants. */
  static @Nullable NewArray at(Class<?> user, AbstractInsnNode made) throws ClassNotFoundException {
    List<Integer> lengths = new ArrayList<>();
    AbstractInsnNode at = made.getPrevious();
    for (int left = made instanceof MultiANewArrayInsnNode many ? many.dims : 1; left > 0; left--) {
      int opcode = at.getOpcode();
      if (opcode >= ICONST_0 && opcode <= ICONST_5) {
        lengths.add(0, opcode - ICONST_0);
      } else if (at instanceof IntInsnNode number && opcode != NEWARRAY) {
        lengths.add(0, number.operand);
      } else if (at instanceof LdcInsnNode literal && literal.cst instanceof Integer number) {
        lengths.add(0, number);
      } else if (opcode == ARRAYLENGTH
          && at.getPrevious() instanceof MethodInsnNode call
          && call.name.equals("values")
          && RuleBytecode.resolve(user, call.owner).isEnum()) {
        lengths.add(0, RuleBytecode.resolve(user, call.owner).getEnumConstants().length);
        at = call;
      } else {
        return null;
      }
      at = at.getPrevious();
    }
    String descriptor =
        made instanceof MultiANewArrayInsnNode many
            ? many.desc
            : made instanceof TypeInsnNode objects
                ? "[" + Type.getObjectType(objects.desc).getDescriptor()
                : "[" + ELEMENTS.charAt(((IntInsnNode) made).operand - T_BOOLEAN);
    return lengths.stream().anyMatch(length -> length < 0)
        ? null
        : new NewArray(RuleBytecode.resolve(user, descriptor), List.copyOf(lengths));
  }

  /** Returns the type and the length of an array, real or new; null for any other object. */
  static @Nullable NewArray like(Object object) {
    if (object instanceof NewArray array) {
      return new NewArray(array.type, List.of(array.length()));
    }
    return object.getClass().isArray()
        ? new NewArray(object.getClass(), List.of(Array.getLength(object)))
        : null;
  }

  int length() {
    return lengths.get(0);
  }

  /** Returns the arrays that are made with it as its elements, or null. */
  @Nullable NewArray rows() {
    return lengths.size() == 1
        ? null
        : new NewArray(type.getComponentType(), lengths.subList(1, lengths.size()));
  }
}
