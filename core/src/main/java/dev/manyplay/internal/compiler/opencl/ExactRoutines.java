package dev.manyplay.internal.compiler.opencl;

/** Correctly rounded float division and square root in integers, for devices without them. */
final class ExactRoutines {
  static final String SOURCE =
      """
      // Splits a finite magnitude above zero into 24 significant bits and a biased exponent.
      uint split_float(uint magnitude, int *exponent) {
        int biased = (int) (magnitude >> 23);
        int lift = biased == 0 ? (int) clz(magnitude) - 8 : 0;
        *exponent = biased == 0 ? 1 - lift : biased;
        return biased == 0 ? magnitude << lift : (magnitude & 0x7fffffU) | 0x800000U;
      }

      // Rounds 26 significant bits, and whether any were lost below them, to nearest even.
      uint round_float(uint bits, int inexact, int exponent) {
        if (exponent >= 255) return 0x7f800000U;
        int drop = exponent >= 1 ? 2 : exponent < -24 ? 28 : 3 - exponent;
        uint kept = bits >> drop;
        uint rest = bits - (kept << drop);
        uint middle = 1U << (drop - 1);
        kept += rest > middle || (rest == middle && (inexact || (kept & 1U)));
        return kept + (exponent >= 1 ? (uint) (exponent - 1) << 23 : 0U);
      }

      float exact_divide(float dividend, float divisor) {
        uint a = as_uint(dividend) & 0x7fffffffU;
        uint b = as_uint(divisor) & 0x7fffffffU;
        uint sign = (as_uint(dividend) ^ as_uint(divisor)) & 0x80000000U;
        if (a > 0x7f800000U || b > 0x7f800000U || (a == b && (a == 0U || a == 0x7f800000U))) {
          return as_float(0x7fc00000U);
        }
        if (a == 0x7f800000U || b == 0U) return as_float(sign | 0x7f800000U);
        if (b == 0x7f800000U || a == 0U) return as_float(sign);
        int above, below;
        a = split_float(a, &above);
        b = split_float(b, &below);
        ulong scaled = (ulong) a << (a < b ? 26 : 25);
        ulong quotient = scaled / b;
        int exponent = above - below + (a < b ? 126 : 127);
        return as_float(sign | round_float((uint) quotient, quotient * b != scaled, exponent));
      }

      float exact_sqrt(float value) {
        uint bits = as_uint(value);
        if (bits == 0U || bits == 0x80000000U || bits == 0x7f800000U) return value;
        if (bits > 0x7f800000U) return as_float(0x7fc00000U);
        int exponent;
        ulong square = split_float(bits, &exponent);
        square <<= (exponent & 1) ? 27 : 28;
        // The device's own root is within a few units, which the loops remove.
        ulong root = (ulong) sqrt((float) square);
        while (root * root > square) root--;
        while ((root + 1) * (root + 1) <= square) root++;
        return as_float(round_float((uint) root, root * root != square, (exponent + 127) >> 1));
      }

      """;

  private ExactRoutines() {}
}
