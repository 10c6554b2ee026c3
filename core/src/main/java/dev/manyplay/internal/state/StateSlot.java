package dev.manyplay.internal.state;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An object in a workspace whose whole state moves to and from a buffer. The compiler expands
 * {@link #load} and {@link #store} from the layout, and the JVM backend generates a subclass.
 */
public class StateSlot<T> {
  public final T state;

  /** The length of a packed state. */
  public final int words;

  private final transient @Nullable StateLayout layout;

  /** Wraps {@code state} itself, which {@link #load} overwrites. */
  public StateSlot(T state) {
    this(state, StateLayout.of(state));
  }

  public StateSlot(T state, StateLayout layout) {
    this.state = state;
    this.layout = layout;
    this.words = layout.words();
  }

  /** For a subclass that moves states without a layout, and so runs on the JVM only. */
  protected StateSlot(T state, int words) {
    this.state = state;
    this.layout = null;
    this.words = words;
  }

  public final StateLayout layout() {
    return Objects.requireNonNull(layout);
  }

  public void load(int[] from, int at) {
    layout().unpack(from, at, state);
  }

  public void store(int[] to, int at) {
    layout().pack(state, to, at);
  }
}
