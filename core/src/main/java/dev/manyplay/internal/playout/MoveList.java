package dev.manyplay.internal.playout;

import dev.manyplay.internal.kernel.Terminates;

/**
 * The legal moves of a position and the draw among them. Weights are handled as bits, so a draw
 * needs no floating-point hardware. Released results depend on the draw.
 */
@Terminates
public final class MoveList {
  private static final int ONE = 0x3F80_0000;
  private static final int INFINITY = 0x7F80_0000;

  private final int[] moves;
  private final int[] weightBits;
  private int size;
  private boolean weighted;

  public MoveList(int capacity) {
    moves = new int[capacity];
    weightBits = new int[capacity];
  }

  public void clear() {
    size = 0;
    weighted = false;
  }

  public int size() {
    return size;
  }

  public int move(int index) {
    return moves[index];
  }

  public float weight(int index) {
    return Float.intBitsToFloat(weightBits[index]);
  }

  public void add(int move) {
    append(move, ONE);
  }

  public void add(int move, float weight) {
    int bits = Float.floatToIntBits(weight);
    bits = bits == Integer.MIN_VALUE ? 0 : bits;
    if (bits < 0 || bits >= INFINITY) {
      throw new IllegalArgumentException(
          "move " + move + " has weight " + weight + "; a weight is finite and not negative");
    }
    weighted = true;
    append(move, bits);
  }

  private void append(int move, int bits) {
    if (Integer.compareUnsigned(size, moves.length) >= 0) {
      throw new IllegalStateException(
          "too many moves: moves() added more than maxMoves = " + moves.length);
    }
    moves[size] = move;
    weightBits[size] = bits;
    size++;
  }

  /** Draws a move's index: uniformly if no weight was given, else by weight. */
  public int pickIndex(RandomStream random) {
    if (size == 0) {
      throw new IllegalStateException("moves() added no move, but the game is not over");
    }
    return weighted ? pickWeighted(random) : random.nextInt(size);
  }

  private int pickWeighted(RandomStream random) {
    int largest = 0;
    for (int i = 0; i < size; i++) {
      largest = Math.max(largest, weightBits[i]);
    }
    if (largest == 0) {
      throw new IllegalStateException("every move has weight zero");
    }
    int scale = exponent(largest);
    long total = 0;
    for (int i = 0; i < size; i++) {
      total += tickets(weightBits[i], scale);
    }
    long ticket = Math.multiplyHigh(random.nextLong() >>> 1, total << 1);
    int index = -1;
    do {
      index++;
      ticket -= tickets(weightBits[index], scale);
    } while (ticket >= 0);
    return index;
  }

  private static int exponent(int bits) {
    return Math.max(bits >>> 23, 1);
  }

  /** The weight in units of the largest weight's last place, rounded down but never to zero. */
  private static int tickets(int bits, int scale) {
    int exponent = exponent(bits);
    int significand = bits - ((exponent - 1) << 23);
    return Math.max(significand >>> Math.min(scale - exponent, 31), Math.min(bits, 1));
  }
}
