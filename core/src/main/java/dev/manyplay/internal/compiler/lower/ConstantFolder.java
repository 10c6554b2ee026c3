package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import org.jspecify.annotations.Nullable;

/** Works out operations whose result is known when compiling, such as an array's size. */
final class ConstantFolder {
  private ConstantFolder() {}

  /** Returns the result, or null if the device must compute it. */
  static @Nullable Operand fold(Op op, Kind result, Operand... operands) {
    Operand a = operands[0];
    Operand b = operands[Math.min(1, operands.length - 1)];
    if (op == Op.SELECT) {
      return a instanceof Constant test ? operands[test.bits() != 0 ? 1 : 2] : null;
    }
    if (a instanceof Constant x && b instanceof Constant y) {
      if (op == Op.REINTERPRET) {
        return new Constant(result, x.bits());
      }
      return a.kind().isFloating() ? floating(op, result, x, y) : integral(op, result, x, y);
    }
    return a.kind().isFloating() ? null : identity(op, a, b);
  }

  private static @Nullable Operand identity(Op op, Operand a, Operand b) {
    return switch (op) {
      case ADD, OR, XOR -> is(a, 0) ? b : is(b, 0) ? a : null;
      case SUB, SHL, SHR, USHR -> is(b, 0) ? a : null;
      case MUL -> is(a, 1) || is(b, 0) ? b : is(b, 1) || is(a, 0) ? a : null;
      case AND -> is(a, 0) ? a : is(b, 0) ? b : null;
      case UNSIGNED_LT -> is(b, 0) ? Constant.of(0) : null;
      default -> null;
    };
  }

  private static boolean is(Operand operand, long value) {
    return operand instanceof Constant constant && constant.bits() == value;
  }

  private static @Nullable Operand integral(Op op, Kind result, Constant x, Constant y) {
    if (result.isFloating()) {
      return result == Kind.FLOAT ? Constant.of((float) x.bits()) : Constant.of((double) x.bits());
    }
    long a = x.bits();
    long b = y.bits();
    int width = x.kind().bytes() * Byte.SIZE;
    long mask = -1L >>> (Long.SIZE - width);
    int distance = (int) b & (width - 1);
    long value =
        switch (op) {
          case ADD -> a + b;
          case SUB -> a - b;
          case MUL -> a * b;
          case DIV -> a / b;
          case REM -> a % b;
          case UNSIGNED_DIV -> Long.divideUnsigned(a & mask, b & mask);
          case UNSIGNED_REM -> Long.remainderUnsigned(a & mask, b & mask);
          case NEG -> -a;
          case AND -> a & b;
          case OR -> a | b;
          case XOR -> a ^ b;
          case SHL -> a << distance;
          case SHR -> a >> distance;
          case USHR -> (a & mask) >>> distance;
          case EQ -> a == b ? 1 : 0;
          case NE -> a != b ? 1 : 0;
          case LT -> a < b ? 1 : 0;
          case LE -> a <= b ? 1 : 0;
          case UNSIGNED_LT -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
          case BIT_COUNT -> Long.bitCount(a & mask);
          case LEADING_ZEROS -> Long.numberOfLeadingZeros(a & mask) - (Long.SIZE - width);
          case MUL_HIGH -> Math.multiplyHigh(a, b);
          case MIN -> Math.min(a, b);
          case MAX -> Math.max(a, b);
          case CONVERT, MOVE -> a;
          default -> throw new IllegalArgumentException(op + " on integers");
        };
    return result == Kind.INT ? Constant.of((int) value) : Constant.of(value);
  }

  /** A double is wide enough that rounding twice gives the float result of each of these. */
  private static @Nullable Operand floating(Op op, Kind result, Constant x, Constant y) {
    double a = x.asDouble();
    double b = y.asDouble();
    if (op == Op.FMA) {
      return null;
    }
    double value =
        switch (op) {
          case ADD -> a + b;
          case SUB -> a - b;
          case MUL -> a * b;
          case DIV -> a / b;
          case REM -> a % b;
          case NEG -> -a;
          case EQ -> a == b ? 1 : 0;
          case NE -> a != b ? 1 : 0;
          case LT -> a < b ? 1 : 0;
          case LE -> a <= b ? 1 : 0;
          case ABS -> Math.abs(a);
          case SQRT -> Math.sqrt(a);
          case FLOOR -> Math.floor(a);
          case CEIL -> Math.ceil(a);
          case RINT -> Math.rint(a);
          case CONVERT, MOVE -> a;
          default -> throw new IllegalArgumentException(op + " on floating-point numbers");
        };
    return switch (result) {
      case FLOAT -> Constant.of((float) value);
      case DOUBLE -> Constant.of(value);
      case LONG -> Constant.of((long) value);
      default -> Constant.of((int) value);
    };
  }
}
