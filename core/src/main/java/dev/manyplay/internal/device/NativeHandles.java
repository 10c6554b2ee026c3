package dev.manyplay.internal.device;

import java.util.concurrent.atomic.AtomicLong;

/** Counts this process's OpenCL objects and worker processes, so that leaks show. Thread-safe. */
public final class NativeHandles {
  private static final AtomicLong LIVE = new AtomicLong();

  private NativeHandles() {}

  public static long live() {
    return LIVE.get();
  }

  public static void acquired() {
    LIVE.incrementAndGet();
  }

  public static void released() {
    LIVE.decrementAndGet();
  }
}
