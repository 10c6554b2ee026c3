package dev.manyplay.cli.io;

import dev.manyplay.Task;
import java.time.Duration;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** A bar on standard error that appears once a run in a terminal has lasted a second. */
public final class Progress implements AutoCloseable {
  public static final long UNKNOWN = -1;

  private static final int WIDTH = 79;
  private static final int DELAY_MILLIS = 1000;
  private static final int FRAME_MILLIS = 200;

  private final Console console;
  private final Supplier<String> note;
  private final Thread painter;
  private boolean closed;

  /**
   * Starts watching a run.
   *
   * @param total the amount of work, or {@link #UNKNOWN}
   * @param done the amount done so far; another thread calls it
   */
  public Progress(Console console, String task, long total, LongSupplier done) {
    this(console, task, total, done, () -> "");
  }

  /** Also shows a short {@code note} after the bar; another thread calls it. */
  public Progress(
      Console console, String task, long total, LongSupplier done, Supplier<String> note) {
    this.console = console;
    this.note = note;
    painter = new Thread(() -> paint(task, total, done), "manyplay-progress");
    painter.setDaemon(true);
    if (console.terminal()) {
      painter.start();
    }
  }

  /** Waits for a task of {@code total} units under a bar. */
  public static <T> T await(Console console, String name, long total, Task<T> task) {
    try (Progress ignored =
        new Progress(console, name, total, () -> (long) (task.progress() * (double) total))) {
      return task.join();
    }
  }

  private void paint(String task, long total, LongSupplier done) {
    try {
      Thread.sleep(DELAY_MILLIS);
      ProgressBarBuilder builder =
          new ProgressBarBuilder()
              .setTaskName(task)
              .setInitialMax(total)
              .setStyle(ProgressBarStyle.ASCII)
              .setUpdateIntervalMillis(FRAME_MILLIS)
              .startsFrom(done.getAsLong(), Duration.ZERO)
              .continuousUpdate()
              .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH));
      if (total >= 1_000_000_000) {
        builder.setUnit("M", 1_000_000);
      }
      try (ProgressBar bar = builder.build()) {
        while (true) {
          bar.stepTo(done.getAsLong()).setExtraMessage(note.get());
          Thread.sleep(FRAME_MILLIS);
        }
      }
    } catch (InterruptedException finished) {
      Thread.currentThread().interrupt();
    }
  }

  private synchronized void draw(String line) {
    if (!closed) {
      console.err().print("\r" + line + "\r");
      console.err().flush();
    }
  }

  /** Wipes the bar, so that other output can take its line until the next frame. */
  public void clear() {
    if (painter.isAlive()) {
      draw(" ".repeat(WIDTH));
    }
  }

  @Override
  public synchronized void close() {
    clear();
    closed = true;
    painter.interrupt();
  }
}
