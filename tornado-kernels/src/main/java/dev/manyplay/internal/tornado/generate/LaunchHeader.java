package dev.manyplay.internal.tornado.generate;

/**
 * The ints in the first argument of every task. TornadoVM would compile scalar arguments and array
 * lengths into the kernel as constants, so they travel here, and no launch compiles again.
 */
public final class LaunchHeader {
  static final int LANES = 0;
  static final int FIRST_LANE = 1;
  static final int ZERO = 2;
  static final int LENGTHS = 3;

  private LaunchHeader() {}

  /** Describes a run of lanes on buffers of the given lengths. */
  public static int[] of(int firstLane, int lanes, int[] lengths) {
    int[] header = new int[LENGTHS + lengths.length];
    header[LANES] = lanes;
    header[FIRST_LANE] = firstLane;
    System.arraycopy(lengths, 0, header, LENGTHS, lengths.length);
    return header;
  }
}
