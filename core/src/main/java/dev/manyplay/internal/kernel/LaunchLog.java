package dev.manyplay.internal.kernel;

/**
 * The first words of a buffer by which a chain of launches proves that every link ran. The host
 * writes an odd nonce, each launch adds it to a sum, and the host checks the sum.
 */
public final class LaunchLog {
  public static final int FAULT = 0;
  public static final int NONCE = 1;
  public static final int SIGNATURES = 2;
  public static final int WORDS = 3;

  private LaunchLog() {}

  /** Called once by every lane of every launch. */
  public static void sign(int lane, int[] log) {
    if (lane == 0) {
      log[SIGNATURES] += log[NONCE];
    }
  }

  /** Returns whether so many launches signed with this nonce, and no lane threw. */
  public static boolean isComplete(int[] log, int nonce, int launches) {
    return log[FAULT] == 0 && log[NONCE] == nonce && log[SIGNATURES] == nonce * launches;
  }
}
