package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Standing;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.Arrays;

/** A growing list of agents on their way to another store: their traits, then their motion. */
final class WholeAgents {
  private static final int WORDS = Traits.WORDS + Motion.WORDS;

  private int[] words = new int[WORDS];
  private int length;

  void add(AgentStore store, int slot) {
    if (length + WORDS > words.length) {
      words = Arrays.copyOf(words, (int) Math.min(2L * words.length, Integer.MAX_VALUE - 64));
    }
    System.arraycopy(store.traits, slot * Traits.WORDS, words, length, Traits.WORDS);
    for (int i = 0; i < Motion.WORDS; i++) {
      putReal(words, length + Traits.WORDS + i, store.motion[slot * Motion.WORDS + i]);
    }
    length += WORDS;
  }

  int[] toArray() {
    return Arrays.copyOf(words, length);
  }

  /** Adds the agents in such an array to a store that is up to date. */
  static void addAll(int[] words, AgentStore store) {
    for (int at = 0; at < words.length; at += WORDS) {
      int motion = at + Traits.WORDS;
      int slot =
          store.add(
              words[at + Traits.ID],
              real(words, motion + Motion.X),
              real(words, motion + Motion.Y),
              real(words, at + Traits.RADIUS),
              real(words, at + Traits.TOP_SPEED));
      store.setMotion(
          slot, Motion.VX, real(words, motion + Motion.VX), real(words, motion + Motion.VY));
      int flags = words[at + Traits.FLAGS];
      store.setPriority(slot, flags >>> Standing.PRIORITY_SHIFT);
      store.setAim(
          slot,
          (flags & Traits.HAS_GOAL) != 0,
          real(words, at + Traits.AIM_X),
          real(words, at + Traits.AIM_Y));
    }
  }
}
