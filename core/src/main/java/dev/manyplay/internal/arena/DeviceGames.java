package dev.manyplay.internal.arena;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Job;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.RunningJob;
import dev.manyplay.internal.schedule.Scheduler;
import dev.manyplay.internal.schedule.Shard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The job of playing whole games on devices. A unit is a game, and a run is many at once. */
final class DeviceGames implements Job {
  private static final int PROBE_GAMES = 4;
  private static final int PROBE_STEPS = 200;

  /** A GPU ends this many games about as soon as one, so a test that stops early loses little. */
  private static final int FIRST_TESTED_GAMES = 16_384;

  /** Beyond this a run gains no speed, and only holds its games back from the journal. */
  private static final int MOST_GAMES_AT_ONCE = 1 << 17;

  private final MatchSetup setup;
  private final int first;
  private final OutcomeQueue queue;

  /** No game after one whose rules threw can count. */
  private final AtomicInteger lowestFailure = new AtomicInteger(Integer.MAX_VALUE);

  private DeviceGames(MatchSetup setup, int first, OutcomeQueue queue) {
    this.setup = setup;
    this.first = first;
    this.queue = queue;
  }

  /** Starts on the games from {@code first} to the last. */
  static GameSource start(
      MatchSetup setup, int first, OutcomeQueue queue, Scheduler scheduler, Meter meter) {
    RunningJob running = scheduler.start(new DeviceGames(setup, first, queue), meter);
    return new GameSource() {
      @Override
      public boolean hasEnded() {
        if (!running.isDone()) {
          return false;
        }
        running.await();
        return true;
      }

      @Override
      public void stop() {
        running.cancel();
      }
    };
  }

  @Override
  public long units() {
    return (long) setup.config.games - first;
  }

  @Override
  public Object profile() {
    MatchConfig config = setup.config;
    return List.of(setup.kernel.image(), config.challenger + " " + config.champion, config.horizon);
  }

  @Override
  public void prepare(Device device) {
    kernel(device);
  }

  @Override
  public long fit(Device device, long from, long wanted, long most) {
    DeviceFacts facts = device.facts();
    long games = Math.min(Math.max(wanted, facts.lanes()), MOST_GAMES_AT_ONCE);
    if (setup.config.test != null) {
      games = Math.min(games, Math.max(FIRST_TESTED_GAMES, (first + from) / 2));
    }
    long widest = Math.max(setup.recordWords, Math.max(setup.regionWords, setup.logWords));
    long bufferWords = Math.min(facts.maxBufferBytes() / Integer.BYTES, Integer.MAX_VALUE - 16);
    games = Math.min(games, bufferWords / widest);
    games = Math.max(1, Math.min(games, device.memoryBudget() / setup.bytesPerGame()));
    if (!facts.gpu() || most <= games) {
      return Math.min(games, most);
    }
    // A GPU's run takes about as long half full, so its runs are made equal.
    long runs = (most + games - 1) / games;
    return (most + runs - 1) / runs;
  }

  @Override
  public Shard run(Device device, long from, long count) {
    int firstGame = first + (int) from;
    List<Outcome> outcomes =
        firstGame > lowestFailure.get() ? List.of() : play(device, firstGame, (int) count);
    return new Played(device, new OutcomeQueue.Delivery(device.index(), firstGame, outcomes));
  }

  @Override
  public void revoke(int device) {
    queue.discredit(device);
  }

  private int kernel(Device device) {
    return device.kernel(setup.kernel.image(), this::selfTest);
  }

  private List<Outcome> play(Device device, int firstGame, int count) {
    GameBatch batch = new GameBatch(setup, device, kernel(device), firstGame, count);
    Outcome failure = null;
    while (batch.playing()) {
      device.checkWanted();
      int silent = batch.launch();
      if (silent != GameBatch.NO_LANE) {
        failure = new HostGameRunner(setup).play(firstGame + silent, device::checkWanted);
        if (failure.failure == null) {
          throw DeviceException.wrongAnswer(
              "game " + (firstGame + silent) + " stopped, but plays well on the JVM");
        }
        lowestFailure.accumulateAndGet(firstGame + silent, Math::min);
        batch.keepLanesBelow(silent);
      }
    }
    List<Outcome> outcomes = new ArrayList<>(batch.outcomes());
    if (failure != null) {
      outcomes.add(failure);
    }
    return outcomes;
  }

  private void selfTest(Device device, int kernel) {
    MatchSetup probe = setup.probe();
    GameBatch batch = new GameBatch(probe, device, kernel, 0, PROBE_GAMES);
    batch.launch(PROBE_STEPS);
    HostGameRunner runner = new HostGameRunner(probe);
    for (int game = 0; game < PROBE_GAMES; game++) {
      int[] expected = runner.recordAfter(game, PROBE_STEPS);
      int[] found = batch.record(game);
      if (expected != null && found != null) {
        expected[MatchKernel.RECEIPT] = found[MatchKernel.RECEIPT];
      }
      if (!Arrays.equals(expected, found)) {
        throw DeviceException.wrongAnswer(
            "game " + game + " of the self-test differs from the JVM's");
      }
    }
    batch.free();
  }

  private final class Played implements Shard {
    private final Device device;
    private final OutcomeQueue.Delivery delivery;

    Played(Device device, OutcomeQueue.Delivery delivery) {
      this.device = device;
      this.delivery = delivery;
    }

    @Override
    public void commit() {
      queue.put(delivery);
    }

    @Override
    public long sampleUnits() {
      return delivery.outcomes().isEmpty() ? 0 : 1;
    }

    @Override
    public void spotCheck() {
      int lane = Math.floorMod(device.nonce() * 0x9E37_79B9, delivery.outcomes().size());
      Outcome found = delivery.outcomes().get(lane);
      Outcome expected =
          new HostGameRunner(setup).play(delivery.firstGame() + lane, device::checkWanted);
      if (found.hash != expected.hash
          || found.simulations != expected.simulations
          || !Arrays.equals(found.moves, expected.moves)) {
        throw DeviceException.wrongAnswer(
            "game " + (delivery.firstGame() + lane) + " differs from its replay on the JVM");
      }
    }
  }
}
