package dev.manyplay.internal.compiler.reference;

import dev.manyplay.internal.state.Bounds;
import java.util.Map;
import java.util.TreeMap;

/** Notes how far a run goes at each place that needs a bound. One thread at a time. */
public final class BoundMeter {
  private static final int LEAST_ROOM = 64;

  private final Map<String, Integer> peaks = new TreeMap<>();

  /** Returns the most that each place has needed. */
  public Map<String, Integer> peaks() {
    return peaks;
  }

  public void note(String place, int needed) {
    peaks.merge(place, needed, Math::max);
  }

  /** Returns the room for a collection in the next run, well above what it has needed so far. */
  int room(String place) {
    return (int) Math.min(Math.max(LEAST_ROOM, 4L * peaks.getOrDefault(place, 0)), Bounds.LARGEST);
  }
}
