package dev.manyplay.cli.train;

import dev.manyplay.DeviceInfo;
import dev.manyplay.Engine;
import dev.manyplay.Task;
import dev.manyplay.cli.io.AtomicFile;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Training;
import dev.manyplay.learn.TrainingResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs one training, and tells of its rounds from the calling thread, so that neither a slow
 * terminal nor the page holds up the devices.
 */
public final class TrainingWatcher {
  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long PAGE_NANOS = TimeUnit.SECONDS.toNanos(3);
  private static final double LONG_SECONDS = 30 * 60;
  private static final int BAR_STEPS = 1000;

  private final Console console;
  private final PrintWriter out;
  private final String game;
  private final Training training;
  private final Path page;
  private final Queue<Round> arrived = new ConcurrentLinkedQueue<>();
  private final List<Round> rounds = new ArrayList<>();
  private final Forecast forecast = new Forecast();
  private final long start = System.nanoTime();
  private long pageDue = start;
  private int roundsOnPage;

  /**
   * @param out where the rounds' lines go
   */
  public TrainingWatcher(
      Console console, PrintWriter out, String game, Training training, Path page) {
    this.console = console;
    this.out = out;
    this.game = game;
    this.training = training;
    this.page = page;
  }

  /**
   * Waits for the training's end.
   *
   * @param timed whether its time is given, and so needs no estimate
   */
  public TrainingResult run(Engine engine, boolean timed) {
    if (engine.devices().stream().noneMatch(DeviceInfo::gpu)) {
      suggestLaptop("without a GPU, one round of these sizes can take many minutes");
    }
    Task<TrainingResult> task = engine.train(training.onRound(arrived::add));
    Thread hook = new Thread(this::sayHowToResume, "manyplay-interrupted");
    Runtime.getRuntime().addShutdownHook(hook);
    try (Progress bar =
        new Progress(console, "train", BAR_STEPS, () -> (long) (task.progress() * BAR_STEPS))) {
      for (boolean over = false; !over; ) {
        LockSupport.parkNanos(POLL_NANOS);
        if (Thread.currentThread().isInterrupted()) {
          task.cancel(true);
        }
        over = task.isDone();
        if (!arrived.isEmpty()) {
          bar.clear();
        }
        catchUp(over);
        if (!timed) {
          forecast
              .update((System.nanoTime() - start) / 1e9, task.progress(), wasResumed())
              .ifPresent(seconds -> announce(seconds, bar));
        }
      }
      return task.join();
    } finally {
      try {
        Runtime.getRuntime().removeShutdownHook(hook);
      } catch (IllegalStateException shuttingDown) {
        // The hook is running.
      }
    }
  }

  /** The folder needs no care here, since it resumes from wherever the process ends. */
  private synchronized void sayHowToResume() {
    catchUp(true);
    console.err().println();
    console.note("stopped; the same command goes on from the last round that the folder holds");
  }

  private synchronized void catchUp(boolean last) {
    for (Round round = arrived.poll(); round != null; round = arrived.poll()) {
      if (rounds.isEmpty()) {
        out.println(RoundTable.HEADER);
      }
      rounds.add(round);
      out.println(RoundTable.line(round) + (round.resumed() ? "  (from the folder)" : ""));
      out.flush();
    }
    if (rounds.size() > roundsOnPage && (last || System.nanoTime() - pageDue >= 0)) {
      roundsOnPage = rounds.size();
      pageDue = System.nanoTime() + PAGE_NANOS;
      try {
        AtomicFile.write(page, TrainingPage.render(game, training.toString(), rounds));
      } catch (IOException | IllegalArgumentException e) {
        // Hours of training are worth more than their page.
        console.err().println("warning: the page is out of date: " + e.getMessage());
      }
    }
  }

  private void announce(double secondsLeft, Progress bar) {
    bar.clear();
    console.note("expect about " + Forecast.roughly(secondsLeft) + " more on these devices");
    if (secondsLeft > LONG_SECONDS) {
      suggestLaptop("that is long");
    }
  }

  private void suggestLaptop(String reason) {
    if (training.games() > 4 * training.laptop().games()) {
      console.note(reason + "; for a quicker run, stop this one and give --preset laptop");
    }
  }

  private synchronized boolean wasResumed() {
    return !rounds.isEmpty() && rounds.get(0).resumed();
  }
}
