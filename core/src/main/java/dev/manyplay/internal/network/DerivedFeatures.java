package dev.manyplay.internal.network;

import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.state.StateLayout;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Chooses the inputs of a game without features of its own, from the states that a survey sees. */
final class DerivedFeatures {
  /** Whole numbers with at most so many values get an input for each. */
  private static final int FEW_VALUES = 12;

  /** With more values than this, their order is likely to matter as well. */
  private static final int UNORDERED_VALUES = 4;

  /** Whole numbers with a wider range are taken for sets of bits. */
  private static final int WIDEST_NUMBER = 0xFFFF;

  /** A column with so many elements is taken for a board, whose empty cells need no input. */
  private static final int LEAST_CELLS = 8;

  /** Inputs that merely help are added up to this total. */
  private static final int AMPLE_INPUTS = 1_500;

  /** The same for a number that drifts: it may be a piece's cell, but is more often an amount. */
  private static final int AMPLE_FOR_AMOUNTS = 512;

  /** A range is scaled to -2 to 2, which leaves as much again for values that were not seen. */
  private static final int SCALED_SPAN = 4 * NetworkShape.ACTIVATION_ONE;

  /** Inputs to add if the total then stays within a bound. */
  private record Extra(List<Input> inputs, int mostInAll) {}

  private final List<ColumnSample> columns;
  private int[] latest;

  /** Takes the first observation. */
  DerivedFeatures(StateLayout layout, int[] observation) {
    columns =
        layout.columns().stream()
            .map(column -> new ColumnSample(column.getValue(), observation))
            .toList();
    latest = observation;
  }

  /** Adds an observation, which may be of the turn after that of the one before. */
  void add(int[] observation, boolean follows) {
    for (ColumnSample column : columns) {
      column.add(observation, latest, follows);
    }
    latest = observation;
  }

  List<Input> inputs(int players, int playouts) {
    List<Input> inputs = new ArrayList<>();
    for (int mover = 0; mover < players; mover++) {
      inputs.add(Input.inRange(0, mover, mover));
    }
    List<Extra> extras = new ArrayList<>();
    for (ColumnSample sample : columns) {
      Class<?> type = sample.column.type();
      if (sample.varyingWords().length == 0) {
        continue;
      }
      if (type == float.class || type == double.class) {
        inputs.addAll(scaledFloats(sample));
      } else if (type == long.class || type == boolean.class) {
        inputs.addAll(bits(sample, -1));
      } else if (type.isEnum()) {
        // Every constant counts, since random play may never reach some. Null is 0.
        int least = sample.least == 0 ? 0 : 1;
        int most = type.getEnumConstants().length;
        boolean few = most <= ColumnSample.MOST_VALUES;
        inputs.addAll(
            few ? oneHot(sample, IntStream.rangeClosed(least, most).toArray()) : bits(sample, -1));
      } else {
        addWholeNumbers(sample, playouts, inputs, extras);
      }
    }
    if (inputs.size() > NetworkShape.MOST_INPUTS) {
      throw new IllegalArgumentException(
          "the game's fields make %d inputs, and a network takes at most %d; give the game a features() method that says what matters"
              .formatted(inputs.size(), NetworkShape.MOST_INPUTS));
    }
    extras.sort(Comparator.comparingInt(extra -> extra.inputs.size()));
    for (Extra extra : extras) {
      if (inputs.size() + extra.inputs.size() <= extra.mostInAll) {
        inputs.addAll(extra.inputs);
      }
    }
    return inputs;
  }

  private static void addWholeNumbers(
      ColumnSample sample, int playouts, List<Input> inputs, List<Extra> extras) {
    int[] values = sample.values();
    long span = (long) (sample.most - sample.least);
    if (values.length <= FEW_VALUES) {
      inputs.addAll(oneHot(sample, values));
      if (values.length > UNORDERED_VALUES && span <= WIDEST_NUMBER) {
        inputs.addAll(scaledInts(sample, span));
      }
    } else if (span > WIDEST_NUMBER) {
      inputs.addAll(bits(sample, -1));
    } else {
      // It may be an amount, a small set or an index. The bits above these only repeat the sign.
      inputs.addAll(scaledInts(sample, span));
      int mask = sample.least < 0 ? (int) (2 * Long.highestOneBit(span) - 1) : -1;
      inputs.addAll(bits(sample, mask));
      if (values.length <= ColumnSample.MOST_VALUES && !sample.counts(playouts)) {
        // In a range that is nearly full, the gaps are values that the survey missed.
        boolean dense = 4L * values.length > 3 * span;
        int[] all =
            dense ? IntStream.rangeClosed((int) sample.least, (int) sample.most).toArray() : values;
        extras.add(
            new Extra(oneHot(sample, all), sample.drifts() ? AMPLE_FOR_AMOUNTS : AMPLE_INPUTS));
      }
    }
  }

  /** A value that was never seen counts as the nearest one below it, or else as the lowest. */
  private static List<Input> oneHot(ColumnSample sample, int[] values) {
    int[] words = sample.varyingWords();
    boolean skips = values.length == 2 || words.length >= LEAST_CELLS;
    int background = sample.background();
    List<Input> inputs = new ArrayList<>();
    for (int word : words) {
      for (int i = 0; i < values.length; i++) {
        if (!skips || values[i] != background) {
          int least = i == 0 ? Integer.MIN_VALUE : values[i];
          int most = i == values.length - 1 ? Integer.MAX_VALUE : values[i + 1] - 1;
          inputs.add(Input.inRange(word, least, most));
        }
      }
    }
    return inputs;
  }

  private static List<Input> bits(ColumnSample sample, int mask) {
    return IntStream.of(sample.varyingWords())
        .mapToObj(word -> Input.bits(word, sample.varyingBits(word) & mask))
        .flatMap(List::stream)
        .toList();
  }

  private static List<Input> scaledInts(ColumnSample sample, long span) {
    int middle = (int) ((long) sample.least + span / 2);
    int scale = (int) (((long) SCALED_SPAN << FeatureTable.INT_SCALE_BITS) / span);
    return IntStream.of(sample.varyingWords())
        .mapToObj(word -> new Input(FeatureTable.SCALED_INT, word, middle, scale))
        .toList();
  }

  private static List<Input> scaledFloats(ColumnSample sample) {
    boolean wide = sample.column.type() == double.class;
    boolean finite = sample.least <= sample.most;
    double middle = finite ? sample.least / 2 + sample.most / 2 : 0;
    double reach = finite && sample.most > sample.least ? sample.most - middle : 1;
    // The second bound keeps the offset within an int.
    int power =
        Math.min(
            Math.getExponent(SCALED_SPAN / 2.0) - Math.getExponent(Math.nextDown(reach)) - 1,
            29 - Math.getExponent(middle));
    int offset = (int) Math.round(Math.scalb(middle, power));
    int operation = wide ? FeatureTable.SCALED_DOUBLE : FeatureTable.SCALED_FLOAT;
    return IntStream.of(sample.varyingWords())
        .filter(word -> !wide || (word - sample.at) % 2 == 1)
        .mapToObj(word -> new Input(operation, word, offset, power))
        .toList();
  }
}
