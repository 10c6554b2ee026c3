package dev.manyplay.internal.compiler.reference;

import dev.manyplay.internal.compiler.collections.BoundExceededException;
import dev.manyplay.internal.compiler.lower.CountedBounds;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps a kernel's {@link CountedBounds} on the JVM, for the lane that each thread is running. */
final class TwinCounters {
  private final CountedBounds bounds;
  private final @Nullable BoundMeter meter;

  @SuppressWarnings("ThreadLocalUsage") // Each kernel has counts of its own.
  private final ThreadLocal<int[]> counts;

  /** With a meter, counts are noted and not limited. */
  TwinCounters(CountedBounds bounds, @Nullable BoundMeter meter) {
    this.bounds = bounds;
    this.meter = meter;
    int length = bounds.counters().size();
    counts = ThreadLocal.withInitial(() -> new int[length]);
  }

  /** Forgets the calls that an exception left open. */
  void reset() {
    if (!bounds.counters().isEmpty()) {
      Arrays.fill(counts.get(), 0);
    }
  }

  /** Starts a game whose state has so many members of a pool. */
  void load(Class<?> pooled, int members) {
    List<Integer> numbers = bounds.creationOf(pooled);
    if (numbers.size() == 2) {
      counts.get()[numbers.get(0)] = 0;
      counts.get()[numbers.get(1)] = meter == null ? members : 0;
    }
  }

  /** Counts up, or for the complement of a counter's number, down. */
  void step(int number) {
    if (number < 0) {
      counts.get()[~number]--;
      return;
    }
    int count = ++counts.get()[number];
    CountedBounds.Counter counter = bounds.counters().get(number);
    if (meter != null) {
      meter.note(counter.place(), count);
    } else if (count > counter.most()) {
      throw new BoundExceededException(counter.place(), counter.bound());
    }
  }
}
