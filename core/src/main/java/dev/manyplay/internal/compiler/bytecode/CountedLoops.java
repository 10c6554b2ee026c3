package dev.manyplay.internal.compiler.bytecode;

import java.util.BitSet;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Proves a bound for {@code for (int i = a; i < b; i++)}, where a is a literal that fits a short,
 * and b is one too or is an array's length.
 */
final class CountedLoops {
  private CountedLoops() {}

  static boolean isCounted(FlowGraph graph, int header) {
    List<Integer> latches = graph.latches(header);
    List<Integer> entries = graph.predecessors(header);
    List<AbstractInsnNode> test = code(graph, header);
    if (header == 0 || latches.size() != 1 || entries.size() != 2 || test.size() < 3) {
      return false;
    }
    BitSet loop = graph.loop(header);
    return test.get(0) instanceof VarInsnNode counter
        && counter.getOpcode() == Opcodes.ILOAD
        && graph.last(header) instanceof JumpInsnNode exit
        && (exit.getOpcode() == Opcodes.IF_ICMPGE || exit.getOpcode() == Opcodes.IF_ICMPGT)
        && !loop.get(graph.blockAt(exit.label))
        && isBound(test.subList(1, test.size() - 1))
        && startsAtLiteral(code(graph, entries.get(0)), counter.var)
        && endsWithStep(code(graph, latches.get(0)), counter.var)
        && writes(graph, loop, counter.var) == 1;
  }

  private static List<AbstractInsnNode> code(FlowGraph graph, int block) {
    return graph.instructions(block).stream().filter(each -> each.getOpcode() >= 0).toList();
  }

  private static boolean isShortLiteral(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    return (opcode >= Opcodes.ICONST_M1 && opcode <= Opcodes.ICONST_5)
        || opcode == Opcodes.BIPUSH
        || opcode == Opcodes.SIPUSH;
  }

  private static boolean isBound(List<AbstractInsnNode> bound) {
    if (bound.size() == 1) {
      return isShortLiteral(bound.get(0));
    }
    int root = bound.get(0).getOpcode();
    return (root == Opcodes.ALOAD || root == Opcodes.GETSTATIC)
        && bound.subList(1, bound.size() - 1).stream()
            .allMatch(each -> each.getOpcode() == Opcodes.GETFIELD)
        && bound.get(bound.size() - 1).getOpcode() == Opcodes.ARRAYLENGTH;
  }

  private static boolean startsAtLiteral(List<AbstractInsnNode> before, int counter) {
    int end = before.size();
    return end >= 2
        && isShortLiteral(before.get(end - 2))
        && before.get(end - 1) instanceof VarInsnNode store
        && store.getOpcode() == Opcodes.ISTORE
        && store.var == counter;
  }

  private static boolean endsWithStep(List<AbstractInsnNode> latch, int counter) {
    int end = latch.size();
    return end >= 2
        && latch.get(end - 1).getOpcode() == Opcodes.GOTO
        && latch.get(end - 2) instanceof IincInsnNode step
        && step.var == counter
        && step.incr > 0;
  }

  private static long writes(FlowGraph graph, BitSet loop, int local) {
    return loop.stream()
        .mapToLong(
            block ->
                graph.instructions(block).stream()
                    .filter(each -> MethodBody.localWritten(each) == local)
                    .count())
        .sum();
  }
}
