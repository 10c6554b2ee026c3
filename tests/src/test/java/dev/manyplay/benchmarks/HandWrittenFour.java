package dev.manyplay.benchmarks;

import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;

/** The CUDA baseline's Connect Four as a plain Java loop: the yardstick of the JVM backend. */
final class HandWrittenFour {
  private static final int CHUNK = 4096;

  private HandWrittenFour() {}

  /** Plays on all cores, and returns the first player's wins. */
  static long play(long seed, long rollouts) {
    LongAdder wins = new LongAdder();
    int processors = Runtime.getRuntime().availableProcessors();
    IntStream chunks = IntStream.range(0, (int) (rollouts / CHUNK));
    // With one processor, a parallel stream would still use two threads.
    (processors > 1 ? chunks.parallel() : chunks)
        .forEach(chunk -> wins.add(playChunk(seed, (long) chunk * CHUNK)));
    return wins.sum();
  }

  /** As {@link #play}, on the calling thread. */
  static long playHere(long seed, long rollouts) {
    long wins = 0;
    for (long first = 0; first < rollouts; first += CHUNK) {
      wins += playChunk(seed, first);
    }
    return wins;
  }

  private static int playChunk(long seed, long first) {
    int wins = 0;
    for (int i = 0; i < CHUNK; i++) {
      wins += playOne(mix(seed + (first + i) * 0x9E37_79B9_7F4A_7C15L));
    }
    return wins;
  }

  private static int playOne(long x) {
    long y = mix(x);
    int a = (int) x;
    int b = (int) (x >>> 32);
    int c = (int) y;
    int d = (int) (y >>> 32);
    long mover = 0;
    long all = 0;
    int open = 0x6543210;
    for (int count = 7, ply = 1; count > 0; ply++) {
      int place = (int) ((Integer.toUnsignedLong(a + d) * count) >>> 32) * 4;
      int shifted = b << 9;
      c ^= a;
      d ^= b;
      b ^= c;
      a ^= d;
      c ^= shifted;
      d = Integer.rotateLeft(d, 11);
      long disc = (all + (1L << (((open >>> place) & 7) * 7))) & ~all;
      long own = mover | disc;
      if ((disc & 0x8102_0408_1020L) != 0) {
        int below = (1 << place) - 1;
        open = (open & below) | ((open >>> 4) & ~below);
        count--;
      }
      all |= disc;
      mover = own ^ all;
      if ((fours(own, 1) | fours(own, 6) | fours(own, 7) | fours(own, 8)) != 0) {
        return ply & 1;
      }
    }
    return 0;
  }

  private static long fours(long discs, int step) {
    long pairs = discs & (discs >>> step);
    return pairs & (pairs >>> (2 * step));
  }

  private static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xBF58_476D_1CE4_E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D0_49BB_1331_11EBL;
    return z ^ (z >>> 31);
  }
}
