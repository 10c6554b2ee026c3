package dev.manyplay.internal.network;

import dev.manyplay.internal.state.NodeGroup;
import java.util.Arrays;
import java.util.stream.IntStream;

/** What a survey has seen in one column of the packed state. */
final class ColumnSample {
  /** More values than this never get an input each. */
  static final int MOST_VALUES = 128;

  final NodeGroup.Column column;

  /** The column's first word in an observation. */
  final int at;

  // The range of the finite numbers in all elements, unless they are longs.
  double least = Double.POSITIVE_INFINITY;
  double most = Double.NEGATIVE_INFINITY;

  private final int[] first;
  private final int[] varying;
  private final int[] values = new int[MOST_VALUES + 1];
  private int valueCount;
  private long rises;
  private long falls;
  private double travel;

  /** Takes the first observation. */
  ColumnSample(NodeGroup.Column column, int[] observation) {
    this.column = column;
    at = 1 + column.at();
    first = Arrays.copyOfRange(observation, at, at + column.count() * column.wordsEach());
    varying = new int[first.length];
  }

  /**
   * Adds an observation.
   *
   * @param before the one that was added before it
   * @param follows whether that was the previous turn of the same playout
   */
  void add(int[] observation, int[] before, boolean follows) {
    for (int i = 0; i < first.length; i++) {
      int word = observation[at + i];
      int previous = before[at + i];
      if (word != previous) {
        // An element that never changes gets no input, so it must not widen the range.
        if (varying[i] == 0) {
          addValue(i, first[i]);
        }
        varying[i] |= word ^ first[i];
        addValue(i, word);
        if (follows) {
          rises += word > previous ? 1 : 0;
          falls += word < previous ? 1 : 0;
          travel += (double) Math.abs((long) word - previous);
        }
      }
    }
  }

  private void addValue(int index, int word) {
    Class<?> type = column.type();
    if (type == long.class || (type == double.class && index % 2 == 0)) {
      return;
    }
    double number =
        type == double.class
            ? Double.longBitsToDouble((long) word << 32)
            : type == float.class ? (double) Float.intBitsToFloat(word) : word;
    if (Double.isFinite(number)) {
      least = Math.min(least, number);
      most = Math.max(most, number);
    }
    int place = valueCount > MOST_VALUES ? 0 : ~Arrays.binarySearch(values, 0, valueCount, word);
    if (valueCount <= MOST_VALUES && place >= 0) {
      System.arraycopy(values, place, values, place + 1, valueCount++ - place);
      values[place] = word;
    }
  }

  /** Returns the words of an observation that have changed. */
  int[] varyingWords() {
    return IntStream.range(at, at + first.length).filter(word -> varyingBits(word) != 0).toArray();
  }

  int varyingBits(int word) {
    return varying[word - at];
  }

  /** Returns the values of a column of whole numbers, ascending, up to one more than the most. */
  int[] values() {
    return Arrays.copyOf(values, valueCount);
  }

  /** Returns the value that most of the changing elements had at first: on a board, "empty". */
  int background() {
    int[] starts = Arrays.stream(varyingWords()).map(word -> first[word - at]).sorted().toArray();
    int best = 0;
    int longest = 0;
    for (int from = 0, to = 1; to <= starts.length; to++) {
      if (to == starts.length || starts[to] != starts[from]) {
        best = to - from > longest ? starts[from] : best;
        longest = Math.max(longest, to - from);
        from = to;
      }
    }
    return best;
  }

  /** Returns whether the elements only rise or only fall, and do so again and again. */
  boolean counts(int playouts) {
    return (rises == 0 || falls == 0) && rises + falls > (long) playouts * varyingWords().length;
  }

  /** Returns whether the elements change by far smaller steps than a random index would. */
  boolean drifts() {
    return 5 * travel < (most - least) * (rises + falls);
  }
}
