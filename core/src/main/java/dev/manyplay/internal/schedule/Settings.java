package dev.manyplay.internal.schedule;

import java.util.function.Consumer;

/** Settings in plain fields, which do not change once something holds them. */
public abstract class Settings<T extends Settings<T>> implements Cloneable {
  /** Returns a changed copy. */
  public final T with(Consumer<T> change) {
    T copy = copy();
    change.accept(copy);
    return copy;
  }

  @SuppressWarnings("unchecked") // T is the subclass.
  public final T copy() {
    try {
      return (T) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
