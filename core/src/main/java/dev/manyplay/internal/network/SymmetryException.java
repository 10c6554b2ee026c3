package dev.manyplay.internal.network;

/** A declared symmetry does not hold, or the starting position is not symmetric. */
public final class SymmetryException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  SymmetryException(String message) {
    super(message);
  }
}
