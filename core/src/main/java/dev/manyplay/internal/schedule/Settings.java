package dev.manyplay.internal.schedule;

import java.util.function.Consumer;

/** Settings in plain fields, which do not change once something holds them. */
public abstract class Settings<T extends Settings<T>> implements Cloneable {
  /** Returns a changed copy. */
  @SuppressWarnings("unchecked") // T is the subclass.
  public final T with(Consumer<T> change) {
    try {
      T copy = (T) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
