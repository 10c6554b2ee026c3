package dev.manyplay.internal.compiler.reference;

import dev.manyplay.internal.compiler.bytecode.FlowGraph;
import dev.manyplay.internal.compiler.collections.Capacity;
import dev.manyplay.internal.compiler.lower.CountedBounds;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.ObjIntConsumer;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes a twin's method tell its loader of what has a bound. The loader is all that both can see.
 */
final class TwinBounds implements Opcodes {
  private TwinBounds() {}

  static void count(Class<?> owner, MethodNode method, CountedBounds bounds) {
    Map<String, List<Integer>> creations = new HashMap<>();
    bounds
        .createdClasses()
        .forEach(type -> creations.put(Type.getInternalName(type), bounds.creationOf(type)));
    int depth = bounds.depthOf(owner, method.name + method.desc);
    InsnList code = method.instructions;
    for (AbstractInsnNode at : code.toArray()) {
      if (at instanceof TypeInsnNode made && at.getOpcode() == NEW) {
        creations
            .getOrDefault(made.desc, List.of())
            .forEach(number -> code.insertBefore(at, step(owner, number)));
      } else if (depth >= 0 && FlowGraph.isReturn(at)) {
        code.insertBefore(at, step(owner, ~depth));
      }
    }
    if (depth >= 0) {
      code.insert(step(owner, depth));
    }
  }

  /** Makes {@link Capacity#require} report its place and what is needed there. */
  static void measure(MethodNode require) {
    InsnList code = loader(Capacity.class, ObjIntConsumer.class);
    code.add(new VarInsnNode(ALOAD, 0));
    code.add(new VarInsnNode(ILOAD, 1));
    code.add(
        new MethodInsnNode(
            INVOKEINTERFACE,
            Type.getInternalName(ObjIntConsumer.class),
            "accept",
            "(Ljava/lang/Object;I)V"));
    require.instructions.insert(code);
  }

  private static InsnList step(Class<?> owner, int number) {
    InsnList code = loader(owner, IntConsumer.class);
    code.add(new LdcInsnNode(number));
    code.add(
        new MethodInsnNode(
            INVOKEINTERFACE, Type.getInternalName(IntConsumer.class), "accept", "(I)V"));
    return code;
  }

  private static InsnList loader(Class<?> owner, Class<?> as) {
    InsnList code = new InsnList();
    code.add(new LdcInsnNode(Type.getType(owner)));
    code.add(
        new MethodInsnNode(
            INVOKEVIRTUAL, "java/lang/Class", "getClassLoader", "()Ljava/lang/ClassLoader;"));
    code.add(new TypeInsnNode(CHECKCAST, Type.getInternalName(as)));
    return code;
  }
}
