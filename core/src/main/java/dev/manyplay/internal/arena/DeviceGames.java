package dev.manyplay.internal.arena;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Job;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.Running;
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

  private final Fixture fixture;
  private final int first;
  private final Inbox inbox;

  /** No game after one whose rules threw can count. */
  private final AtomicInteger lowestFailure = new AtomicInteger(Integer.MAX_VALUE);

  private DeviceGames(Fixture fixture, int first, Inbox inbox) {
    this.fixture = fixture;
    this.first = first;
    this.inbox = inbox;
  }

  /** Starts on the games from {@code first} to the last. */
  static Source start(Fixture fixture, int first, Inbox inbox, Scheduler scheduler, Meter meter) {
    Running running = scheduler.start(new DeviceGames(fixture, first, inbox), meter);
    return new Source() {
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
    return (long) fixture.terms.games - first;
  }

  @Override
  public Object profile() {
    Terms terms = fixture.terms;
    return List.of(fixture.kernel.image(), terms.challenger + " " + terms.champion, terms.horizon);
  }

  @Override
  public void prepare(Device device) {
    kernel(device);
  }

  @Override
  public long fit(Device device, long from, long wanted, long most) {
    DeviceFacts facts = device.facts();
    long games = Math.min(Math.max(wanted, facts.lanes()), MOST_GAMES_AT_ONCE);
    if (fixture.terms.test != null) {
      games = Math.min(games, Math.max(FIRST_TESTED_GAMES, (first + from) / 2));
    }
    long widest = Math.max(fixture.recordWords, Math.max(fixture.regionWords, fixture.logWords));
    long bufferWords = Math.min(facts.maxBufferBytes() / Integer.BYTES, Integer.MAX_VALUE - 16);
    games = Math.min(games, bufferWords / widest);
    games = Math.max(1, Math.min(games, device.memoryBudget() / fixture.bytesPerGame()));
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
    return new Played(device, new Inbox.Parcel(device.index(), firstGame, outcomes));
  }

  @Override
  public void revoke(int device) {
    inbox.discredit(device);
  }

  private int kernel(Device device) {
    return device.kernel(fixture.kernel.image(), this::selfTest);
  }

  private List<Outcome> play(Device device, int firstGame, int count) {
    Hall hall = new Hall(fixture, device, kernel(device), firstGame, count);
    Outcome failure = null;
    while (hall.playing()) {
      device.checkWanted();
      int silent = hall.launch();
      if (silent != Hall.NO_LANE) {
        failure = new Table(fixture).play(firstGame + silent, device::checkWanted);
        if (failure.failure == null) {
          throw DeviceException.wrongAnswer(
              "game " + (firstGame + silent) + " stopped, but plays well on the JVM");
        }
        lowestFailure.accumulateAndGet(firstGame + silent, Math::min);
        hall.keepLanesBelow(silent);
      }
    }
    List<Outcome> outcomes = new ArrayList<>(hall.outcomes());
    if (failure != null) {
      outcomes.add(failure);
    }
    return outcomes;
  }

  private void selfTest(Device device, int kernel) {
    Fixture probe = fixture.probe();
    Hall hall = new Hall(probe, device, kernel, 0, PROBE_GAMES);
    hall.launch(PROBE_STEPS);
    Table table = new Table(probe);
    for (int game = 0; game < PROBE_GAMES; game++) {
      int[] expected = table.recordAfter(game, PROBE_STEPS);
      int[] found = hall.record(game);
      if (expected != null && found != null) {
        expected[MatchKernel.RECEIPT] = found[MatchKernel.RECEIPT];
      }
      if (!Arrays.equals(expected, found)) {
        throw DeviceException.wrongAnswer(
            "game " + game + " of the self-test differs from the JVM's");
      }
    }
    hall.free();
  }

  private final class Played implements Shard {
    private final Device device;
    private final Inbox.Parcel parcel;

    Played(Device device, Inbox.Parcel parcel) {
      this.device = device;
      this.parcel = parcel;
    }

    @Override
    public void commit() {
      inbox.put(parcel);
    }

    @Override
    public long sampleUnits() {
      return parcel.outcomes().isEmpty() ? 0 : 1;
    }

    @Override
    public void spotCheck() {
      int lane = Math.floorMod(device.nonce() * 0x9E37_79B9, parcel.outcomes().size());
      Outcome found = parcel.outcomes().get(lane);
      Outcome expected = new Table(fixture).play(parcel.firstGame() + lane, device::checkWanted);
      if (found.hash != expected.hash
          || found.simulations != expected.simulations
          || !Arrays.equals(found.moves, expected.moves)) {
        throw DeviceException.wrongAnswer(
            "game " + (parcel.firstGame() + lane) + " differs from its replay on the JVM");
      }
    }
  }
}
