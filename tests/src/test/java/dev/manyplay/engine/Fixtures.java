package dev.manyplay.engine;

import static org.awaitility.Awaitility.await;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.RandomMoves;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;

/** What the engine's tests have in common. */
final class Fixtures {
  /** The longs in a tally of a game for two. */
  static final int TALLY = 8;

  private Fixtures() {}

  /** Returns Connect Four positions at every stage, some of them over. */
  static List<Game> positions(int count) {
    Random random = new Random(count);
    List<Game> positions = new ArrayList<>();
    while (positions.size() < count) {
      int plies = positions.isEmpty() ? 0 : random.nextInt(24);
      positions.add(RandomMoves.after(new ConnectFour(), plies, random));
    }
    return positions;
  }

  static Batch batch(int positions, long rolloutsEach) {
    return Batch.of(positions(positions)).rolloutsEach(rolloutsEach).seed(positions + rolloutsEach);
  }

  static Results onJvm(Batch batch) {
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      return engine.rollouts(batch);
    }
  }

  /** Runs the self-tests, and makes the device's next call number 0. */
  static void prepare(Engine engine, FakeDevice... devices) {
    engine.prepare(new ConnectFour()).join();
    for (FakeDevice device : devices) {
      device.executes.set(0);
    }
  }

  static long work(Results results, String device) {
    return results.report().devices().stream()
        .filter(share -> share.id().equals(device))
        .mapToLong(Report.Share::work)
        .sum();
  }

  static long work(Results results) {
    return results.report().devices().stream().mapToLong(Report.Share::work).sum();
  }

  /** Returns each failure as its device and kind. */
  static List<String> failures(Report report) {
    return report.failures().stream()
        .map(one -> one.device() + " " + one.kind())
        .distinct()
        .toList();
  }

  static void until(Callable<Boolean> condition) {
    await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofSeconds(60))
        .until(condition);
  }

  static List<Thread> libraryThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("manyplay-"))
        .toList();
  }
}
