package dev.manyplay.internal.network;

import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.playout.FeatureWriter;
import java.util.ArrayList;
import java.util.List;

/** The calls that a game's own {@code features} makes: one for each word that it writes. */
final class FeatureCalls {
  static final FeatureCalls NONE = new FeatureCalls(List.of());

  /** A kind of {@link FeatureWriter}, with its count or its half of a mask. */
  record Call(int kind, int argument) {
    int inputs() {
      return switch (kind) {
        case FeatureWriter.BITS -> Integer.bitCount(argument);
        case FeatureWriter.ONE_OF -> argument;
        default -> 1;
      };
    }

    @Override
    public String toString() {
      return switch (kind) {
        case FeatureWriter.FLAG -> "flag";
        case FeatureWriter.BITS -> "bits with 0x" + Integer.toHexString(argument) + " in its mask";
        case FeatureWriter.ONE_OF -> "oneOf with a count of " + argument;
        default -> "number";
      };
    }
  }

  private final List<Call> calls;
  private final int hash;

  private FeatureCalls(List<Call> calls) {
    this.calls = calls;
    int running = 0;
    for (Call call : calls) {
      running = FeatureWriter.extend(running, call.kind, call.argument);
    }
    hash = running;
  }

  /** Takes the kind and the argument of one call after another. */
  static FeatureCalls described(int[] words) {
    List<Call> calls = new ArrayList<>();
    for (int at = 0; at + 1 < words.length; at += 2) {
      calls.add(new Call(words[at], words[at + 1]));
    }
    return new FeatureCalls(calls);
  }

  List<Call> list() {
    return calls;
  }

  int words() {
    return calls.size();
  }

  /** Returns what {@link FeatureWriter#hash} gives after these calls. */
  int hash() {
    return hash;
  }

  long inputCount() {
    return calls.stream().mapToLong(Call::inputs).sum();
  }

  List<Input> inputs() {
    if (calls.isEmpty() || inputCount() > NetworkShape.MOST_INPUTS) {
      throw new IllegalArgumentException(
          "features() must give 1 to %d inputs, and gives %s"
              .formatted(NetworkShape.MOST_INPUTS, calls.isEmpty() ? "none" : "more"));
    }
    int exponent = Integer.numberOfTrailingZeros(NetworkShape.ACTIVATION_ONE);
    List<Input> inputs = new ArrayList<>();
    for (int word = 1; word <= calls.size(); word++) {
      Call call = calls.get(word - 1);
      switch (call.kind) {
        case FeatureWriter.FLAG -> inputs.addAll(Input.bits(word, 1));
        case FeatureWriter.BITS -> inputs.addAll(Input.bits(word, call.argument));
        case FeatureWriter.ONE_OF -> {
          for (int value = 0; value < call.argument; value++) {
            inputs.add(Input.inRange(word, value, value));
          }
        }
        default -> inputs.add(new Input(FeatureTable.SCALED_FLOAT, word, 0, exponent));
      }
    }
    return inputs;
  }

  /** Names the call that wrote a word of the observation. */
  String nameOf(int word) {
    return calls.get(word - 1).toString();
  }

  /** Says where these calls first depart from others. */
  String differenceFrom(FeatureCalls expected) {
    int same = 0;
    long inputs = 0;
    while (same < Math.min(words(), expected.words())
        && calls.get(same).equals(expected.calls.get(same))) {
      inputs += calls.get(same++).inputs();
    }
    return "after %d inputs comes %s, and not %s"
        .formatted(inputs, callOrEnd(same), expected.callOrEnd(same));
  }

  private String callOrEnd(int index) {
    return index < calls.size() ? calls.get(index).toString() : "the end";
  }
}
