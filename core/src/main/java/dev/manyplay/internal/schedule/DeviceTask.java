package dev.manyplay.internal.schedule;

/** What a device's thread is busy with. */
sealed interface DeviceTask permits Assignment, DeviceCall {
  /** Returns where a failure during this task is recorded. */
  Meter meter();

  /** Guesses how much longer it takes. */
  double nanosLeft(long now);
}
