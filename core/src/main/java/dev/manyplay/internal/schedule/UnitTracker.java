package dev.manyplay.internal.schedule;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where each unit of a job is: waiting, assigned or committed, and never two of these. Guarded by
 * the dispatcher.
 */
final class UnitTracker {
  private static final long LEAST_PIECE = 1 << 20;
  private static final int MOST_ROUNDS = 64;

  final long units;

  /** Waiting for whichever device comes. */
  final Ranges open = new Ranges();

  final List<Assignment> assignments = new ArrayList<>(2);

  /** The lowest unit known to fail. Those above it are not needed. */
  private @Nullable UnitFailure failure;

  private final @Nullable Ranges[] dealt;
  private final @Nullable Ranges[] committed;
  private long committedUnits;

  UnitTracker(long units, int devices) {
    this.units = units;
    dealt = new Ranges[devices];
    committed = new Ranges[devices];
    open.add(0, units);
  }

  /** Cuts all the units into equal pieces, and gives piece i to device i mod n. */
  void deal(List<DeviceState> devices) {
    long rounds = Math.max(1, Math.min(MOST_ROUNDS, units / LEAST_PIECE / devices.size()));
    long pieces = rounds * devices.size();
    long from = 0;
    for (int piece = 0; piece < pieces; piece++) {
      long to = from + units / pieces + (piece < units % pieces ? 1 : 0);
      of(dealt, devices.get(piece % devices.size()).index).add(from, to);
      from = to;
    }
    open.truncate(0);
  }

  /** Returns the units that wait for this device alone, or null if there are none. */
  @Nullable Ranges dealtTo(int device) {
    Ranges ranges = dealt[device];
    return ranges == null || ranges.units() == 0 ? null : ranges;
  }

  void undeal(int device) {
    of(dealt, device).moveTo(open);
  }

  boolean hasCommitted(int device) {
    Ranges ranges = committed[device];
    return ranges != null && ranges.units() > 0;
  }

  double progress() {
    return (double) committedUnits / Math.max(1, units);
  }

  @Nullable Throwable failure() {
    return failure == null ? null : failure.thrown;
  }

  boolean settled() {
    for (int device = 0; device < dealt.length; device++) {
      if (dealtTo(device) != null) {
        return false;
      }
    }
    return open.units() == 0 && assignments.isEmpty();
  }

  /** Makes an assignment the only one on its units. */
  void win(Assignment assignment) {
    assignment.committing = true;
    if (assignment.rival != null) {
      withdraw(assignment.rival);
    }
  }

  void commit(Assignment assignment) {
    assignments.remove(assignment);
    of(committed, assignment.state.index).add(assignment.from, assignment.end());
    committedUnits += assignment.count;
  }

  /** Takes back an assignment. Its units wait again, but for those that a rival is running. */
  void withdraw(Assignment assignment) {
    assignment.withdrawn = true;
    if (assignments.remove(assignment)) {
      Assignment rival = assignment.rival;
      open.add(rival == null ? assignment.from : rival.end(), Math.min(assignment.end(), needed()));
      if (rival != null) {
        rival.rival = null;
      }
    }
  }

  /** Notes that an assignment's units below the failing one are sound. */
  void fail(Assignment assignment, UnitFailure failed) {
    win(assignment);
    assignments.remove(assignment);
    if (failed.unit < needed()) {
      failure = failed;
    }
    for (Assignment other : List.copyOf(assignments)) {
      if (other.from > needed()) {
        withdraw(other);
      }
    }
    open.truncate(needed());
    for (int device = 0; device < dealt.length; device++) {
      of(dealt, device).truncate(needed());
    }
  }

  /** Makes all that a device has committed wait again, and returns how many units that is. */
  long revoke(int device) {
    Ranges ranges = of(committed, device);
    long count = ranges.units();
    committedUnits -= count;
    ranges.truncate(needed());
    ranges.moveTo(open);
    return count;
  }

  private long needed() {
    return failure == null ? units : failure.unit;
  }

  private static Ranges of(@Nullable Ranges[] byDevice, int device) {
    Ranges ranges = byDevice[device];
    if (ranges == null) {
      ranges = new Ranges();
      byDevice[device] = ranges;
    }
    return ranges;
  }
}
