package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Statement.Assign;
import dev.manyplay.internal.ir.Subroutine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the sums, differences and products of floats that need no guard on a device that flushes
 * denormals: no denormal can arise there, or none can change what the code stores or decides.
 *
 * <p>A value has the <i>tolerance</i> t if, wherever its magnitude is at most t, any other such
 * value would serve as well. So 0 frees the sign of a zero, and the smallest normal float allows
 * flushing. In {@code 1 + x * x} the product has 2<sup>-26</sup>. Tolerances flow backwards from
 * the uses of a value, and rest on the ranges that Java's own results have.
 */
public final class FlushAnalysis {
  private static final double EXACT = -1;

  /** The largest tolerance, which a cast to an integer gives. */
  private static final double MOST = 0.5;

  /** A term that is this much smaller than the other is rounded away. */
  private static final double ABSORBED = 0x1p-26;

  /** A statement that touches floats, and the range of each operand. */
  private record Step(Statement statement, List<FloatRange> ranges) {}

  private final Subroutine code;
  private final List<List<Step>> steps = new ArrayList<>();

  /** The tolerance of each float that is live at the start of a block. */
  private final List<Map<Variable, Double>> atStart = new ArrayList<>();

  private final Set<Assign> harmed = new HashSet<>();

  private FlushAnalysis(Subroutine code, Map<Kind, Object> tables) {
    this.code = code;
    FloatRangeAnalysis ranges = new FloatRangeAnalysis(code, tables);
    for (int i = 0; i < code.blocks().size(); i++) {
      steps.add(ranges.reaches(i) ? steps(code.blocks().get(i), ranges.enter(i)) : List.of());
      atStart.add(Map.of());
    }
  }

  /** Returns the operations of a kernel or subroutine that may be left to the device. */
  public static Set<Assign> harmless(Subroutine code, Map<Kind, Object> tables) {
    Set<Assign> harmless = new HashSet<>();
    for (Block block : code.blocks()) {
      for (Statement statement : block.statements()) {
        if (statement instanceof Assign assign && isCandidate(assign)) {
          harmless.add(assign);
        }
      }
    }
    if (!harmless.isEmpty()) {
      harmless.removeAll(new FlushAnalysis(code, tables).solve());
    }
    return harmless;
  }

  private static boolean isCandidate(Assign assign) {
    return isFloat(assign.target())
        && (assign.op() == Op.ADD || assign.op() == Op.SUB || assign.op() == Op.MUL);
  }

  private static boolean isFloat(Operand operand) {
    return operand.kind() == Kind.FLOAT;
  }

  private static List<Step> steps(Block block, BlockFloats walk) {
    List<Step> steps = new ArrayList<>();
    for (Statement statement : block.statements()) {
      if (statement.operands().stream().anyMatch(FlushAnalysis::isFloat)
          || statement.results().stream().anyMatch(FlushAnalysis::isFloat)) {
        steps.add(new Step(statement, statement.operands().stream().map(walk::of).toList()));
      }
      walk.step(statement);
    }
    return steps;
  }

  /** Tolerances only shrink, among a few powers of two, so this ends. */
  private Set<Assign> solve() {
    List<List<Integer>> predecessors = ControlFlow.predecessors(code.blocks());
    BitSet stale = new BitSet();
    stale.set(0, steps.size());
    while (!stale.isEmpty()) {
      for (int block = stale.length() - 1; block >= 0; block = stale.previousSetBit(block - 1)) {
        stale.clear(block);
        Map<Variable, Double> tolerances = visit(block);
        if (!tolerances.equals(atStart.set(block, tolerances))) {
          predecessors.get(block).forEach(stale::set);
        }
      }
    }
    return harmed;
  }

  private Map<Variable, Double> visit(int block) {
    Block.Exit exit = code.blocks().get(block).exit();
    Map<Variable, Double> tolerances = new HashMap<>();
    code.readBy(exit).forEach(operand -> limit(tolerances, operand, EXACT));
    for (int target : exit.targets()) {
      atStart.get(target).forEach((variable, allowed) -> limit(tolerances, variable, allowed));
    }
    for (int i = steps.get(block).size() - 1; i >= 0; i--) {
      stepBack(steps.get(block).get(i), tolerances);
    }
    return tolerances;
  }

  private void stepBack(Step step, Map<Variable, Double> tolerances) {
    Assign assign = step.statement instanceof Assign each ? each : null;
    double result = assign == null ? EXACT : tolerances.getOrDefault(assign.target(), MOST);
    step.statement.results().forEach(tolerances::remove);
    List<FloatRange> ranges = step.ranges;
    for (int i = 0; i < ranges.size(); i++) {
      double allowed =
          assign == null ? EXACT : ofOperand(assign, result, ranges.get(ranges.size() - 1 - i));
      // A value that is never small here asks nothing of those that are.
      float smallest = ranges.get(i).smallest();
      allowed = smallest > 0 ? Math.max(allowed, atMost(smallest / 2.0)) : allowed;
      limit(tolerances, step.statement.operands().get(i), allowed);
    }
    if (assign != null
        && isCandidate(assign)
        && !isHarmless(assign, result, ranges.get(0), ranges.get(1))) {
      harmed.add(assign);
    }
  }

  private static void limit(Map<Variable, Double> tolerances, Operand operand, double allowed) {
    if (operand instanceof Variable variable && isFloat(variable)) {
      tolerances.merge(variable, allowed, Math::min);
    }
  }

  /** Returns an operand's tolerance, from the result's and the range of the other operand. */
  private static double ofOperand(Assign assign, double result, FloatRange other) {
    return switch (assign.op()) {
      case MOVE, SELECT, NEG, ABS -> result;
      case CONVERT -> assign.target().kind().isFloating() ? EXACT : MOST;
      case EQ, NE, LT, LE -> atMost(other.smallest() / 2.0);
      case MUL -> result == EXACT ? EXACT : atMost(result / Math.max(other.largest(), 1));
      case ADD, SUB -> ofTerm(result, other);
      default -> EXACT;
    };
  }

  private static double ofTerm(double sum, FloatRange other) {
    double absorbed = other.zero() ? EXACT : atMost(other.gap() * ABSORBED);
    if (sum == EXACT) {
      return absorbed;
    }
    // The other term either absorbs this one, or is so small that the sum is tolerated.
    double absorbing = Math.max(sum / 2, other.gap());
    return Math.max(absorbed, atMost(Math.min(sum / 2, absorbing * ABSORBED)));
  }

  /** Rounds down to a normal power of two, or to zero. */
  private static double atMost(double bound) {
    return bound < Float.MIN_NORMAL ? 0 : Math.min(Math.scalb(1.0, Math.getExponent(bound)), MOST);
  }

  /**
   * Besides flushing, this allows for what Mesa folds once it knows an operand: {@code x + 0} to
   * {@code x}, {@code 0 - x} to {@code -x}, and {@code x * 0} and {@code x - x} to 0.
   */
  private static boolean isHarmless(Assign assign, double result, FloatRange a, FloatRange b) {
    double forA = ofOperand(assign, result, b);
    double forB = ofOperand(assign, result, a);
    if (!mayFlush(a.hasDenormals(), forA) || !mayFlush(b.hasDenormals(), forB)) {
      return false;
    } else if (assign.op() == Op.MUL) {
      return mayFlush((double) a.gap() * b.gap() < Float.MIN_NORMAL, result)
          && (a.smallest() > Math.max(forA, 0) || (result != EXACT && b.isFinite()))
          && (b.smallest() > Math.max(forB, 0) || (result != EXACT && a.isFinite()));
    }
    return mayFlush(FloatRange.of(assign.op(), a, b).hasDenormals(), result)
        && (!a.zero() || !b.zero() || result != EXACT)
        && (assign.op() == Op.ADD || a.isFinite() || b.isFinite());
  }

  private static boolean mayFlush(boolean hasDenormals, double tolerance) {
    return !hasDenormals || tolerance >= Float.MIN_NORMAL;
  }
}
