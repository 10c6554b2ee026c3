package dev.manyplay.internal.schedule;

import java.time.Duration;

/**
 * How a scheduler treats its devices.
 *
 * @param jvmRival whether the stand-by JVM also takes work that it would return sooner
 * @param deadlineNanos by how much a launch may overrun before its device counts as hung
 * @param backOffNanos the first pause after a failure; it doubles with each further one
 * @param spotCheckShare the part of a device's time that may go to replaying its work
 */
public record Policy(
    boolean roundRobin,
    boolean jvmRival,
    long launchNanos,
    long deadlineNanos,
    long memoryCap,
    long backOffNanos,
    double spotCheckShare) {

  public static final Duration LONGEST_LAUNCH = Duration.ofMillis(50);
  public static final Duration DEADLINE = Duration.ofSeconds(10);

  public static Policy defaults() {
    return new Policy(
        false,
        false,
        LONGEST_LAUNCH.toNanos(),
        DEADLINE.toNanos(),
        Long.MAX_VALUE,
        Duration.ofSeconds(1).toNanos(),
        0.005);
  }

  public Policy withRoundRobin(boolean on) {
    return new Policy(
        on, jvmRival, launchNanos, deadlineNanos, memoryCap, backOffNanos, spotCheckShare);
  }

  public Policy withJvmRival(boolean on) {
    return new Policy(
        roundRobin, on, launchNanos, deadlineNanos, memoryCap, backOffNanos, spotCheckShare);
  }

  public Policy withLaunch(Duration longest, Duration deadline) {
    return new Policy(
        roundRobin,
        jvmRival,
        longest.toNanos(),
        deadline.toNanos(),
        memoryCap,
        backOffNanos,
        spotCheckShare);
  }

  public Policy withMemoryCap(long bytes) {
    return new Policy(
        roundRobin, jvmRival, launchNanos, deadlineNanos, bytes, backOffNanos, spotCheckShare);
  }

  public Policy withBackOff(Duration first) {
    return new Policy(
        roundRobin,
        jvmRival,
        launchNanos,
        deadlineNanos,
        memoryCap,
        first.toNanos(),
        spotCheckShare);
  }

  public Policy withSpotCheckShare(double share) {
    return new Policy(
        roundRobin, jvmRival, launchNanos, deadlineNanos, memoryCap, backOffNanos, share);
  }
}
