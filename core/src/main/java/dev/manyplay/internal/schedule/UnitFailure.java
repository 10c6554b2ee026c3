package dev.manyplay.internal.schedule;

/**
 * The lowest unit of a run that fails on the JVM too, so through no fault of the device. The caller
 * of the job gets the cause of the lowest of these.
 */
public final class UnitFailure extends RuntimeException {
  private static final long serialVersionUID = 1L;

  final long unit;
  final Throwable thrown;

  public UnitFailure(long unit, Throwable cause) {
    super("unit " + unit, cause, false, false);
    this.unit = unit;
    this.thrown = cause;
  }
}
