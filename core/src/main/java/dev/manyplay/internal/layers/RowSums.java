package dev.manyplay.internal.layers;

/**
 * The JVM's product: a sum of a matrix's rows, each times a factor. Rows are separate int arrays,
 * because the JIT compiler vectorises only loops over one type and one index.
 */
final class RowSums {
  private final int[] used = new int[Math.max(NetworkShape.MOST_INPUTS, NetworkShape.MOST_OUTPUTS)];

  /** Adds the first {@code count} rows to the sums, skipping those whose factor is 0. */
  void add(int[] sums, int[][] rows, int[] factors, int count) {
    int found = findUsed(factors, count, used);
    int i = 0;
    for (; i + 4 <= found; i += 4) {
      int a = used[i];
      int b = used[i + 1];
      int c = used[i + 2];
      int d = used[i + 3];
      addFour(
          sums, rows[a], factors[a], rows[b], factors[b], rows[c], factors[c], rows[d], factors[d]);
    }
    for (; i < found; i++) {
      addOne(sums, rows[used[i]], factors[used[i]]);
    }
  }

  /** Lists the places of the factors that are not 0, and returns how many there are. */
  static int findUsed(int[] factors, int count, int[] used) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      used[found] = i;
      // No branch, which would be mispredicted half the time.
      found += (factors[i] | -factors[i]) >>> 31;
    }
    return found;
  }

  private static void addFour(
      int[] sums,
      int[] a,
      int timesA,
      int[] b,
      int timesB,
      int[] c,
      int timesC,
      int[] d,
      int timesD) {
    for (int i = 0; i < a.length; i++) {
      sums[i] += a[i] * timesA + b[i] * timesB + c[i] * timesC + d[i] * timesD;
    }
  }

  private static void addOne(int[] sums, int[] row, int times) {
    for (int i = 0; i < row.length; i++) {
      sums[i] += row[i] * times;
    }
  }

  static void widen(byte[] bytes, int at, int[] row, int count) {
    for (int i = 0; i < count; i++) {
      row[i] = bytes[at + i];
    }
  }

  static int clamp(int value, int least, int most) {
    return Math.max(least, Math.min(most, value));
  }
}
