package dev.manyplay.internal.schedule;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;

/** The values of {@link Device#cached} in one session. Each holds the buffers made with it. */
final class BufferCache {
  private static final int MOST_ENTRIES = 4;

  private record Entry(Object key, Object value, Object holder) {}

  private final BufferPool buffers;

  /** The latest used first. */
  private final Deque<Entry> entries = new ArrayDeque<>();

  BufferCache(BufferPool buffers) {
    this.buffers = buffers;
  }

  /**
   * @param make is given the holder for its buffers
   */
  <T> T get(Object key, Class<T> type, Function<Object, T> make) {
    Entry found =
        entries.stream()
            .filter(entry -> entry.key.equals(key) && type.isInstance(entry.value))
            .findFirst()
            .orElseGet(() -> create(key, make));
    entries.remove(found);
    entries.addFirst(found);
    return type.cast(found.value);
  }

  private Entry create(Object key, Function<Object, ?> make) {
    shrinkTo(MOST_ENTRIES - 1);
    Object holder = new Object();
    // If making fails, this entry has what was allocated, and is the first to go.
    Entry unfinished = new Entry(holder, holder, holder);
    entries.addLast(unfinished);
    Entry made = new Entry(key, make.apply(holder), holder);
    entries.remove(unfinished);
    return made;
  }

  /** Frees all but so many of the latest entries. */
  void shrinkTo(int size) {
    while (entries.size() > size) {
      buffers.freeHeldBy(entries.removeLast().holder);
    }
  }

  /** Forgets entries whose buffers went with their session. */
  void forget() {
    entries.clear();
  }
}
