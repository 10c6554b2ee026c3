package dev.manyplay.internal.schedule;

import org.eclipse.collections.impl.list.mutable.primitive.LongArrayList;

/** A set of units, as sorted ranges that do not touch. */
final class Ranges {
  /** The start and the end of each range in turn. */
  private final LongArrayList bounds = new LongArrayList(2);

  private long units;

  long units() {
    return units;
  }

  long first() {
    return bounds.get(0);
  }

  long firstLength() {
    return bounds.get(1) - bounds.get(0);
  }

  /** Removes the lowest units, at most {@link #firstLength} of them. */
  void take(long count) {
    units -= count;
    if (count == firstLength()) {
      removePair(0);
    } else {
      bounds.set(0, first() + count);
    }
  }

  /** Adds units that are not in the set; nothing if {@code to} is not above {@code from}. */
  void add(long from, long to) {
    if (to <= from) {
      return;
    }
    units += to - from;
    int at = bounds.size();
    while (at > 0 && bounds.get(at - 2) > from) {
      at -= 2;
    }
    bounds.addAtIndex(at, from);
    bounds.addAtIndex(at + 1, to);
    if (at + 2 < bounds.size() && bounds.get(at + 2) == to) {
      removePair(at + 1);
    }
    if (at > 0 && bounds.get(at - 1) == from) {
      removePair(at - 1);
    }
  }

  void moveTo(Ranges other) {
    for (int at = 0; at < bounds.size(); at += 2) {
      other.add(bounds.get(at), bounds.get(at + 1));
    }
    bounds.clear();
    units = 0;
  }

  /** Removes every unit from {@code end} on. */
  void truncate(long end) {
    for (int at = bounds.size() - 2; at >= 0 && bounds.get(at + 1) > end; at -= 2) {
      units -= bounds.get(at + 1) - Math.max(end, bounds.get(at));
      if (bounds.get(at) >= end) {
        removePair(at);
      } else {
        bounds.set(at + 1, end);
      }
    }
  }

  private void removePair(int at) {
    bounds.removeAtIndex(at + 1);
    bounds.removeAtIndex(at);
  }
}
