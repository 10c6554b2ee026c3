package dev.manyplay.internal.gtp;

import java.time.Duration;
import java.util.List;

/** How to start another program's engine, and how long to wait for each of its answers. */
public record GtpConfig(List<String> command, Duration timeLimit) {
  /** Returns the name that messages and journals use. */
  @Override
  public String toString() {
    return "gtp:" + String.join(" ", command).replaceAll("\\R", " ");
  }
}
