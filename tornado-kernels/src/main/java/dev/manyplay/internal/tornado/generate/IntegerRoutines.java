package dev.manyplay.internal.tornado.generate;

import static dev.manyplay.internal.tornado.generate.StepBuilder.integer;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;

/** The integer operations that TornadoVM lacks or compiles as signed, made of those it has. */
final class IntegerRoutines {
  private static final long LOW_HALF = 0xFFFF_FFFFL;

  private final StepBuilder c;

  IntegerRoutines(StepBuilder calculator) {
    c = calculator;
  }

  Operand unsignedLess(Operand a, Operand b) {
    long sign = 1L << (bits(a) - 1);
    return c.apply(Op.LT, c.apply(Op.XOR, a, sign), c.apply(Op.XOR, b, sign));
  }

  Operand unsignedDivide(Operand a, Operand b) {
    // Halving the dividend makes it positive, and leaves the quotient at most one short.
    Operand huge = c.apply(Op.LT, b, 0);
    Operand half = c.apply(Op.DIV, c.apply(Op.USHR, a, 1), b);
    Operand estimate = c.select(huge, integer(a.kind(), 0), c.apply(Op.SHL, half, 1));
    Operand rest = c.apply(Op.SUB, a, c.apply(Op.MUL, estimate, b));
    return c.apply(
        Op.ADD, estimate, c.convert(c.apply(Op.XOR, unsignedLess(rest, b), 1), a.kind()));
  }

  Operand unsignedRemainder(Operand a, Operand b) {
    return c.apply(Op.SUB, a, c.apply(Op.MUL, unsignedDivide(a, b), b));
  }

  Operand leadingZeros(Operand value) {
    Operand smeared = value;
    for (int distance = 1; distance < bits(value); distance *= 2) {
      smeared = c.apply(Op.OR, smeared, c.apply(Op.SHR, smeared, distance));
    }
    return c.apply(Op.BIT_COUNT, c.apply(Op.XOR, smeared, -1));
  }

  Operand multiplyHigh(Operand a, Operand b) {
    Operand aLow = c.apply(Op.AND, a, LOW_HALF);
    Operand bLow = c.apply(Op.AND, b, LOW_HALF);
    Operand aHigh = c.apply(Op.SHR, a, 32);
    Operand bHigh = c.apply(Op.SHR, b, 32);
    Operand carry = c.apply(Op.USHR, c.apply(Op.MUL, aLow, bLow), 32);
    Operand first = c.apply(Op.ADD, c.apply(Op.MUL, aHigh, bLow), carry);
    Operand second =
        c.apply(Op.ADD, c.apply(Op.MUL, aLow, bHigh), c.apply(Op.AND, first, LOW_HALF));
    Operand carries = c.apply(Op.ADD, c.apply(Op.SHR, first, 32), c.apply(Op.SHR, second, 32));
    return c.apply(Op.ADD, c.apply(Op.MUL, aHigh, bHigh), carries);
  }

  /** Narrows an int to a byte and widens it again. */
  Operand asByte(Operand value) {
    return c.apply(Op.SHR, c.apply(Op.SHL, value, 24), 24);
  }

  private static int bits(Operand value) {
    return value.kind() == Kind.LONG ? 64 : 32;
  }
}
