package dev.manyplay.internal.layers;

import java.util.Arrays;

/**
 * A layer's weights for the JVM's forward product, two outputs to an int. That halves both the
 * multiplications and the memory, of which the default network takes more than most cores' caches.
 *
 * <p>A word is {@code low + (high << 16)}, where the high output is half a row after the low one.
 * The products of two words with bytes add up within each half. A sum of more carries into the high
 * half, so that half is also summed apart, and taken out at the end.
 */
final class PairedRows {
  private static final int HALF_BITS = 16;
  private static final int ROUND = 1 << (HALF_BITS - 1);

  /** By input and pair of outputs. */
  private final int[][] rows;

  /** What one thread needs for a product. */
  static final class Scratch {
    private final int[] used;
    private final int[] words;
    private final int[] highs;

    Scratch(int longestRow) {
      used = new int[longestRow];
      words = new int[longestRow / 2];
      highs = new int[longestRow / 2];
    }
  }

  /** Copies weights that lie by output and input from {@code at} on. */
  PairedRows(byte[] weights, int at, int inputs, int outputs) {
    int pairs = outputs / 2;
    rows = new int[inputs][pairs];
    for (int first = 0; first < pairs; first += NetworkShape.TILE / 2) {
      for (int input = 0; input < inputs; input++) {
        int[] row = rows[input];
        for (int pair = first; pair < first + NetworkShape.TILE / 2; pair++) {
          int low = at + pair * inputs + input;
          row[pair] = weights[low] + (weights[low + pairs * inputs] << HALF_BITS);
        }
      }
    }
  }

  /** Adds each row times its factor to the sums. Factors are within 127 of 0, and often 0. */
  void addTo(int[] sums, int[] factors, Scratch scratch) {
    int[] used = scratch.used;
    int[] words = scratch.words;
    int[] highs = scratch.highs;
    int pairs = rows[0].length;
    Arrays.fill(words, 0, pairs, 0);
    Arrays.fill(highs, 0, pairs, 0);
    int found = RowSums.findUsed(factors, rows.length, used);
    for (int i = 0; i < found; i += 2) {
      int a = used[i];
      int b = used[Math.min(i + 1, found - 1)];
      addTwo(words, highs, rows[a], factors[a], rows[b], a == b ? 0 : factors[b]);
    }
    for (int pair = 0; pair < pairs; pair++) {
      sums[pair] += words[pair] - (highs[pair] << HALF_BITS);
      sums[pairs + pair] += highs[pair];
    }
  }

  /** With more rows the loop is too large for the JIT compiler to vectorise. */
  private static void addTwo(int[] words, int[] highs, int[] a, int timesA, int[] b, int timesB) {
    for (int i = 0; i < a.length; i++) {
      int both = a[i] * timesA + b[i] * timesB;
      words[i] += both;
      highs[i] += (both + ROUND) >> HALF_BITS;
    }
  }
}
