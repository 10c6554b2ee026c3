package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.kernel.Terminates;
import java.util.Comparator;

/** What devices run in place of JDK methods of the same signature whose own code they cannot. */
@Terminates
final class Substitutes {
  private Substitutes() {}

  static float min(float a, float b) {
    // Equal sides differ at most in the sign of zero.
    return a == b
        ? Float.intBitsToFloat(Float.floatToIntBits(a) | Float.floatToIntBits(b))
        : a < b || Float.isNaN(a) ? a : b;
  }

  static float max(float a, float b) {
    return a == b
        ? Float.intBitsToFloat(Float.floatToIntBits(a) & Float.floatToIntBits(b))
        : a > b || Float.isNaN(a) ? a : b;
  }

  static double min(double a, double b) {
    return a == b
        ? Double.longBitsToDouble(Double.doubleToLongBits(a) | Double.doubleToLongBits(b))
        : a < b || Double.isNaN(a) ? a : b;
  }

  static double max(double a, double b) {
    return a == b
        ? Double.longBitsToDouble(Double.doubleToLongBits(a) & Double.doubleToLongBits(b))
        : a > b || Double.isNaN(a) ? a : b;
  }

  static int numberOfTrailingZeros(int value) {
    return Integer.bitCount(~value & (value - 1));
  }

  static int numberOfTrailingZeros(long value) {
    return Long.bitCount(~value & (value - 1));
  }

  static int checkIndex(int index, int length) {
    if (index < 0 || index >= length) {
      throw new IndexOutOfBoundsException();
    }
    return index;
  }

  /** Serves arrays of every type, since lowering takes an element's type from its array. */
  static void arraycopy(Object[] from, int start, Object[] to, int at, int count) {
    if ((start | at | count) < 0 || count > from.length - start || count > to.length - at) {
      throw new ArrayIndexOutOfBoundsException();
    }
    boolean backwards = from == to && start < at;
    for (int done = 0; done < count; done++) {
      int i = backwards ? count - 1 - done : done;
      to[at + i] = from[start + i];
    }
  }

  static void sort(int[] values) {
    sort(values, 0, values.length);
  }

  /** Serves arrays of ints and narrower, whose sorted order does not depend on the method. */
  static void sort(int[] values, int from, int to) {
    if (from < 0 || from > to || to > values.length) {
      throw new ArrayIndexOutOfBoundsException();
    }
    for (int gap = (to - from) / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11) {
      for (int next = from + gap; next < to; next++) {
        int value = values[next];
        int at = next;
        for (; at - gap >= from && values[at - gap] > value; at -= gap) {
          values[at] = values[at - gap];
        }
        values[at] = value;
      }
    }
  }

  /** Serves arrays of every integer type. */
  static boolean sameElements(int[] a, int[] b) {
    if (a == b) {
      return true;
    }
    if (a == null || b == null || a.length != b.length) {
      return false;
    }
    boolean same = true;
    for (int i = 0; i < a.length; i++) {
      same &= a[i] == b[i];
    }
    return same;
  }

  static <T extends Comparable<T>> Comparator<T> naturalOrder() {
    return (a, b) -> a.compareTo(b);
  }

  static <T extends Comparable<T>> Comparator<T> reverseOrder() {
    return (a, b) -> b.compareTo(a);
  }

  static <T> Comparator<T> reverseOrder(Comparator<T> order) {
    return (a, b) -> order.compare(b, a);
  }
}
