package dev.manyplay.internal.compiler.opencl;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Statement.Assign;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Java's float operations for a device that may flush denormals to zero. Each uses the device's own
 * operation where no denormal can matter, and integers elsewhere. None counts on the flushing.
 * Zeros take the integer path too, because Mesa folds {@code x + 0} and {@code x * 0}.
 */
final class DenormalGuards {
  /** Follows {@link ExactRoutines#SOURCE}. */
  static final String SOURCE =
      """
      #define MAGNITUDE(x) (as_uint(x) & 0x7fffffffU)
      #define SIGN(x) (as_uint(x) & 0x80000000U)
      #define DENORMAL(x) (MAGNITUDE(x) - 1U < 0x7fffffU)
      #define FINITE(x) (MAGNITUDE(x) < 0x7f800000U)
      // Finite and above the smallest normal float, so that nothing was flushed on the way to it.
      #define ORDINARY(x) (MAGNITUDE(x) - 0x800001U < 0x7effffffU)

      // Comparing in integers also keeps a compiler from making a flushing min or max of a choice.
      static int float_rank(float x) { return as_int(x) < 0 ? as_int(0x80000000U - as_uint(x)) : as_int(x); }
      static int ordered(float a, float b) { return (a == a) & (b == b); }
      static int guarded_eq(float a, float b) { return ordered(a, b) & (float_rank(a) == float_rank(b)); }
      static int guarded_ne(float a, float b) { return !guarded_eq(a, b); }
      static int guarded_lt(float a, float b) { return ordered(a, b) & (float_rank(a) < float_rank(b)); }
      static int guarded_le(float a, float b) { return ordered(a, b) & (float_rank(a) <= float_rank(b)); }
      // Against the bits of a constant, each is a test or two.
      static int guarded_at_least(float x, uint limit) {
        return (int) limit > 0
            ? as_uint(x) - limit <= 0x7f800000U - limit
            : (as_uint(x) <= (limit | 0x80000000U)) & (as_int(x) <= 0x7f800000);
      }
      static int guarded_at_most(float x, uint limit) {
        return limit > 0x80000000U
            ? as_uint(x) - limit <= 0xff800000U - limit
            : (as_int(x) <= (int) (limit & 0x7fffffffU)) & (as_uint(x) <= 0xff800000U);
      }
      static float guarded_neg(float x) { return as_float(as_uint(x) ^ 0x80000000U); }
      static float guarded_abs(float x) { return as_float(MAGNITUDE(x)); }

      // For where only a denormal's sign counts, and that it is not zero.
      static float as_normal(float x) { return as_float(as_uint(x) | (DENORMAL(x) ? 0x800000U : 0U)); }
      static float guarded_floor(float x) { return floor(as_normal(x)); }
      static float guarded_ceil(float x) { return ceil(as_normal(x)); }
      static float guarded_rint(float x) { return rint(as_normal(x)); }

      // Multiplies a tiny value by 2^149, which makes it a whole number.
      static float scale_up(float x) {
        uint m = MAGNITUDE(x);
        return as_float(SIGN(x) | (m < 0x800000U ? as_uint((float) (int) m) : m + (149U << 23)));
      }

      static float careful_add(float a, float b) {
        // Beside a term of 2^-95 or more a denormal is rounded away, and the sum cannot be one.
        uint either = MAGNITUDE(a) | MAGNITUDE(b);
        if (either - 1U >= 0x0fffffffU) return either ? a + b : as_float(as_uint(a) & as_uint(b));
        float sum = scale_up(a) + scale_up(b);
        uint m = MAGNITUDE(sum);
        return as_float(SIGN(sum) | (m < (150U << 23) ? (uint) (int) as_float(m) : m - (149U << 23)));
      }

      // Macros, so that the common case is never a call.
      #define guarded_add(a, b) (fabs(a + b) >= 0x1p-94f ? a + b : careful_add(a, b))
      #define guarded_sub(a, b) (fabs(a - b) >= 0x1p-94f ? a - b : careful_add(a, guarded_neg(b)))

      // Rounds a whole number above zero, times 2^power.
      static uint round_scaled(ulong whole, int power) {
        int zeros = (int) clz(whole);
        whole <<= zeros;
        return round_float((uint) (whole >> 38), (whole << 26) != 0UL, power + 190 - zeros);
      }

      static float careful_mul(float a, float b) {
        uint least = min(MAGNITUDE(a), MAGNITUDE(b)), most = max(MAGNITUDE(a), MAGNITUDE(b));
        uint sign = SIGN(a) ^ SIGN(b);
        if (most >= 0x7f800000U) return as_float(least ? sign | most : 0x7fc00000U);
        if (least == 0U) return as_float(sign);
        int left, right;
        ulong whole = (ulong) split_float(MAGNITUDE(a), &left) * split_float(MAGNITUDE(b), &right);
        return as_float(sign | round_scaled(whole, left + right - 300));
      }

      // A flushed factor would have made the product zero or NaN.
      #define guarded_mul(a, b) (fabs(a * b) > 0x1p-126f ? a * b : careful_mul(a, b))

      // Shifts right, and sets the last bit if any were lost.
      static long shift_sticky(ulong whole, int distance) {
        distance = min(distance, 63);
        ulong kept = whole >> distance;
        return (long) (kept | (ulong) ((kept << distance) != whole));
      }

      // All in integers, since the fma of such a device is often a routine that flushes as it goes.
      static float guarded_fma(float a, float b, float c) {
        if (!FINITE(a) | !FINITE(b)) return guarded_mul(a, b) + c;
        uint sign = SIGN(a) ^ SIGN(b);
        if (!FINITE(c)) return c;
        if (min(MAGNITUDE(a), MAGNITUDE(b)) == 0U) return MAGNITUDE(c) ? c : as_float(sign & SIGN(c));
        int left, right, added = -999;
        ulong product = (ulong) split_float(MAGNITUDE(a), &left) * split_float(MAGNITUDE(b), &right);
        ulong term = MAGNITUDE(c) ? split_float(MAGNITUDE(c), &added) : 0U;
        int power = max(left + right - 314, added - 187);
        long p = shift_sticky(product << 14, power - (left + right - 314));
        long t = shift_sticky(term << 37, power - (added - 187));
        long sum = (sign ? -p : p) + (SIGN(c) ? -t : t);
        if (sum == 0L) return 0.0f;
        return as_float((sum < 0L ? 0x80000000U : 0U) | round_scaled(abs(sum), power));
      }

      static float guarded_rem(float a, float b) {
        if (!FINITE(a) | (MAGNITUDE(b) - 1U >= 0x7f800000U)) return as_float(0x7fc00000U);
        if (MAGNITUDE(a) < MAGNITUDE(b)) return a;
        int above, below;
        uint divisor = split_float(MAGNITUDE(b), &below);
        uint rest = split_float(MAGNITUDE(a), &above) % divisor;
        for (int gap = above - below; gap > 0; gap -= 8) rest = (rest << min(gap, 8)) % divisor;
        return as_float(SIGN(a) | (rest ? round_scaled(rest, below - 150) : 0U));
      }

      static float guarded_div(float a, float b) {
        float quotient = a / b;
        return (ORDINARY(a) & ORDINARY(b) & ORDINARY(quotient)) ? quotient : exact_divide(a, b);
      }

      static float guarded_sqrt(float x) { return DENORMAL(x) ? exact_sqrt(x) : sqrt(x); }

      """;

  /** Follows {@link #SOURCE} in a program with doubles, whose denormals every device keeps. */
  static final String CONVERSIONS =
      """
      static double guarded_widen(float x) {
        return DENORMAL(x) ? (double) scale_up(x) * 0x1p-149 : (double) x;
      }

      static float guarded_narrow(double x) {
        if (!(fabs(x) < 0x1p-126)) return (float) x;
        return as_float(((uint) (as_ulong(x) >> 32) & 0x80000000U) | (uint) rint(fabs(x) * 0x1p149));
      }

      """;

  private DenormalGuards() {}

  /** Returns the guarded form of an operation, or null if flushing cannot change it. */
  static @Nullable String expression(Assign assign, boolean roundsDivision) {
    String routine = routine(assign, roundsDivision);
    if (routine != null && (assign.op() == Op.LT || assign.op() == Op.LE)) {
      boolean strictly = assign.op() == Op.LT;
      Operand lesser = assign.operands().get(0);
      Operand greater = assign.operands().get(1);
      if (lesser instanceof Constant limit && Float.isFinite(limit.asFloat())) {
        return bound("least", greater, strictly ? Math.nextUp(limit.asFloat()) : limit.asFloat());
      } else if (greater instanceof Constant limit && Float.isFinite(limit.asFloat())) {
        return bound("most", lesser, strictly ? Math.nextDown(limit.asFloat()) : limit.asFloat());
      }
    }
    return routine == null
        ? null
        : assign.operands().stream()
            .map(CSyntax::operand)
            .collect(Collectors.joining(", ", "guarded_" + routine + "(", ")"));
  }

  private static String bound(String side, Operand value, float limit) {
    return "guarded_at_%s(%s, 0x%xU)"
        .formatted(side, CSyntax.operand(value), Float.floatToIntBits(limit));
  }

  private static @Nullable String routine(Assign assign, boolean roundsDivision) {
    Kind from = assign.operands().get(0).kind();
    Kind to = assign.target().kind();
    if (from != Kind.FLOAT) {
      return assign.op() == Op.CONVERT && from == Kind.DOUBLE && to == Kind.FLOAT ? "narrow" : null;
    }
    String name = assign.op().name().toLowerCase(Locale.ROOT);
    return switch (assign.op()) {
      case MOVE, REINTERPRET -> null;
      case CONVERT -> to == Kind.DOUBLE ? "widen" : null;
      // The exact routines work in integers already.
      case DIV, SQRT -> roundsDivision ? name : null;
      case ADD, SUB, MUL, REM, NEG, EQ, NE, LT, LE, ABS, FLOOR, CEIL, RINT, FMA -> name;
      default -> throw new IllegalArgumentException("no guard against flushing for " + assign);
    };
  }
}
