package dev.manyplay.internal.network;

import java.util.List;
import java.util.stream.IntStream;

/** An entry of a {@link FeatureTable} that is being made. */
record Input(int operation, int word, int a, int b) {
  static Input inRange(int word, int least, int most) {
    return new Input(FeatureTable.IN_RANGE, word, least, most);
  }

  /** Returns an input for each set bit of a mask, lowest first. */
  static List<Input> bits(int word, int mask) {
    return IntStream.range(0, Integer.SIZE)
        .filter(bit -> (mask >>> bit & 1) != 0)
        .mapToObj(bit -> new Input(FeatureTable.BIT, word, bit, 0))
        .toList();
  }

  static int[] table(List<Input> inputs) {
    return inputs.stream()
        .flatMapToInt(input -> IntStream.of(input.operation, input.word, input.a, input.b))
        .toArray();
  }
}
