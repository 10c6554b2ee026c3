package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;

/** The ints from {@code least} to {@code most}. One that comes from intersecting may be empty. */
record Range(long least, long most) {
  static final Range ANY = new Range(Integer.MIN_VALUE, Integer.MAX_VALUE);
  static final Range ZERO = new Range(0, 0);
  static final Range FLAG = new Range(0, 1);
  static final Range UNSIGNED_BYTE = new Range(0, 255);

  private static final Range ONE = new Range(1, 1);

  /** The bounds at which a growing range stops: those of the narrow kinds. */
  private static final long[] CEILINGS = {0, 127, 255, Short.MAX_VALUE, Integer.MAX_VALUE};

  private static final long[] FLOORS = {0, -1, -128, Short.MIN_VALUE, Integer.MIN_VALUE};

  /** Returns what an element of a kind can hold. */
  static Range of(Kind kind) {
    return switch (kind) {
      case BOOLEAN, BYTE -> new Range(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case SHORT -> new Range(Short.MIN_VALUE, Short.MAX_VALUE);
      case CHAR -> new Range(0, Character.MAX_VALUE);
      default -> ANY;
    };
  }

  /** Returns the results of an operation on two ints; for one operand, pass it twice. */
  static Range of(Op op, Range a, Range b) {
    Range exact =
        switch (op) {
          case ADD -> new Range(a.least + b.least, a.most + b.most);
          case SUB -> new Range(a.least - b.most, a.most - b.least);
          case NEG -> new Range(-a.most, -a.least);
          case MUL -> a.times(b.least).union(a.times(b.most));
          case DIV -> b.least > 0 ? a.over(b.least).union(a.over(b.most)) : ANY;
          case REM -> remainder(a, b);
          case UNSIGNED_DIV -> a.least >= 0 ? new Range(0, a.most) : ANY;
          case UNSIGNED_REM -> b.least >= 0 && b.most > 0 ? new Range(0, b.most - 1) : ANY;
          case AND, OR, XOR -> bitwise(op, a, b);
          case SHL, SHR, USHR -> shift(op, a, b);
          case MIN -> new Range(Math.min(a.least, b.least), Math.min(a.most, b.most));
          case MAX -> new Range(Math.max(a.least, b.least), Math.max(a.most, b.most));
          case EQ -> flag(a.isSingle() && b.isWithin(a), a.intersect(b).isEmpty());
          case NE -> flag(a.intersect(b).isEmpty(), a.isSingle() && b.isWithin(a));
          case LT -> flag(a.most < b.least, a.least >= b.most);
          case LE -> flag(a.most <= b.least, a.least > b.most);
          case UNSIGNED_LT -> of(Op.LT, a.unsigned(), b.unsigned());
          default -> ofUnknown(op);
        };
    // A result that may wrap may be anything.
    return exact.isWithin(ANY) ? exact : ANY;
  }

  /** Returns the int results of an operation on operands of any kind and value. */
  static Range ofUnknown(Op op) {
    return switch (op) {
      case EQ, NE, LT, LE, UNSIGNED_LT -> FLAG;
      case BIT_COUNT, LEADING_ZEROS -> new Range(0, Long.SIZE);
      default -> ANY;
    };
  }

  private static Range flag(boolean always, boolean never) {
    return always ? ONE : never ? ZERO : FLAG;
  }

  private static Range remainder(Range a, Range b) {
    if (b.least <= 0) {
      return ANY;
    } else if (a.isSingle() && b.isSingle()) {
      return ZERO.plus(a.least % b.least);
    }
    return a.union(ZERO).intersect(new Range(1 - b.most, b.most - 1));
  }

  private static Range bitwise(Op op, Range a, Range b) {
    if (a.isSingle() && b.isSingle()) {
      return ZERO.plus(
          op == Op.AND ? a.least & b.least : op == Op.OR ? a.least | b.least : a.least ^ b.least);
    } else if (op == Op.AND && (a.least >= 0 || b.least >= 0)) {
      return new Range(0, Math.min(a.unsigned().most, b.unsigned().most));
    }
    long magnitude = Math.max(Math.max(a.most, ~a.least), Math.max(b.most, ~b.least));
    long mask = Long.highestOneBit(2 * magnitude + 1) - 1;
    if (a.least < 0 || b.least < 0) {
      return new Range(~mask, mask);
    }
    return new Range(op == Op.OR ? Math.max(a.least, b.least) : 0, mask);
  }

  private static Range shift(Op op, Range a, Range b) {
    Range all = new Range(0, Integer.SIZE - 1);
    Range by = b.isSingle() ? ZERO.plus(b.least & all.most) : b.isWithin(all) ? b : all;
    if (op == Op.SHL) {
      return a.times(1L << by.least).union(a.times(1L << by.most));
    }
    Range from = op == Op.USHR ? a.unsigned() : a;
    return new Range(
        Math.min(from.least >> by.least, from.least >> by.most),
        Math.max(from.most >> by.least, from.most >> by.most));
  }

  private Range unsigned() {
    return least >= 0 ? this : most < 0 ? plus(1L << 32) : new Range(0, (1L << 32) - 1);
  }

  private Range times(long factor) {
    return factor < 0
        ? new Range(most * factor, least * factor)
        : new Range(least * factor, most * factor);
  }

  private Range over(long divisor) {
    return new Range(least / divisor, most / divisor);
  }

  Range plus(long offset) {
    return offset == 0 ? this : new Range(least + offset, most + offset);
  }

  Range union(Range other) {
    return new Range(Math.min(least, other.least), Math.max(most, other.most));
  }

  Range intersect(Range other) {
    return new Range(Math.max(least, other.least), Math.min(most, other.most));
  }

  /** Returns a union that can grow only a few times, so that an analysis of a loop ends. */
  Range widen(Range other) {
    int floor = 0;
    while (FLOORS[floor] > other.least) {
      floor++;
    }
    int ceiling = 0;
    while (CEILINGS[ceiling] < other.most) {
      ceiling++;
    }
    return new Range(
        other.least < least ? FLOORS[floor] : least, other.most > most ? CEILINGS[ceiling] : most);
  }

  boolean isWithin(Range other) {
    return least >= other.least && most <= other.most;
  }

  boolean isSingle() {
    return least == most;
  }

  boolean isEmpty() {
    return least > most;
  }

  boolean excludesZero() {
    return least > 0 || most < 0;
  }
}
