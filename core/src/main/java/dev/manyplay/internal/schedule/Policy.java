package dev.manyplay.internal.schedule;

import java.time.Duration;

/** How a scheduler treats its devices. */
public final class Policy extends Settings<Policy> {
  public boolean roundRobin;

  /** Whether the stand-by JVM also takes work that it would return sooner. */
  public boolean jvmRival;

  /** Whether a game that runs on the JVM only is refused. */
  public boolean devicesRequired;

  public long launchNanos = Duration.ofMillis(50).toNanos();

  /** By how much a launch may overrun before its device counts as hung. */
  public long deadlineNanos = Duration.ofSeconds(10).toNanos();

  public long memoryCap = Long.MAX_VALUE;

  /** The first pause after a failure; it doubles with each further one. */
  public long backOffNanos = Duration.ofSeconds(1).toNanos();

  /** The part of a device's time that may go to replaying its work. */
  public double spotCheckShare = 0.005;
}
