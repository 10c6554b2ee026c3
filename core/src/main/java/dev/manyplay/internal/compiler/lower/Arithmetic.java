package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.Opcodes;

/** The parts of Java's arithmetic that take more than one operation. */
final class Arithmetic {
  private static final Constant ZERO = Constant.of(0);

  /** How a three-way comparison orders its sides. */
  enum Order {
    SIGNED,
    UNSIGNED,
    NAN_IS_LESS,
    NAN_IS_GREATER
  }

  private record Comparison(Operand left, Operand right, Order order) {}

  private final CodeBuilder code;
  private final Map<Operand, Comparison> comparisons = new HashMap<>();

  Arithmetic(CodeBuilder code) {
    this.code = code;
  }

  /** Applies DIV, REM or their unsigned forms. */
  Operand divide(Op op, Operand dividend, Operand divisor) {
    Kind kind = dividend.kind();
    if (kind.isFloating()) {
      return code.op(op, dividend, divisor);
    }
    Constant one = new Constant(kind, 1);
    Operand nonZero = code.op(Op.NE, divisor, new Constant(kind, 0));
    code.check(nonZero);
    if (op == Op.UNSIGNED_DIV || op == Op.UNSIGNED_REM) {
      return code.op(op, dividend, code.op(Op.SELECT, nonZero, divisor, one));
    }
    Operand zeroOrMinusOne =
        code.op(Op.UNSIGNED_LT, code.op(Op.ADD, divisor, one), new Constant(kind, 2));
    Operand result = code.op(op, dividend, code.op(Op.SELECT, zeroOrMinusOne, one, divisor));
    return op == Op.REM
        ? result
        : code.op(Op.SELECT, zeroOrMinusOne, code.op(Op.NEG, dividend), result);
  }

  /** Keeps the low bits of an int, with their sign. */
  Operand signExtend(Operand value, int bits) {
    Constant distance = Constant.of(Integer.SIZE - bits);
    return code.op(Op.SHR, code.op(Op.SHL, value, distance), distance);
  }

  /** Returns the bits of a float or double, with every NaN the same, by integer steps alone. */
  Operand canonicalBits(Operand value) {
    boolean single = value.kind() == Kind.FLOAT;
    Kind kind = single ? Kind.INT : Kind.LONG;
    Constant mask = single ? Constant.of(Integer.MAX_VALUE) : Constant.of(Long.MAX_VALUE);
    long infinity =
        (single ? Constant.of(Float.POSITIVE_INFINITY) : Constant.of(Double.POSITIVE_INFINITY))
            .bits();
    long nan = (single ? Constant.of(Float.NaN) : Constant.of(Double.NaN)).bits();
    Operand bits = code.op(Op.REINTERPRET, kind, value);
    Operand isNan = code.op(Op.LT, new Constant(kind, infinity), code.op(Op.AND, bits, mask));
    return code.op(Op.SELECT, isNan, new Constant(kind, nan), bits);
  }

  /** Returns -1, 0 or 1, and remembers the sides, since mostly a test of the sign follows. */
  Operand compare(Operand left, Operand right, Order order) {
    Comparison comparison = new Comparison(left, right, order);
    Operand less = test(Opcodes.IFLT, comparison);
    Operand sign = code.op(Op.SUB, code.op(Op.NE, left, right), code.op(Op.ADD, less, less));
    if (sign instanceof Operand.Variable && !(less instanceof Constant)) {
      comparisons.put(sign, comparison);
    }
    return sign;
  }

  /** Returns the condition of one of IFEQ to IFLE. */
  Operand testSign(int opcode, Operand value) {
    Comparison comparison = comparisons.get(value);
    return comparison == null ? test(opcode, value, ZERO) : test(opcode, comparison);
  }

  /** Returns the condition of one of IFEQ to IFLE on the order of two ints. */
  Operand test(int opcode, Operand left, Operand right) {
    return test(opcode, new Comparison(left, right, Order.SIGNED));
  }

  private Operand test(int opcode, Comparison comparison) {
    Operand left = comparison.left;
    Operand right = comparison.right;
    Order order = comparison.order;
    return switch (opcode) {
      case Opcodes.IFEQ -> code.op(Op.EQ, left, right);
      case Opcodes.IFNE -> code.op(Op.NE, left, right);
      case Opcodes.IFLT -> less(left, right, false, order, order == Order.NAN_IS_LESS);
      case Opcodes.IFLE -> less(left, right, true, order, order == Order.NAN_IS_LESS);
      case Opcodes.IFGT -> less(right, left, false, order, order == Order.NAN_IS_GREATER);
      default -> less(right, left, true, order, order == Order.NAN_IS_GREATER);
    };
  }

  private Operand less(Operand low, Operand high, boolean orEqual, Order order, boolean orNan) {
    if (order == Order.UNSIGNED) {
      return orEqual
          ? code.not(code.op(Op.UNSIGNED_LT, high, low))
          : code.op(Op.UNSIGNED_LT, low, high);
    }
    return orNan
        ? code.not(code.op(orEqual ? Op.LT : Op.LE, high, low))
        : code.op(orEqual ? Op.LE : Op.LT, low, high);
  }
}
