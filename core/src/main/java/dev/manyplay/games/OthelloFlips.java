package dev.manyplay.games;

/**
 * The discs that an Othello move turns over. A multiplication gathers each of the four lines
 * through the square into a byte, two lookups solve that line, and another multiplication spreads
 * it back.
 */
final class OthelloFlips {
  private static final long FILE_A = 0x0101_0101_0101_0101L;
  private static final long FILE_TO_BYTE = 0x0102_0408_1020_4080L;
  private static final long BYTE_TO_FILE = 0x0002_0408_1020_4081L;

  /** By the other's discs and the place in a line: the first place on each side without one. */
  private static final byte[] RUN_ENDS = new byte[256 * 8];

  /** By the run ends that hold an own disc and the place in a line: the places between. */
  private static final byte[] BETWEEN = new byte[256 * 8];

  private static final long[] FALLING = new long[64];
  private static final long[] RISING = new long[64];

  static {
    for (int line = 0; line < 256; line++) {
      for (int place = 0; place < 8; place++) {
        for (int step = -1; step <= 1; step += 2) {
          tabulate(line, place, step);
        }
      }
    }
    for (int square = 0; square < 64; square++) {
      for (int to = 0; to < 64; to++) {
        int down = to / 8 - square / 8;
        int right = to % 8 - square % 8;
        FALLING[square] |= down == right ? 1L << to : 0;
        RISING[square] |= down == -right ? 1L << to : 0;
      }
    }
  }

  private OthelloFlips() {}

  private static void tabulate(int line, int place, int step) {
    int passed = 0;
    boolean inRun = true;
    for (int at = place + step; at >= 0 && at < 8; at += step) {
      if (Bits.has(line, at)) {
        BETWEEN[line * 8 + place] |= (byte) passed;
      } else if (inRun) {
        RUN_ENDS[line * 8 + place] |= (byte) (1 << at);
        inRun = false;
      }
      passed |= 1 << at;
    }
  }

  static long of(long own, long other, int square) {
    int file = square & 7;
    int rowStart = square & 56;
    long alongRow = inLine(own >>> rowStart, other >>> rowStart, file);
    long alongFile = inLine(gatherFile(own, file), gatherFile(other, file), square >>> 3);
    return (alongRow << rowStart)
        | (((alongFile * BYTE_TO_FILE) & FILE_A) << file)
        | alongDiagonal(own, other, FALLING[square], file)
        | alongDiagonal(own, other, RISING[square], file);
  }

  private static long gatherFile(long discs, int file) {
    return (((discs >>> file) & FILE_A) * FILE_TO_BYTE) >>> 56;
  }

  private static long alongDiagonal(long own, long other, long diagonal, int file) {
    long ownLine = ((own & diagonal) * FILE_A) >>> 56;
    long otherLine = ((other & diagonal) * FILE_A) >>> 56;
    return (inLine(ownLine, otherLine, file) * FILE_A) & diagonal;
  }

  /** Solves the line in the low byte of each side's discs. */
  private static long inLine(long own, long other, int place) {
    int closed = RUN_ENDS[((int) other & 0xFF) * 8 + place] & (int) own & 0xFF;
    return BETWEEN[closed * 8 + place] & 0xFF;
  }
}
