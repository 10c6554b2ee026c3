package dev.manyplay.internal.ir;

/** A pure operation with Java's meaning. None can fail: lowering has guarded its operands. */
public enum Op {
  MOVE,
  ADD,
  SUB,
  MUL,
  /** For integers, the divisor is never 0, and never -1 under the smallest dividend. */
  DIV,
  /** Guarded like {@link #DIV}. */
  REM,
  /** Integers only; the divisor is never 0. */
  UNSIGNED_DIV,
  /** Guarded like {@link #UNSIGNED_DIV}. */
  UNSIGNED_REM,
  NEG,
  AND,
  OR,
  XOR,
  /** The distance of a shift is an int, of which only the low 5 or 6 bits count. */
  SHL,
  SHR,
  USHR,
  /** A comparison gives the int 0 or 1. With a NaN, only {@link #NE} gives 1. */
  EQ,
  NE,
  LT,
  LE,
  /** Integers only. */
  UNSIGNED_LT,
  /** The second operand if the first is not zero, else the third. */
  SELECT,
  /** A Java cast to the kind of the target. */
  CONVERT,
  /** The same bits, read as the kind of the target. */
  REINTERPRET,
  /** Gives an int. */
  BIT_COUNT,
  /** Gives an int. */
  LEADING_ZEROS,
  /** The high half of the signed product of two longs. */
  MUL_HIGH,
  /** Integers only. */
  MIN,
  /** Integers only. */
  MAX,
  /** Floats and doubles only, like all below. */
  ABS,
  SQRT,
  FLOOR,
  CEIL,
  RINT,
  FMA
}
