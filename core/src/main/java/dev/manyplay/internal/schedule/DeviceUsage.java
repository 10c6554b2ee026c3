package dev.manyplay.internal.schedule;

import java.util.HashSet;
import java.util.Set;

/** What a device has spent on its current run. Only the device's thread touches it. */
final class DeviceUsage {
  String compiler = "";

  /** The variants of the hand-written kernels that it used. */
  final Set<String> variants = new HashSet<>();

  long launches;
  long spotChecks;
  long kernelNanos;
  long transferNanos;

  /** Opening, building and self-testing, which say nothing of the device's speed. */
  long setUpNanos;

  void clear() {
    compiler = "";
    variants.clear();
    launches = 0;
    spotChecks = 0;
    kernelNanos = 0;
    transferNanos = 0;
    setUpNanos = 0;
  }
}
