package dev.manyplay.internal.arena;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.engine.RuleExceptions;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.network.DeviceNetwork;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Job;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.RunningJob;
import dev.manyplay.internal.schedule.Scheduler;
import dev.manyplay.internal.schedule.SelfTest;
import dev.manyplay.internal.schedule.Shard;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The job of playing whole games on devices. A unit is a game, and a run is many at once. */
final class DeviceGames implements Job {
  private static final int PROBE_GAMES = 4;
  private static final int PROBE_STEPS = 200;
  private static final int PROBE_NONCE = 0x5EED_0001;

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
    return setup.profile();
  }

  @Override
  public List<String> problems() {
    return setup.kernel.image().problems();
  }

  @Override
  public void prepare(Device device) {
    kernel(device);
    if (setup.hasNetworks()) {
      DeviceNetwork.prepare(device);
    }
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
    if (firstGame > lowestFailure.get()) {
      return () -> queue.put(new OutcomeQueue.Delivery(device.index(), firstGame, List.of()));
    }
    return new GameShard(device, firstGame, (int) count);
  }

  @Override
  public void revoke(int device) {
    queue.discredit(device);
  }

  private int kernel(Device device) {
    return device.kernel(setup.kernel.image(), () -> selfTest(device.facts()));
  }

  private SelfTest selfTest(DeviceFacts device) {
    MatchSetup probe = setup.probeOfKernel();
    HostBuffers buffers = new HostBuffers(probe, PROBE_GAMES);
    buffers.input[LaunchProof.NONCE] = PROBE_NONCE;
    buffers.input[MatchKernel.STEPS] = Math.min(PROBE_STEPS, device.mostPerLane());
    if (probe.hasNetworks()) {
      // A launch ends at a network's leaf, so each game begins the test at another.
      for (int lane = 0; lane < PROBE_GAMES; lane++) {
        for (int launch = 0; launch < 2 * lane; launch++) {
          int one = lane;
          RuleExceptions.thrownBy(() -> buffers.launch(probe.kernel::runOnHost, one));
        }
        buffers.records[lane * probe.recordWords + MatchKernel.RECEIPT] = 0;
      }
    }
    int width = probe.recordWords;
    // Only the records of games that did not throw are results; the regions are working memory,
    // but for a network's tree, which is all that its lane has done.
    Consumer<Object[]> keepResults =
        results -> {
          int[] records = (int[]) results[1];
          for (int at = 0; at < records.length; at += width) {
            if (records[at + MatchKernel.RECEIPT] == 0) {
              Arrays.fill(records, at, at + width, 0);
            }
          }
          if (!probe.hasNetworks()) {
            Arrays.fill((int[]) results[2], 0);
          }
        };
    return new SelfTest("match", PROBE_GAMES, PROBE_GAMES, List.of(buffers.all), keepResults);
  }

  private final class GameShard implements Shard {
    private final Device device;
    private final int firstGame;
    private final GameBatch batch;
    private final List<Outcome> outcomes = new ArrayList<>();
    private @Nullable Outcome failure;

    GameShard(Device device, int firstGame, int count) {
      this.device = device;
      this.firstGame = firstGame;
      batch = new GameBatch(setup, device, firstGame, count);
    }

    @Override
    public boolean advance() {

      int silent = batch.launch(kernel(device));
      if (silent != GameBatch.NO_LANE) {
        failure = replay(silent);
        if (failure.failure == null) {
          throw DeviceException.wrongAnswer(
              "game " + (firstGame + silent) + " stopped, but plays well on the JVM");
        }
        lowestFailure.accumulateAndGet(firstGame + silent, Math::min);
        batch.keepLanesBelow(silent);
      }
      if (batch.playing()) {
        return true;
      }
      outcomes.addAll(batch.outcomes());
      if (failure != null) {
        outcomes.add(failure);
      }
      return false;
    }

    @Override
    public void commit() {
      queue.put(new OutcomeQueue.Delivery(device.index(), firstGame, outcomes));
    }

    @Override
    public long sampleUnits() {
      return outcomes.isEmpty() ? 0 : 1;
    }

    @Override
    public void spotCheck() {
      int lane = Math.floorMod(RandomStream.mix(device.nonce()), outcomes.size());
      Outcome found = outcomes.get(lane);
      Outcome expected = replay(lane);
      if (found.hash != expected.hash
          || found.simulations != expected.simulations
          || !Arrays.equals(found.moves, expected.moves)) {
        throw DeviceException.wrongAnswer(
            "game " + (firstGame + lane) + " differs from its replay on the JVM");
      }
    }

    private Outcome replay(int lane) {
      return new HostGameRunner(setup).play(firstGame + lane, device::checkWanted);
    }
  }
}
