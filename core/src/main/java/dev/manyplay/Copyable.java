package dev.manyplay;

/**
 * A game, or a part of its state, that makes its own copies. The JVM otherwise copies a position
 * field by field, so implement this where that is slow or refused. Devices never call it.
 *
 * @param <T> the class itself
 */
public interface Copyable<T> {
  /**
   * Returns an object of the same class that behaves like this one, and shares nothing with it that
   * changes. It must leave this one as it is, and must not call {@link States#copy} on it.
   */
  T copy();
}
