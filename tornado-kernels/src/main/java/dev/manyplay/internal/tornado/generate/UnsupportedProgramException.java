package dev.manyplay.internal.tornado.generate;

/** A program that cannot be put into a form that TornadoVM compiles correctly. */
public final class UnsupportedProgramException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public UnsupportedProgramException(String reason) {
    super(reason);
  }
}
