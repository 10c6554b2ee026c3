package dev.manyplay.internal.compiler.opencl;

/**
 * What the emitter needs to know of a device. None of it changes a result.
 *
 * @param roundsDivision whether the program is built with {@code
 *     -cl-fp32-correctly-rounded-divide-sqrt}; if not, exact routines stand in
 * @param keepsDenormals whether denormal floats survive; if not, float operations are guarded
 * @param groupSize the work-group size of every launch; it matters only with local bytes
 * @param localBytesPerLane how much of a lane's arrays may live in local memory
 * @param privateBytesPerLane how much may live in private memory; the rest goes to scratch
 * @param interleaveScratch whether neighbouring lanes' elements lie side by side, as GPUs like
 * @param spreadsLanes whether a launch may leave part of each warp idle; see {@link OpenClSource}
 */
public record OpenClTarget(
    boolean roundsDivision,
    boolean keepsDenormals,
    int groupSize,
    int localBytesPerLane,
    int privateBytesPerLane,
    boolean interleaveScratch,
    boolean spreadsLanes) {

  /** Builds without flags, runs at any group size and needs no scratch buffer. */
  public static final OpenClTarget PORTABLE =
      new OpenClTarget(false, true, 1, 0, Integer.MAX_VALUE, false, false);
}
