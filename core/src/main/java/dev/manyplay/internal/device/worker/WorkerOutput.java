package dev.manyplay.internal.device.worker;

import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/** Keeps the start of a worker's output, and the part that explains its end. Thread-safe. */
final class WorkerOutput {
  private static final int START_KEPT = 1 << 20;
  private static final int END_KEPT = 1200;
  private static final String CRASH = "A fatal error has been detected";

  private final StringBuilder start = new StringBuilder();
  private final StringBuilder end = new StringBuilder();
  private boolean crashed;
  private int marks;

  synchronized void add(byte[] bytes, int count) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < count; i++) {
      if (bytes[i] == WorkerMain.MARK) {
        marks++;
        notifyAll();
      } else if (bytes[i] != WorkerMain.RING) {
        text.append(bytes[i] < 0 ? '?' : (char) bytes[i]);
      }
    }
    if (start.length() < START_KEPT) {
      start.append(text);
    }
    if (!crashed || end.length() < END_KEPT) {
      end.append(text);
      // The JVM's crash report is long, and names the signal and the library first.
      int crash = end.indexOf(CRASH);
      crashed = crash >= 0;
      end.delete(0, crashed ? crash : Math.max(0, end.length() - END_KEPT));
    }
  }

  /** Waits a little for the marks that follow the output of that many jobs. */
  synchronized String transcript(int jobs) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(2);
    try {
      while (marks < jobs && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return start.toString();
  }

  /** Returns one line. */
  synchronized String summary() {
    String text = end.toString();
    if (crashed) {
      text =
          text.lines()
              .filter(line -> line.matches("# +(SIG|EXCEPTION_|Internal|[CJjVv] ).*"))
              .map(line -> line.substring(1).replaceAll(" at pc=.*", " in"))
              .distinct()
              .collect(Collectors.joining(" "));
    }
    return text.replaceAll(".*for signal chaining was deprecated.*", "")
        .replaceAll("\\s+", " ")
        .strip();
  }
}
