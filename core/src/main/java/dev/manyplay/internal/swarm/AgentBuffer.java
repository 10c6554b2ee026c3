package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.PackedAgent;
import java.util.Arrays;

/** A growing list of agents in transit, laid out as {@link PackedAgent} says. */
final class AgentBuffer {
  int[] words = new int[0];
  int size;

  /** Makes room, and keeps the contents. */
  void reserve(int agents) {
    if (words.length < agents * PackedAgent.WORDS) {
      words = Arrays.copyOf(words, (agents + agents / 4) * PackedAgent.WORDS);
    }
  }

  void add(AgentBuffer source, int agent) {
    reserve(size + 1);
    System.arraycopy(
        source.words,
        agent * PackedAgent.WORDS,
        words,
        size * PackedAgent.WORDS,
        PackedAgent.WORDS);
    size++;
  }

  float coordinate(int agent, int axis) {
    return real(words, agent * PackedAgent.WORDS + PackedAgent.MOTION + axis);
  }

  /** Returns whether each agent names one of so many slots, and a finite place. */
  boolean arePlausible(int slots) {
    boolean plausible = true;
    for (int agent = 0; agent < size; agent++) {
      int slot = words[agent * PackedAgent.WORDS + PackedAgent.SLOT];
      plausible &= slot >= 0 && slot < slots;
      plausible &= Float.isFinite(coordinate(agent, Motion.X) + coordinate(agent, Motion.Y));
    }
    return plausible;
  }

  void unpackInto(float[] motion) {
    for (int at = 0; at < size * PackedAgent.WORDS; at += PackedAgent.WORDS) {
      int to = words[at + PackedAgent.SLOT] * Motion.WORDS;
      for (int i = 0; i < Motion.WORDS; i++) {
        motion[to + i] = real(words, at + PackedAgent.MOTION + i);
      }
    }
  }
}
