package dev.manyplay.internal.compiler.collections;

/** Thrown where the rules go past an {@code @AtMost}. */
public final class BoundExceededException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  public BoundExceededException(String message) {
    super(message);
  }

  public BoundExceededException(String place, int bound) {
    this("the rules went past @AtMost(" + bound + ") on " + place + "; raise it");
  }
}
