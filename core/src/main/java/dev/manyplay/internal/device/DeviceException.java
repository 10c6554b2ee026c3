package dev.manyplay.internal.device;

import org.jspecify.annotations.Nullable;

/** A failure of a device or its driver, as opposed to one of the game. */
public final class DeviceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What went wrong, which decides what the scheduler tries next. */
  public enum Reason {
    /** Smaller work may succeed. */
    OUT_OF_MEMORY,
    /** The device lacks what this kernel needs, such as doubles. */
    UNSUPPORTED,
    BUILD_FAILED,
    /** The session is of no more use; a new one may work. */
    LOST,
    HUNG,
    WRONG_ANSWER
  }

  private final Reason reason;

  public DeviceException(Reason reason, String message) {
    this(reason, message, null);
  }

  public DeviceException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  public static DeviceException wrongAnswer(String message) {
    return new DeviceException(Reason.WRONG_ANSWER, message);
  }

  public Reason reason() {
    return reason;
  }
}
