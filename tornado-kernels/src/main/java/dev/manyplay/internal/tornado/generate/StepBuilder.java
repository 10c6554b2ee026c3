package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** Appends operations, as they are, to a list of steps, and names their results. */
final class StepBuilder {
  private final Variables variables;
  private final List<StructuredStep> out;

  StepBuilder(Variables variables, List<StructuredStep> out) {
    this.variables = variables;
    this.out = out;
  }

  static Constant integer(Kind kind, long value) {
    return kind == Kind.LONG ? Constant.of(value) : Constant.of((int) value);
  }

  static Constant real(Kind kind, double value) {
    return kind == Kind.DOUBLE ? Constant.of(value) : Constant.of((float) value);
  }

  static Constant powerOfTwo(Kind kind, int exponent) {
    return real(kind, Math.scalb(1.0, exponent));
  }

  Operand apply(Op op, Operand... operands) {
    Kind kind =
        switch (op) {
          case EQ, NE, LT, LE, BIT_COUNT -> Kind.INT;
          case SELECT -> operands[1].kind();
          default -> operands[0].kind();
        };
    return assign(variables.fresh(kind), op, List.of(operands));
  }

  /** Applies an operation to a value and a constant of the kind that it expects. */
  Operand apply(Op op, Operand value, long constant) {
    boolean shift = op == Op.SHL || op == Op.SHR || op == Op.USHR;
    Kind kind = shift ? Kind.INT : value.kind();
    return apply(
        op, value, kind.isFloating() ? real(kind, (double) constant) : integer(kind, constant));
  }

  Operand select(Operand condition, Operand then, Operand otherwise) {
    return apply(Op.SELECT, condition, then, otherwise);
  }

  Operand convert(Operand value, Kind kind) {
    return value.kind() == kind ? value : assign(variables.fresh(kind), Op.CONVERT, List.of(value));
  }

  Variable assign(Variable target, Op op, List<Operand> operands) {
    List<Operand> printable = operands.stream().map(this::printable).toList();
    out.add(new StructuredStep.Do(new Statement.Assign(target, op, printable)));
    return target;
  }

  /** Returns a variable that starts with a value. */
  Variable variable(Operand first) {
    return set(variables.fresh(first.kind()), first);
  }

  Variable set(Variable target, Operand value) {
    return assign(target, Op.MOVE, List.of(value));
  }

  /**
   * Appends a loop. Its condition and its body each write to the calculator that they are given.
   */
  void loop(Function<StepBuilder, Operand> condition, Consumer<StepBuilder> body) {
    Variable again = variable(condition.apply(this));
    StepBuilder inner = new StepBuilder(variables, new ArrayList<>());
    body.accept(inner);
    inner.set(again, condition.apply(inner));
    out.add(new StructuredStep.While(again, inner.out));
  }

  /** TornadoVM writes NaN as a literal that C does not have, so a division stands in. */
  Operand printable(Operand operand) {
    if (operand instanceof Constant constant
        && constant.kind().isFloating()
        && !Double.isFinite(constant.asDouble())) {
      double sign = Double.isNaN(constant.asDouble()) ? 0 : Math.signum(constant.asDouble());
      return apply(Op.DIV, real(constant.kind(), sign), 0);
    }
    return operand;
  }
}
