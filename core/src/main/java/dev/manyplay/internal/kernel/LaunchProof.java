package dev.manyplay.internal.kernel;

/**
 * How kernels prove that they ran, which some drivers claim falsely. The host puts a fresh odd
 * nonce at the start of the control buffer, and a kernel hands it back in one of two ways:
 *
 * <ul>
 *   <li>a <em>signature</em> shows that a launch ran, and with a {@link FaultFlag} on the control
 *       buffer, that no lane threw;
 *   <li>a <em>receipt</em> is the last thing that a lane writes, so it shows which lanes ran to
 *       their end. Kernels that call a game's rules leave these.
 * </ul>
 */
public final class LaunchProof {
  /** Never 1, so that a {@link FaultFlag} shows by overwriting it. */
  public static final int NONCE = 0;

  public static final int SIGNATURES = 1;

  /** The words of the control buffer that are taken where a kernel signs. */
  public static final int WORDS = 2;

  private LaunchProof() {}

  /** Called once by every lane. */
  public static void sign(int lane, int[] control) {
    if (lane == 0) {
      control[SIGNATURES] += control[NONCE];
    }
  }

  /** Adds to a lane's receipt, which starts at 0 and so covers any number of launches. */
  public static void addReceipt(int[] control, int[] receipts, int at) {
    receipts[at] += control[NONCE];
  }

  /** Returns a receipt for one launch, with a count of work done. It needs no cleared buffer. */
  public static long receipt(int nonce, int work) {
    return ((long) nonce << 32) | work;
  }

  /** Returns whether a {@link #receipt} comes from the launch with this nonce. */
  public static boolean isFrom(int nonce, long receipt) {
    return (int) (receipt >>> 32) == nonce;
  }
}
