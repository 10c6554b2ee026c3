package dev.manyplay.internal.swarm;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;

/**
 * How the motion of a lone subdomain comes back to the host without stalling a step. A checkpoint
 * is copied on the device, and each later step brings a slice of that copy.
 */
final class Readback {
  /** The steps over which a checkpoint comes back. */
  static final int CHECKPOINT_SPAN = 64;

  /** A smaller slice would be no quicker. */
  private static final int LEAST_SLICE_WORDS = 1 << 16;

  /**
   * Pairs come back in pieces of 3 MB, each of which fits a session's pinned memory. The caller
   * copies one while the device's thread fetches the next.
   */
  static final int PIECE_WORDS = 3 << 18;

  /** The position or the velocity of each slot. */
  final float[] pairs;

  private final SwarmBuffers buffers;
  private final int copy;

  /** The next checkpoint is read into this, so that a failed read leaves the last one whole. */
  private float[] spare;

  // The words of the checkpoint under way, those asked for, and those known to be here.
  private int words;
  private int requested;
  private int arrived;
  private boolean copied;

  private int requestedPairWords;

  Readback(Device device, SwarmBuffers buffers, int capacity) {
    this.buffers = buffers;
    copy = device.allocate(Kind.FLOAT, capacity * Motion.WORDS);
    spare = new float[capacity * Motion.WORDS];
    pairs = new float[2 * capacity];
  }

  /** Makes the motion before the next step the next checkpoint, in place of any under way. */
  void beginCheckpoint(AgentStore store) {
    spare = spare.length == store.motion.length ? spare : new float[store.motion.length];
    words = store.size() * Motion.WORDS;
    requested = 0;
    arrived = 0;
    copied = false;
  }

  boolean isUnderWay() {
    return words > 0;
  }

  /** Queues the part of a checkpoint that so many steps must bring. */
  void queueSlice(int steps) {
    if (requested == words) {
      return;
    }
    if (!copied) {
      buffers.launch(SwarmKernel.COPY, words, buffers.motion, copy);
      copied = true;
    }
    long slice = Math.max(LEAST_SLICE_WORDS, (words / CHECKPOINT_SPAN + 1L) * steps);
    requested = (int) Math.min(words, arrived + slice);
    queue(copy, spare, arrived, requested);
  }

  /** Queues the piece of the slots' positions or velocities that starts at a word, in order. */
  void queuePairs(int pair, int slots, int from) {
    if (from == 0) {
      buffers.control[Control.PAIR] = pair;
      // The sorted points are not needed between steps.
      buffers.launch(SwarmKernel.SELECT, slots, buffers.motion, buffers.points);
    }
    requestedPairWords = Math.min(2 * slots, from + PIECE_WORDS);
    queue(buffers.points, pairs, from, requestedPairWords);
  }

  /** Checks, after a run, that what was queued has come. */
  void confirm() {
    if ((requested > arrived && Float.isNaN(spare[requested - 1]))
        || (requestedPairWords > 0 && Float.isNaN(pairs[requestedPairWords - 1]))) {
      throw DeviceException.wrongAnswer("a swarm's agents were not read back");
    }
    arrived = requested;
    requestedPairWords = 0;
  }

  /** Gives the store a checkpoint that has come whole, and returns whether there was one. */
  boolean commitTo(AgentStore store) {
    if (!isUnderWay() || arrived < words) {
      return false;
    }
    float[] old = store.motion;
    store.motion = spare;
    spare = old;
    words = 0;
    requested = 0;
    arrived = 0;
    return true;
  }

  private void queue(int buffer, float[] into, int from, int to) {
    into[to - 1] = Float.NaN;
    buffers.commands.read(buffer, from, into, from, to - from);
  }
}
