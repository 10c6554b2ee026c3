package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.Threads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs jobs and pinned work on a set of devices, and survives their failures. Thread-safe. */
public final class Scheduler implements AutoCloseable {
  private static final long LONGEST_WATCH_NANOS = 250_000_000;

  private final Board board;
  private final List<Station> stations;
  private final List<DeviceFacts> facts;
  private final int chosenCount;
  private final Latch stopWatching = new Latch();
  private final Thread watchdog = Threads.daemon("watchdog", this::watch);

  /**
   * Starts to open the chosen devices.
   *
   * @param jvm stands by for when they all fail, unless it is one of them
   */
  public Scheduler(List<Adapter> chosen, Adapter jvm, Policy policy) {
    List<Station> all = new ArrayList<>();
    chosen.forEach(adapter -> all.add(new Station(all.size(), adapter, false, policy)));
    if (all.stream().noneMatch(station -> station.jvm)) {
      all.add(new Station(all.size(), jvm, true, policy));
    }
    stations = List.copyOf(all);
    facts = stations.stream().map(station -> station.facts).toList();
    chosenCount = chosen.size();
    board = new Board(stations, policy);
    for (Station station : stations.subList(0, chosenCount)) {
      board.post(station, new Errand(OpenDevice::open, 0, newMeter(), -1, null));
    }
    if (stations.size() > 1) {
      watchdog.start();
    }
  }

  /** Returns the chosen devices. */
  public List<DeviceFacts> devices() {
    return facts.subList(0, chosenCount);
  }

  public Meter newMeter() {
    return new Meter(facts, chosenCount);
  }

  public void checkOpen() {
    board.checkOpen();
  }

  public Running start(Job job, Meter meter) {
    return board.post(job, meter);
  }

  /** Runs a job to its end; see {@link Running#await()}. */
  public void run(Job job, Meter meter) {
    start(job, meter).await();
  }

  /** Prepares every chosen device for a job and waits for all. Failures go to the meter. */
  public void prepare(Job job, Meter meter) {
    List<Errand> errands = new ArrayList<>();
    synchronized (board) {
      long now = System.nanoTime();
      Standing[] standings = board.standings(job.profile());
      board.noteAbsent(meter, standings, now);
      for (Station station : stations.subList(0, chosenCount)) {
        Standing standing = standings[station.index];
        if (station.absence(standing, now) == null) {
          Errand errand = new Errand(job::prepare, station.epoch, meter, -1, standing);
          board.post(station, errand);
          errands.add(errand);
        }
      }
    }
    for (Errand errand : errands) {
      try {
        errand.await();
      } catch (DeviceException recorded) {
        // It is in the meter, and the other devices or the JVM will do the work.
      }
    }
  }

  /** Pins the largest working device that is acceptable, GPUs first, or else the JVM. */
  public Pin pin(Predicate<DeviceFacts> acceptable) {
    synchronized (board) {
      Station largest =
          working(acceptable)
              .max(
                  Comparator.comparing((Station one) -> one.facts.gpu())
                      .thenComparingInt(one -> one.facts.lanes()))
              .or(() -> stations.stream().filter(one -> one.jvm).findFirst())
              .orElseThrow();
      return new Pinned(board, largest, newMeter());
    }
  }

  /** Pins every chosen device that is working and acceptable, or else the JVM. */
  public List<Pin> pinAll(Predicate<DeviceFacts> acceptable) {
    synchronized (board) {
      List<Pin> pins =
          working(acceptable).<Pin>map(one -> new Pinned(board, one, newMeter())).toList();
      return pins.isEmpty() ? List.of(pin(acceptable)) : pins;
    }
  }

  /** Cancels all work and ends every thread, but for one whose launch never ends. */
  @Override
  public void close() {
    board.close();
    long due = System.nanoTime() + board.policy.launchNanos() + board.policy.deadlineNanos();
    for (Station station : stations) {
      if (station.thread != null) {
        // A hung call has been interrupted, which frees some; the rest are not waited for.
        BooleanSupplier stuck = () -> station.hung || (station.jvm && System.nanoTime() - due > 0);
        Threads.join(station.thread, stuck);
        long limit = System.nanoTime() + LONGEST_WATCH_NANOS;
        Threads.join(station.thread, () -> stuck.getAsBoolean() && System.nanoTime() - limit > 0);
      }
    }
    stopWatching.open();
    Threads.join(watchdog, () -> false);
  }

  private Stream<Station> working(Predicate<DeviceFacts> acceptable) {
    board.checkOpen();
    long now = System.nanoTime();
    return stations.stream()
        .filter(one -> !one.standBy && one.absence(now) == null && acceptable.test(one.facts));
  }

  private void watch() {
    long period = Math.min(LONGEST_WATCH_NANOS, board.policy.deadlineNanos() / 4);
    while (!stopWatching.await(0, period)) {
      Thread.interrupted();
      Failover.checkDeadlines(board);
      board.wakeAll();
    }
  }
}
