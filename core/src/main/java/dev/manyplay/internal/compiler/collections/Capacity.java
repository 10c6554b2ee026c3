package dev.manyplay.internal.compiler.collections;

/** The one check of a collection's bound, where a measuring run also listens. */
public final class Capacity {
  private Capacity() {}

  public static void require(String place, int needed, int bound) {
    if (needed > bound) {
      throw new BoundExceededException(place, bound);
    }
  }
}
