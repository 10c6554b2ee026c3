package dev.manyplay.internal.swarm;

import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Parcel;
import java.util.Arrays;

/** A growing list of agents in transit, laid out as {@link Parcel} says. */
final class AgentBuffer {
  int[] words = new int[0];
  int size;

  /** Makes room, and keeps the contents. */
  void reserve(int parcels) {
    if (words.length < parcels * Parcel.WORDS) {
      words = Arrays.copyOf(words, (parcels + parcels / 4) * Parcel.WORDS);
    }
  }

  void add(AgentBuffer source, int parcel) {
    reserve(size + 1);
    System.arraycopy(source.words, parcel * Parcel.WORDS, words, size * Parcel.WORDS, Parcel.WORDS);
    size++;
  }

  float coordinate(int parcel, int axis) {
    return real(words, parcel * Parcel.WORDS + Parcel.MOTION + axis);
  }

  /** Returns whether each parcel names one of so many slots, and a finite place. */
  boolean arePlausible(int slots) {
    boolean plausible = true;
    for (int parcel = 0; parcel < size; parcel++) {
      int slot = words[parcel * Parcel.WORDS + Parcel.SLOT];
      plausible &= slot >= 0 && slot < slots;
      plausible &= Float.isFinite(coordinate(parcel, Motion.X) + coordinate(parcel, Motion.Y));
    }
    return plausible;
  }

  void unpackInto(float[] motion) {
    for (int at = 0; at < size * Parcel.WORDS; at += Parcel.WORDS) {
      int to = words[at + Parcel.SLOT] * Motion.WORDS;
      for (int i = 0; i < Motion.WORDS; i++) {
        motion[to + i] = real(words, at + Parcel.MOTION + i);
      }
    }
  }
}
