package dev.manyplay.internal.device;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Numbers a session's kernels or buffers. No number is given twice. One thread at a time. */
public final class Handles<T> {
  private final Map<Integer, T> live = new HashMap<>();
  private final String what;
  private int next;

  /** Takes the word for the contents in error messages. */
  public Handles(String what) {
    this.what = what;
  }

  public int add(T value) {
    live.put(next, value);
    return next++;
  }

  public T get(int handle) {
    T value = live.get(handle);
    if (value == null) {
      throw new IllegalArgumentException("there is no " + what + " with the handle " + handle);
    }
    return value;
  }

  public T remove(int handle) {
    T value = get(handle);
    live.remove(handle);
    return value;
  }

  public List<T> removeAll() {
    List<T> values = List.copyOf(live.values());
    live.clear();
    return values;
  }
}
