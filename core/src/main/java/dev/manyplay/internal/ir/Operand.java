package dev.manyplay.internal.ir;

import java.io.Serializable;

/** What a statement reads. */
public sealed interface Operand extends Serializable {
  Kind kind();

  /** A local of one lane. It starts at zero and may be assigned many times. */
  record Variable(int id, Kind kind) implements Operand {}

  /** A literal. Integers are sign-extended; floats and doubles are their raw bits. */
  record Constant(Kind kind, long bits) implements Operand {
    public static Constant of(int value) {
      return new Constant(Kind.INT, value);
    }

    public static Constant of(long value) {
      return new Constant(Kind.LONG, value);
    }

    public static Constant of(float value) {
      return new Constant(Kind.FLOAT, Float.floatToIntBits(value));
    }

    public static Constant of(double value) {
      return new Constant(Kind.DOUBLE, Double.doubleToLongBits(value));
    }

    /** Converts a boxed primitive of any type. */
    public static Constant unbox(Object boxed) {
      if (boxed instanceof Boolean value) {
        return of(value ? 1 : 0);
      } else if (boxed instanceof Character value) {
        return of((int) value);
      } else if (boxed instanceof Long value) {
        return of(value.longValue());
      } else if (boxed instanceof Float value) {
        return of(value.floatValue());
      } else if (boxed instanceof Double value) {
        return of(value.doubleValue());
      }
      return of(((Number) boxed).intValue());
    }

    public float asFloat() {
      return Float.intBitsToFloat((int) bits);
    }

    /** Returns the value of a float or a double. */
    public double asDouble() {
      return kind == Kind.FLOAT ? asFloat() : Double.longBitsToDouble(bits);
    }
  }
}
