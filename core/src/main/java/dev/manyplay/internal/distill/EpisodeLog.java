package dev.manyplay.internal.distill;

import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.swarm.kernel.Layout.Sample;
import java.util.Arrays;
import java.util.BitSet;

/** What one episode gave: its samples, and how its agents fared. */
final class EpisodeLog {
  /** A pair overlaps if it is nearer than this part of its two radii. */
  private static final double TOUCH = 0.99;

  /** Of the samples of agents at their goals, which are much alike, one in so many is kept. */
  private static final int ARRIVED_STRIDE = 7;

  /** Whether each sample is kept whole, for its errors, or only as far as training needs it. */
  private final boolean heldOut;

  int[] samples = {};
  int size;

  /** The agents that overlapped another in some sample. */
  final BitSet collided = new BitSet();

  /** Pairs that overlap, and agents that are not at their goals, added up over the samples. */
  long overlaps;

  long underWay;

  /** In the last sample. */
  int arrived;

  private int resting;

  EpisodeLog(boolean heldOut) {
    this.heldOut = heldOut;
  }

  int words() {
    return heldOut ? Sample.WORDS : Sample.TRAINING_WORDS;
  }

  void add(Episode episode, int[] frame) {
    int room = (size + Episode.AGENTS) * words();
    samples = samples.length < room ? Arrays.copyOf(samples, 2 * room) : samples;
    arrived = 0;
    for (int agent = 0; agent < Episode.AGENTS; agent++) {
      double x = real(frame, agent * Sample.WORDS + Sample.X);
      double y = real(frame, agent * Sample.WORDS + Sample.Y);
      boolean there =
          isWithin(
              x - episode.goals[2 * agent], y - episode.goals[2 * agent + 1], episode.radii[agent]);
      arrived += there ? 1 : 0;
      if (!there || (!heldOut && resting++ % ARRIVED_STRIDE == 0)) {
        System.arraycopy(frame, agent * Sample.WORDS, samples, size++ * words(), words());
      }
      for (int other = agent - agent % Episode.ARENA_AGENTS; heldOut && other < agent; other++) {
        double dx = real(frame, other * Sample.WORDS + Sample.X) - x;
        double dy = real(frame, other * Sample.WORDS + Sample.Y) - y;
        if (isWithin(dx, dy, TOUCH * (episode.radii[agent] + episode.radii[other]))) {
          overlaps++;
          collided.set(agent);
          collided.set(other);
        }
      }
    }
    underWay += Episode.AGENTS - arrived;
  }

  void trim() {
    samples = Arrays.copyOf(samples, size * words());
  }

  private static boolean isWithin(double dx, double dy, double distance) {
    return dx * dx + dy * dy < distance * distance;
  }
}
