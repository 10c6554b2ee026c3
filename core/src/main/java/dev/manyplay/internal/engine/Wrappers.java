package dev.manyplay.internal.engine;

/** Holds the accessor of a {@link Wrapper}, which would otherwise be inherited and exported. */
public final class Wrappers {
  private Wrappers() {}

  public static <T> T unwrap(Wrapper<T> wrapper) {
    return wrapper.contents;
  }
}
