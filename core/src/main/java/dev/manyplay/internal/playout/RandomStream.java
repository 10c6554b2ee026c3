package dev.manyplay.internal.playout;

import dev.manyplay.internal.kernel.Terminates;

/**
 * A rollout's random numbers: xoshiro128++ (Blackman and Vigna), started from (seed, key, number).
 * Released results depend on every bit of this class.
 */
@Terminates
public final class RandomStream {
  /** The words that {@link #store} writes. */
  public static final int WORDS = 4;

  private static final long GOLDEN = 0x9E37_79B9_7F4A_7C15L;

  private long origin;
  private long salt;
  private int s0;
  private int s1;
  private int s2;
  private int s3;

  /** The SplitMix64 finaliser: a bijection in which every input bit reaches every output bit. */
  public static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xBF58_476D_1CE4_E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D0_49BB_1331_11EBL;
    return z ^ (z >>> 31);
  }

  /** Chooses the family of streams that {@link #start} numbers. */
  public void family(long seed, long key) {
    long scrambled = mix(seed + GOLDEN);
    salt = mix(scrambled + key * GOLDEN);
    origin = scrambled ^ mix(salt + GOLDEN);
  }

  /** Moves to the beginning of one stream of the family. */
  public void start(long number) {
    long low = mix(origin + number * GOLDEN);
    // The salt keeps two families apart even where their counters overlap.
    long high = mix(low ^ salt);
    s0 = (int) low;
    s1 = (int) (low >>> 32);
    s2 = (int) high | 1; // An all-zero state would stay zero.
    s3 = (int) (high >>> 32);
  }

  public int nextBits() {
    int result = Integer.rotateLeft(s0 + s3, 7) + s0;
    int shifted = s1 << 9;
    s2 ^= s0;
    s3 ^= s1;
    s1 ^= s2;
    s0 ^= s3;
    s2 ^= shifted;
    s3 = Integer.rotateLeft(s3, 11);
    return result;
  }

  /** Draws without bias, by Lemire's multiply and reject. */
  public int nextInt(int bound) {
    if (bound <= 0) {
      throw new IllegalArgumentException("nextInt needs a positive bound, not " + bound);
    }
    long wide = bound & 0xFFFF_FFFFL;
    long product = (nextBits() & 0xFFFF_FFFFL) * wide;
    if ((product & 0xFFFF_FFFFL) < wide) {
      int rejected = Integer.remainderUnsigned(-bound, bound);
      while (Integer.compareUnsigned((int) product, rejected) < 0) {
        product = (nextBits() & 0xFFFF_FFFFL) * wide;
      }
    }
    return (int) (product >>> 32);
  }

  public long nextLong() {
    long high = nextBits();
    return (high << 32) | (nextBits() & 0xFFFF_FFFFL);
  }

  public float nextFloat() {
    return (float) (nextBits() >>> 8) * 0x1p-24f;
  }

  /** Saves the place in the stream, so that a later launch can go on from it. */
  public void store(int[] words, int at) {
    words[at] = s0;
    words[at + 1] = s1;
    words[at + 2] = s2;
    words[at + 3] = s3;
  }

  public void load(int[] words, int at) {
    s0 = words[at];
    s1 = words[at + 1];
    s2 = words[at + 2];
    s3 = words[at + 3];
  }
}
