package dev.manyplay.internal.tornado.generate;

import static dev.manyplay.internal.tornado.generate.StepBuilder.integer;
import static dev.manyplay.internal.tornado.generate.StepBuilder.powerOfTwo;
import static dev.manyplay.internal.tornado.generate.StepBuilder.real;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;

/**
 * The operations on floats or doubles that TornadoVM lacks or gets wrong, made of those it has.
 * Products here are exact unless {@link #rounded}, so a driver may fuse them with additions.
 */
final class FloatRoutines {
  private final StepBuilder c;
  private final Kind kind;
  private final Kind bitsKind;
  private final int fractionBits;
  private final int bias;

  FloatRoutines(StepBuilder calculator, Kind kind) {
    c = calculator;
    this.kind = kind;
    bitsKind = kind == Kind.FLOAT ? Kind.INT : Kind.LONG;
    fractionBits = kind == Kind.FLOAT ? 23 : 52;
    bias = kind == Kind.FLOAT ? Float.MAX_EXPONENT : Double.MAX_EXPONENT;
  }

  /** TornadoVM compiles {@code a <= b} as {@code !(b < a)}, which is true of NaN. */
  Operand lessOrEqual(Operand a, Operand b) {
    return c.apply(Op.OR, c.apply(Op.LT, a, b), c.apply(Op.EQ, a, b));
  }

  /**
   * Keeps a product from being fused with a later addition, which only a pragma could forbid. The
   * driver may fuse it with this addition of negative zero instead, and that changes nothing.
   */
  Operand rounded(Operand product, Operand hiddenZero) {
    return c.apply(Op.ADD, product, c.apply(Op.NEG, c.convert(hiddenZero, kind)));
  }

  /** A cast to int or long; TornadoVM's does not saturate. */
  Operand toInteger(Operand value, Kind target) {
    int top = target.bytes() * 8 - 1;
    Operand fits = c.apply(Op.LT, c.apply(Op.ABS, value), powerOfTwo(kind, top));
    Operand below =
        c.select(c.apply(Op.LT, value, 0), integer(target, 1L << top), integer(target, 0));
    Operand beyond =
        c.select(c.apply(Op.LT, real(kind, 0), value), integer(target, (1L << top) - 1), below);
    return c.select(fits, truncate(c.select(fits, value, real(kind, 0)), target), beyond);
  }

  /** Converts a value that is in range. TornadoVM casts to long by way of int. */
  private Operand truncate(Operand value, Kind target) {
    if (target == Kind.INT) {
      return c.convert(value, Kind.INT);
    }
    Operand total = Constant.of(0L);
    Operand rest = value;
    for (int place = 44; place >= 0; place -= 22) {
      Operand digit = c.convert(scale(rest, -place), Kind.INT);
      rest = c.apply(Op.SUB, rest, scale(c.convert(digit, kind), place));
      total = c.apply(Op.ADD, total, c.apply(Op.SHL, c.convert(digit, Kind.LONG), place));
    }
    return total;
  }

  Operand rint(Operand value) {
    Operand magnitude = c.apply(Op.ABS, value);
    Operand whole = powerOfTwo(kind, fractionBits);
    Operand nearest = c.apply(Op.SUB, c.apply(Op.ADD, magnitude, whole), whole);
    Operand signed = c.select(c.apply(Op.LT, value, 0), c.apply(Op.NEG, nearest), nearest);
    Operand changes = c.apply(Op.AND, c.apply(Op.LT, magnitude, whole), c.apply(Op.NE, value, 0));
    return c.select(changes, signed, value);
  }

  Operand floor(Operand value) {
    Operand nearest = rint(value);
    return c.select(c.apply(Op.LT, value, nearest), c.apply(Op.SUB, nearest, 1), nearest);
  }

  Operand ceil(Operand value) {
    return c.apply(Op.NEG, floor(c.apply(Op.NEG, value)));
  }

  /** Long division: every subtraction is exact. */
  Operand remainder(Operand dividend, Operand divisor) {
    Operand magnitude = c.apply(Op.ABS, dividend);
    Operand unit = c.apply(Op.ABS, divisor);
    Operand finite = c.apply(Op.LT, magnitude, real(kind, Double.POSITIVE_INFINITY));
    Operand defined = c.apply(Op.AND, finite, c.apply(Op.LT, real(kind, 0), unit));
    Variable rest = c.variable(c.select(defined, magnitude, real(kind, Double.NaN)));
    Variable multiple = c.variable(unit);
    c.loop(
        in -> in.apply(Op.LT, in.apply(Op.ADD, multiple, multiple), rest),
        in -> in.set(multiple, in.apply(Op.ADD, multiple, multiple)));
    c.loop(
        in -> new FloatRoutines(in, kind).lessOrEqual(unit, rest),
        in -> {
          Operand tooLarge = in.apply(Op.LT, rest, multiple);
          in.set(rest, in.select(tooLarge, rest, in.apply(Op.SUB, rest, multiple)));
          Operand half = in.apply(Op.MUL, multiple, real(kind, 0.5));
          in.set(multiple, in.select(tooLarge, half, multiple));
        });
    Operand signed = c.select(c.apply(Op.LT, dividend, 0), c.apply(Op.NEG, rest), rest);
    return c.select(c.apply(Op.AND, defined, c.apply(Op.EQ, dividend, 0)), dividend, signed);
  }

  /**
   * Works in doubles, where the product is exact. Rounding twice goes wrong only if the sum lands
   * halfway between two floats, so a sum of so few bits is nudged towards what it lost.
   */
  Operand fusedMultiplyAdd(Operand a, Operand b, Operand addend, Operand hiddenZero) {
    if (kind == Kind.DOUBLE) {
      throw new UnsupportedProgramException("TornadoVM does not compile Math.fma of doubles");
    }
    FloatRoutines wide = new FloatRoutines(c, Kind.DOUBLE);
    Operand product = c.apply(Op.MUL, c.convert(a, Kind.DOUBLE), c.convert(b, Kind.DOUBLE));
    Operand term = c.convert(addend, Kind.DOUBLE);
    Operand sum = c.apply(Op.ADD, product, term);
    Operand kept = c.apply(Op.SUB, sum, product);
    Operand lost =
        c.apply(
            Op.ADD,
            c.apply(Op.SUB, product, c.apply(Op.SUB, sum, kept)),
            c.apply(Op.SUB, term, kept));
    Operand spread = wide.rounded(c.apply(Op.MUL, sum, (1 << 27) + 1), hiddenZero);
    Operand top26Bits = c.apply(Op.SUB, spread, c.apply(Op.SUB, spread, sum));
    Operand tie = c.apply(Op.AND, c.apply(Op.EQ, top26Bits, sum), c.apply(Op.NE, lost, 0));
    Operand nudge = wide.scale(c.apply(Op.ABS, sum), -40);
    Operand towards = c.select(c.apply(Op.LT, lost, 0), c.apply(Op.NEG, nudge), nudge);
    return c.convert(c.select(tie, c.apply(Op.ADD, sum, towards), sum), Kind.FLOAT);
  }

  /** Finds the exponent by bisection. Every NaN gives the canonical bits. */
  Operand toBits(Operand value) {
    Operand finite = c.apply(Op.LT, c.apply(Op.ABS, value), real(kind, Double.POSITIVE_INFINITY));
    Operand magnitude = c.select(finite, c.apply(Op.ABS, value), real(kind, 0));
    Operand small = c.apply(Op.LT, magnitude, 1);
    Operand significand = scaleIf(small, magnitude, bias - 1);
    // One less than the biased exponent, as the significand's leading bit is added to it.
    Operand exponent = c.select(small, Constant.of(0), Constant.of(bias - 1));
    for (int step = (bias + 1) / 2; step > 0; step /= 2) {
      Operand large = c.apply(Op.XOR, c.apply(Op.LT, significand, powerOfTwo(kind, step)), 1);
      significand = scaleIf(large, significand, -step);
      exponent = c.apply(Op.ADD, exponent, c.apply(Op.MUL, large, step));
    }
    Operand bits =
        c.apply(
            Op.ADD,
            c.apply(Op.SHL, c.convert(exponent, bitsKind), fractionBits),
            truncate(scale(significand, fractionBits), bitsKind));
    Operand reciprocal = c.apply(Op.DIV, real(kind, 1), value);
    Operand negative = c.apply(Op.OR, c.apply(Op.LT, value, 0), c.apply(Op.LT, reciprocal, 0));
    Operand signed =
        c.apply(
            Op.OR,
            c.select(finite, bits, integer(bitsKind, infinityBits())),
            c.apply(Op.SHL, c.convert(negative, bitsKind), bitsKind.bytes() * 8 - 1));
    Operand canonicalNan = integer(bitsKind, infinityBits() | 1L << (fractionBits - 1));
    return c.select(c.apply(Op.NE, value, value), canonicalNan, signed);
  }

  /** Scales the significand up from the least exponent, one bit of the exponent at a time. */
  Operand fromBits(Operand bits) {
    Operand magnitude = c.apply(Op.AND, bits, infinityBits() | (1L << fractionBits) - 1);
    Operand biased = c.apply(Op.SHR, magnitude, fractionBits);
    Operand steps = c.apply(Op.MAX, c.apply(Op.SUB, biased, 1), 0);
    Operand significand = c.apply(Op.SUB, magnitude, c.apply(Op.SHL, steps, fractionBits));
    Operand exponent = c.convert(steps, Kind.INT);
    Operand value = scale(scale(c.convert(significand, kind), -fractionBits), 1 - bias);
    Operand lowPower = c.apply(Op.SHL, Constant.of(1), c.apply(Op.AND, exponent, 15));
    value = c.apply(Op.MUL, value, c.convert(lowPower, kind));
    for (int step = 16; step <= bias + 1; step *= 2) {
      Operand set = c.apply(Op.AND, exponent, step);
      value =
          step > bias
              ? scaleIf(set, scaleIf(set, value, step / 2), step / 2)
              : scaleIf(set, value, step);
    }
    Operand signed = c.select(c.apply(Op.LT, bits, 0), c.apply(Op.NEG, value), value);
    Operand nan = c.apply(Op.LT, integer(bitsKind, infinityBits()), magnitude);
    return c.select(nan, real(kind, Double.NaN), signed);
  }

  private long infinityBits() {
    return (2L * bias + 1) << fractionBits;
  }

  private Operand scale(Operand value, int exponent) {
    return c.apply(Op.MUL, value, powerOfTwo(kind, exponent));
  }

  private Operand scaleIf(Operand condition, Operand value, int exponent) {
    return c.apply(Op.MUL, value, c.select(condition, powerOfTwo(kind, exponent), real(kind, 1)));
  }
}
