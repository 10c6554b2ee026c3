package dev.manyplay.internal.compiler.bytecode;

/** Thrown where a loop without a proven bound has gone round too often. */
public final class LoopLimitException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  public LoopLimitException(String message) {
    super(message);
  }
}
