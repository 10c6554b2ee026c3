package dev.manyplay.internal.schedule;

/** What a device has spent on its current run. Only the device's thread touches it. */
final class DeviceUsage {
  String compiler = "";
  long launches;
  long spotChecks;
  long kernelNanos;
  long transferNanos;

  /** Opening, building and self-testing, which say nothing of the device's speed. */
  long setUpNanos;

  void clear() {
    compiler = "";
    launches = 0;
    spotChecks = 0;
    kernelNanos = 0;
    transferNanos = 0;
    setUpNanos = 0;
  }
}
