package dev.manyplay.internal.engine;

/**
 * An exported class that hides an internal object. Another exported package reaches that object
 * through {@link Wrappers}, so no internal class needs to know the wrapper.
 */
public abstract class Wrapper<T> {
  final T contents;

  protected Wrapper(T contents) {
    this.contents = contents;
  }
}
