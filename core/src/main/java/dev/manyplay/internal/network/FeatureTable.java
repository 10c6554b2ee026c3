package dev.manyplay.internal.network;

import static dev.manyplay.internal.layers.NetworkShape.ACTIVATION_ONE;
import static dev.manyplay.internal.layers.NetworkShape.MOST_BYTE;
import static dev.manyplay.internal.network.Encoding.FEATURE_WORDS;

import dev.manyplay.internal.layers.NetworkShape;
import java.util.Arrays;

/**
 * Turns an observation into inputs, in integer steps alone. Each input has an entry of four words:
 * an operation, the word of the observation that it reads, and two arguments, a and b. Network
 * files store the entries, so no operation may change.
 */
public final class FeatureTable {
  // The words of an entry.
  static final int OPERATION = 0;
  static final int WORD = 1;
  static final int A = 2;
  static final int B = 3;

  /** Always 0. */
  static final int ZERO = 0;

  /** One if the word is from a to b, else 0. */
  static final int IN_RANGE = 1;

  /** One if bit a is set, else 0. */
  static final int BIT = 2;

  /** (word - a) * b / 2<sup>16</sup>, to the nearest. */
  static final int SCALED_INT = 3;

  /** The float times 2<sup>b</sup>, to the nearest, minus a. */
  static final int SCALED_FLOAT = 4;

  /** The same for a double, of which the word is the high half. */
  static final int SCALED_DOUBLE = 5;

  static final int INT_SCALE_BITS = 16;
  static final int MOST_EXPONENT = 1200;

  private static final int MOST_OBSERVATION_WORDS = 1 + 64 * 1024;

  private FeatureTable() {}

  /** Returns an input of the observation at {@code at}, from -127 to 127, where 32 stands for 1. */
  public static int value(int[] table, int input, int[] words, int at) {
    int entry = input * FEATURE_WORDS;
    int word = words[at + table[entry + WORD]];
    return apply(table[entry + OPERATION], table[entry + A], table[entry + B], word);
  }

  static int apply(int operation, int a, int b, int word) {
    if (operation <= BIT) {
      // Nearly all inputs come here, and selections keep a GPU's lanes in step.
      int inRange = (operation == IN_RANGE ? 1 : 0) & (word >= a ? 1 : 0) & (word <= b ? 1 : 0);
      return (operation == BIT ? (word >>> a) & 1 : inRange) * ACTIVATION_ONE;
    }
    long scaled;
    if (operation == SCALED_INT) {
      scaled = (((long) word - a) * b + (1 << (INT_SCALE_BITS - 1))) >> INT_SCALE_BITS;
    } else {
      scaled = round(word, operation == SCALED_FLOAT ? 23 : 20, b) - a;
    }
    return (int) Math.max(-MOST_BYTE, Math.min(MOST_BYTE, scaled));
  }

  /** Rounds a floating-point word times a power of two. Denormals are 0; what is huge stays so. */
  private static long round(int word, int fractionBits, int power) {
    int infinite = Integer.MAX_VALUE >>> fractionBits;
    int exponent = (word >>> fractionBits) & infinite;
    long significand = exponent == 0 ? 0 : (word & ((1 << fractionBits) - 1)) | 1 << fractionBits;
    int shift = exponent == infinite ? 32 : exponent - (infinite >> 1) - fractionBits + power;
    long halves = (significand << 32) >> Math.max(0, Math.min(31 - shift, 63));
    long magnitude = (halves + 1) >> 1;
    return word < 0 ? -magnitude : magnitude;
  }

  /** Returns the table with entries that are always 0 added, up to a whole tile. */
  public static int[] padded(Encoding encoding) {
    return Arrays.copyOf(
        encoding.features(), NetworkShape.padded(encoding.inputs()) * FEATURE_WORDS);
  }

  /** Writes the inputs of the observation at {@code at}, and zeros up to a whole tile. */
  public static void encode(Encoding encoding, int[] words, int at, byte[] inputs, int to) {
    int[] table = encoding.features();
    int count = encoding.inputs();
    for (int input = 0; input < count; input++) {
      inputs[to + input] = (byte) value(table, input, words, at);
    }
    Arrays.fill(inputs, to + count, to + NetworkShape.padded(count), (byte) 0);
  }

  /**
   * Checks a table that came from a file.
   *
   * @throws IllegalArgumentException naming the first entry that no release writes
   */
  public static void check(Encoding encoding) {
    int[] table = encoding.features();
    int words = encoding.observationWords();
    if (words < 1 || words > MOST_OBSERVATION_WORDS) {
      throw new IllegalArgumentException(
          "an observation has 1 to " + MOST_OBSERVATION_WORDS + " words, not " + words);
    }
    if (table.length % FEATURE_WORDS != 0
        || encoding.inputs() < 1
        || encoding.inputs() > NetworkShape.MOST_INPUTS) {
      throw new IllegalArgumentException(
          "the feature table has "
              + table.length
              + " words, and not four for each of 1 to "
              + NetworkShape.MOST_INPUTS
              + " inputs");
    }
    for (int at = 0; at < table.length; at += FEATURE_WORDS) {
      int word = table[at + WORD];
      String input = "input " + at / FEATURE_WORDS;
      if (word < 0 || word >= words) {
        throw new IllegalArgumentException(
            input + " reads word " + word + " of an observation of " + words);
      }
      if (!isValid(table[at + OPERATION], table[at + A], table[at + B])) {
        throw new IllegalArgumentException(
            input
                + " has an unknown operation, or arguments out of range: "
                + Arrays.toString(Arrays.copyOfRange(table, at, at + FEATURE_WORDS)));
      }
    }
  }

  private static boolean isValid(int operation, int a, int b) {
    return switch (operation) {
      case ZERO -> true;
      case IN_RANGE -> a <= b;
      case BIT -> a >= 0 && a < Integer.SIZE;
      case SCALED_INT -> b > 0;
      case SCALED_FLOAT, SCALED_DOUBLE -> b >= -MOST_EXPONENT && b <= MOST_EXPONENT;
      default -> false;
    };
  }
}
