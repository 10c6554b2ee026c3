package dev.manyplay.internal.compiler.bytecode;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Proves a bound for a {@code for} loop whose start and step are small literals, and whose end is
 * one too or is an array's length. Such a loop needs no limit, which would keep it from unrolling.
 */
final class CountedLoops implements Opcodes {
  private static final int MOST_TURNS = 1 << 16;
  private static final AbstractInsnNode ZERO = new InsnNode(ICONST_0);

  private CountedLoops() {}

  static boolean isCounted(FlowGraph graph, int header) {
    List<Integer> latches = graph.latches(header);
    List<Integer> entries = graph.predecessors(header);
    List<AbstractInsnNode> test = code(graph, header);
    BitSet loop = graph.loop(header);
    if (header == 0
        || latches.size() != 1
        || entries.size() != 2
        || test.size() < 2
        || !(test.get(0) instanceof VarInsnNode counter && counter.getOpcode() == ILOAD)
        || !(graph.last(header) instanceof JumpInsnNode exit)
        || loop.get(graph.blockAt(exit.label))
        || Collections.frequency(graph.localsWritten(loop), counter.var) != 1) {
      return false;
    }
    List<AbstractInsnNode> latch = code(graph, latches.get(0));
    List<AbstractInsnNode> bound = test.subList(1, test.size() - 1);
    Integer start = start(code(graph, entries.get(0)), counter.var);
    IntUnaryOperator step = step(latch, counter.var);
    if (start == null || step == null) {
      return false;
    }
    if (isArrayLength(bound)) {
      return exit.getOpcode() == IF_ICMPGE
          && latch.get(latch.size() - 2) instanceof IincInsnNode increment
          && increment.incr > 0;
    }
    IntPredicate ends = ends(exit.getOpcode(), bound);
    int value = start;
    for (int turn = 0; ends != null && turn < MOST_TURNS; turn++) {
      if (ends.test(value)) {
        return true;
      }
      value = step.applyAsInt(value);
    }
    return false;
  }

  private static List<AbstractInsnNode> code(FlowGraph graph, int block) {
    return graph.instructions(block).stream().filter(each -> each.getOpcode() >= 0).toList();
  }

  private static @Nullable Integer literal(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (opcode == BIPUSH || opcode == SIPUSH) {
      return ((IntInsnNode) instruction).operand;
    }
    return opcode >= ICONST_M1 && opcode <= ICONST_5 ? opcode - ICONST_0 : null;
  }

  private static boolean isLocal(AbstractInsnNode instruction, int opcode, int local) {
    return instruction.getOpcode() == opcode && ((VarInsnNode) instruction).var == local;
  }

  private static boolean isArrayLength(List<AbstractInsnNode> bound) {
    int last = bound.size() - 1;
    return last >= 1
        && (bound.get(0).getOpcode() == ALOAD || bound.get(0).getOpcode() == GETSTATIC)
        && bound.subList(1, last).stream().allMatch(each -> each.getOpcode() == GETFIELD)
        && bound.get(last).getOpcode() == ARRAYLENGTH;
  }

  private static @Nullable Integer start(List<AbstractInsnNode> before, int counter) {
    int end = before.size();
    return end >= 2 && isLocal(before.get(end - 1), ISTORE, counter)
        ? literal(before.get(end - 2))
        : null;
  }

  private static @Nullable IntUnaryOperator step(List<AbstractInsnNode> latch, int counter) {
    int end = latch.size() - 1;
    if (end < 1 || latch.get(end).getOpcode() != GOTO) {
      return null;
    }
    if (latch.get(end - 1) instanceof IincInsnNode increment && increment.var == counter) {
      return value -> value + increment.incr;
    }
    boolean update =
        end >= 4
            && isLocal(latch.get(end - 4), ILOAD, counter)
            && isLocal(latch.get(end - 1), ISTORE, counter);
    Integer by = update ? literal(latch.get(end - 3)) : null;
    if (by == null) {
      return null;
    }
    return switch (latch.get(end - 2).getOpcode()) {
      case ISHL -> value -> value << by;
      case ISHR -> value -> value >> by;
      case IUSHR -> value -> value >>> by;
      case IMUL -> value -> value * by;
      case IDIV -> by == 0 ? null : value -> value / by;
      default -> null;
    };
  }

  private static @Nullable IntPredicate ends(int jump, List<AbstractInsnNode> bound) {
    boolean againstZero = bound.isEmpty();
    Integer limit = bound.size() > 1 ? null : literal(againstZero ? ZERO : bound.get(0));
    if (limit == null) {
      return null;
    }
    return switch (againstZero ? jump - IFEQ + IF_ICMPEQ : jump) {
      case IF_ICMPEQ -> value -> value == limit;
      case IF_ICMPLT -> value -> value < limit;
      case IF_ICMPGE -> value -> value >= limit;
      case IF_ICMPGT -> value -> value > limit;
      case IF_ICMPLE -> value -> value <= limit;
      default -> null;
    };
  }
}
