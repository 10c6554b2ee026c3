package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Statement.Assign;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The ranges of floats at one point of a walk through a block. It also follows the ints that the
 * block computes, since floats are made from them.
 */
final class BlockFloats {
  /** An int that is not zero exactly if a comparison of floats holds, or exactly if it fails. */
  private record Test(Assign comparison, boolean holds) {}

  private final Function<Memory, FloatRange> contents;
  private final Map<Integer, FloatRange> floats;
  private final Map<Integer, Range> ints = new HashMap<>();
  private final Map<Operand, Test> tests = new HashMap<>();

  /** Takes the range of each float by its id; one that is absent may hold anything. */
  BlockFloats(Map<Integer, FloatRange> atStart, Function<Memory, FloatRange> contents) {
    this.floats = new HashMap<>(atStart);
    this.contents = contents;
  }

  FloatRange of(Operand operand) {
    if (operand.kind() != Kind.FLOAT) {
      return FloatRange.ANY;
    }
    return operand instanceof Variable variable
        ? floats.getOrDefault(variable.id(), FloatRange.ANY)
        : FloatRange.of(((Constant) operand).asFloat());
  }

  private Range ofInt(Operand operand) {
    return operand instanceof Variable variable
        ? ints.getOrDefault(variable.id(), Range.ANY)
        : Range.ZERO.plus(((Constant) operand).bits());
  }

  /** Returns the ranges where a condition holds or fails. If it never does, one may be empty. */
  Map<Integer, FloatRange> where(Operand condition, boolean holds) {
    Test test = tests.get(condition);
    if (test == null) {
      return floats;
    }
    Operand lesser = test.comparison.operands().get(0);
    Operand greater = test.comparison.operands().get(1);
    boolean strictly = test.comparison.op() == Op.LT;
    Map<Integer, FloatRange> narrowed = new HashMap<>(floats);
    if (lesser instanceof Variable variable) {
      narrowed.put(
          variable.id(), of(lesser).whereBelow(of(greater), strictly, holds == test.holds));
    }
    if (greater instanceof Variable variable) {
      narrowed.put(
          variable.id(), of(greater).whereAbove(of(lesser), strictly, holds == test.holds));
    }
    return narrowed;
  }

  Map<Integer, FloatRange> all() {
    return floats;
  }

  void step(Statement statement) {
    for (Variable result : statement.results()) {
      if (result.kind() == Kind.FLOAT) {
        floats.put(result.id(), floatResult(statement));
        tests.values().removeIf(test -> test.comparison.operands().contains(result));
      } else if (result.kind() == Kind.INT && statement instanceof Assign assign) {
        noteTest(assign);
        ints.put(result.id(), intResult(assign));
      } else {
        tests.remove(result);
        ints.remove(result.id());
      }
    }
  }

  private void noteTest(Assign assign) {
    Op op = assign.op();
    List<Operand> operands = assign.operands();
    Test first = tests.get(operands.get(0));
    if ((op == Op.LT || op == Op.LE) && operands.get(0).kind() == Kind.FLOAT) {
      tests.put(assign.target(), new Test(assign, true));
    } else if (first != null && op == Op.EQ && operands.get(1).equals(Constant.of(0))) {
      tests.put(assign.target(), new Test(first.comparison, !first.holds));
    } else {
      tests.remove(assign.target());
    }
  }

  private Range intResult(Assign assign) {
    Operand first = assign.operands().get(0);
    Operand last = assign.operands().get(assign.operands().size() - 1);
    if (first.kind() == Kind.FLOAT && assign.op() == Op.CONVERT) {
      return of(first).truncated();
    } else if (first.kind() != Kind.INT || last.kind() != Kind.INT) {
      return Range.ofUnknown(assign.op());
    }
    return assign.op() == Op.MOVE ? ofInt(first) : Range.of(assign.op(), ofInt(first), ofInt(last));
  }

  private FloatRange floatResult(Statement statement) {
    if (!(statement instanceof Assign assign)) {
      return statement instanceof Statement.Load load
          ? contents.apply(load.memory())
          : FloatRange.ANY;
    }
    Operand first = assign.operands().get(0);
    Operand last = assign.operands().get(assign.operands().size() - 1);
    if (assign.op() == Op.SELECT) {
      return chosen(assign.operands().get(1), first, true).union(chosen(last, first, false));
    }
    return switch (first.kind()) {
      case FLOAT -> FloatRange.of(assign.op(), of(first), of(last));
      case INT ->
          assign.op() == Op.CONVERT
              ? FloatRange.ofWhole(ofInt(first).least(), ofInt(first).most())
              : FloatRange.ofBits(ofInt(first));
      case LONG -> FloatRange.ofWhole(Long.MIN_VALUE, Long.MAX_VALUE);
      default -> FloatRange.ANY;
    };
  }

  private FloatRange chosen(Operand value, Operand condition, boolean holds) {
    return new BlockFloats(where(condition, holds), contents).of(value);
  }
}
