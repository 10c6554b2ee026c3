package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import org.jspecify.annotations.Nullable;

/** What is known of one device for one profile of job. Guarded by the dispatcher. */
final class DeviceProfile {
  final LaunchSizer sizer;

  /** The session in which the job's kernels were loaded; see {@link DeviceState#epoch}. */
  int preparedIn = -1;

  /** Why the device cannot run this job, though it may run others. */
  Report.@Nullable Failure refusal;

  long refusedUntil;

  /** What the JVM took to replay one unit on one thread; 0 until a spot check has run. */
  volatile double replayNanos;

  /** The time earned for spot checks. Only the device's thread touches it. */
  double checkCredit;

  int checkedIn = -1;

  DeviceProfile(LaunchSizer sizer) {
    this.sizer = sizer;
  }
}
