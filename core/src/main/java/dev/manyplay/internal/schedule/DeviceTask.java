package dev.manyplay.internal.schedule;

/** What a device's thread is busy with. */
sealed interface DeviceTask permits Claim, DeviceCall {
  /** Returns where a failure during this step is recorded. */
  Meter meter();

  /** Guesses how much longer it takes. */
  double nanosLeft(long now);
}
