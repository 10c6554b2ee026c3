package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.schedule.Claim.Purpose;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running jobs, and who does what next. Its lock guards all the scheduler's state. */
final class Board {
  private static final int MOST_PROFILES = 256;

  /** Positions differ in cost, so a job's first launch on a device is this much smaller. */
  private static final int FIRST_LAUNCH_CAUTION = 8;

  final List<Station> stations;
  final Policy policy;
  final List<Running> jobs = new ArrayList<>();
  volatile boolean closed;

  private final Balancer balancer;
  private final Map<Object, Standing[]> profiles = new LinkedHashMap<>(16, 0.75f, true);

  Board(List<Station> stations, Policy policy) {
    this.stations = stations;
    this.policy = policy;
    balancer = new Balancer(stations, policy.jvmRival() && !policy.roundRobin());
  }

  synchronized Standing[] standings(Object profile) {
    Standing[] standings = profiles.get(profile);
    if (standings == null) {
      standings = stations.stream().map(Station::newStanding).toArray(Standing[]::new);
      profiles.put(profile, standings);
      if (profiles.size() > MOST_PROFILES) {
        profiles.remove(profiles.keySet().iterator().next());
      }
    }
    return standings;
  }

  /** Starts a job, and wakes only the devices that have something to do for it. */
  synchronized Running post(Job job, Meter meter) {
    checkOpen();
    Running running = new Running(this, job, meter, standings(job.profile()));
    long now = System.nanoTime();
    if (running.ledger.units == 0) {
      running.finish(null);
      return running;
    }
    jobs.add(running);
    noteAbsent(meter, running.standings, now);
    balancer.considerJvm(running);
    List<Station> able = new ArrayList<>(stations.size());
    for (Station station : stations) {
      if (balancer.takesPart(station, running, now)) {
        able.add(station);
      }
    }
    boolean balanced = able.size() > 1 && !policy.roundRobin();
    if (able.size() > 1 && policy.roundRobin()) {
      running.ledger.deal(able);
    }
    for (Station station : able) {
      if (balanced && needsRehearsal(station, running, now)) {
        station.rehearsal = running;
        wake(station);
      } else if (!balanced || balancer.share(station, running, now) > 0) {
        wake(station);
        if (balanced && station.step != null) {
          wakeAll();
        }
      }
    }
    return running;
  }

  synchronized void post(Station station, Errand errand) {
    checkOpen();
    if (errand.epoch == station.epoch) {
      station.errands.add(errand);
      wake(station);
    } else {
      errand.finish(station.loss());
    }
  }

  /** Returns a device's next step, or null if it has none now. */
  synchronized @Nullable Step next(Station station) {
    if (closed) {
      // The bell stays open, so that the thread does not go to sleep.
      return null;
    }
    long now = System.nanoTime();
    station.bell.shut();
    station.dozing = false;
    station.step = null;
    Step step = station.errandWasLast || station.errands.isEmpty() ? nextClaim(station, now) : null;
    station.errandWasLast = step == null && !station.errands.isEmpty();
    if (station.errandWasLast) {
      Errand errand = station.errands.remove();
      errand.start = now;
      step = errand;
    }
    station.step = step;
    station.dozing = step == null && !watchesJobs(station, now);
    return step;
  }

  private boolean watchesJobs(Station station, long now) {
    for (Running running : jobs) {
      if (!station.standBy || balancer.takesPart(station, running, now)) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Claim nextClaim(Station station, long now) {
    for (int i = 0; i < jobs.size(); i++) {
      Running running = jobs.get(i);
      Claim claim = balancer.takesPart(station, running, now) ? claim(station, running, now) : null;
      if (running.ledger.open.units() > 0) {
        wakeDozing(running, now);
      }
      if (claim != null) {
        // Jobs take turns, so that a small one never waits for the whole of a large one.
        if (jobs.remove(running)) {
          jobs.add(running);
        }
        return claim;
      }
    }
    Running running = station.rehearsal;
    if (running == null || !balancer.takesPart(station, running, now)) {
      station.rehearsal = null;
      return null;
    } else if (!Balancer.prepared(station, running)) {
      return new Claim(Purpose.PREPARE, running, station, 0, 0, now);
    }
    station.rehearsal = null;
    long size = rehearsalSize(station, running, now);
    return new Claim(
        Purpose.REHEARSE, running, station, 0, fit(station, running, 0, size, size), now);
  }

  private @Nullable Claim claim(Station station, Running running, long now) {
    Ledger ledger = running.ledger;
    Ranges dealt = ledger.dealtTo(station.index);
    if (dealt == null && ledger.open.units() == 0 && policy.roundRobin()) {
      return null;
    } else if (!Balancer.prepared(station, running)) {
      return new Claim(Purpose.PREPARE, running, station, 0, 0, now);
    } else if (dealt == null && ledger.open.units() == 0) {
      return challenge(station, running, now);
    }
    Ranges source = dealt == null ? ledger.open : dealt;
    long share = dealt == null ? balancer.share(station, running, now) : dealt.units();
    if (share == 0) {
      if (!running.standings[station.index].speed.known() && station.rehearsal == null) {
        station.rehearsal = running;
      }
      return null;
    }
    Claim claim = cut(station, running, source.first(), Math.min(share, source.firstLength()), now);
    source.take(claim.count);
    return claim;
  }

  /** Races a device that would hold up the job's end. */
  private @Nullable Claim challenge(Station station, Running running, long now) {
    Claim laggard = balancer.laggard(station, running, now);
    if (laggard == null) {
      return null;
    }
    Claim claim = cut(station, running, laggard.from, laggard.count, now);
    claim.challenger = true;
    claim.rival = laggard;
    laggard.rival = claim;
    return claim;
  }

  private Claim cut(Station station, Running running, long from, long share, long now) {
    Speed speed = running.standings[station.index].speed;
    long launch =
        running.ledger.hasCommitted(station.index)
            ? speed.limit()
            : Math.max(speed.probe(), speed.limit() / FIRST_LAUNCH_CAUTION);
    long most = Math.min(share, station.shardCap(now));
    // Equal launches, rather than full ones and a remnant that leaves the device half empty.
    long launches = (most - 1) / launch + 1;
    long count = fit(station, running, from, (most - 1) / launches + 1, most);
    Claim claim = new Claim(Purpose.WORK, running, station, from, count, now);
    claim.withdrawn = running.isDone();
    running.ledger.claims.add(claim);
    running.meter.begin(now);
    if (running.equals(station.rehearsal)) {
      station.rehearsal = null;
    }
    return claim;
  }

  private long fit(Station station, Running running, long from, long wanted, long most) {
    try {
      return Math.max(1, Math.min(most, running.job.fit(station.device, from, wanted, most)));
    } catch (RuntimeException e) {
      abort(running, e);
      return 1;
    }
  }

  private static boolean needsRehearsal(Station station, Running running, long now) {
    Speed speed = running.standings[station.index].speed;
    return !Balancer.prepared(station, running)
        || speed.needsMeasuring(rehearsalSize(station, running, now), now);
  }

  private static long rehearsalSize(Station station, Running running, long now) {
    long limit = running.standings[station.index].speed.limit();
    return Math.min(running.ledger.units, Math.min(limit, station.shardCap(now)));
  }

  synchronized void prepared(Station station, Standing standing) {
    standing.preparedIn = station.epoch;
    standing.refusal = null;
  }

  /** Notes a run's time, and returns whether its results are to be committed. */
  synchronized boolean ran(Claim claim, long nanos, long now) {
    claim.standing().speed.record(claim.count, nanos, now);
    boolean wanted = claim.purpose == Purpose.WORK && !claim.withdrawn;
    if (wanted) {
      claim.running.ledger.win(claim);
    }
    return wanted;
  }

  synchronized void committed(Claim claim) {
    Running running = claim.running;
    claim.station.step = null;
    running.ledger.commit(claim);
    running.meter.jobProgress(running.ledger.progress());
    balancer.considerJvm(running);
    finishIfSettled(running);
  }

  synchronized void unitFailed(Claim claim, UnitFailure failure) {
    if (claim.purpose == Purpose.WORK && !claim.withdrawn) {
      claim.running.ledger.fail(claim, failure);
      finishIfSettled(claim.running);
    }
  }

  void finishIfSettled(Running running) {
    if (running.ledger.settled() && jobs.remove(running)) {
      running.finish(running.ledger.failure());
    }
  }

  synchronized void abort(Running running, Throwable why) {
    if (jobs.remove(running)) {
      running.ledger.claims.forEach(claim -> claim.withdrawn = true);
      running.finish(why);
    }
  }

  /** Tells a meter of each chosen device that an earlier failure keeps out. */
  synchronized void noteAbsent(Meter meter, Standing @Nullable [] standings, long now) {
    for (Station station : stations) {
      Report.Failure failure =
          standings == null ? station.absence(now) : station.absence(standings[station.index], now);
      if (failure != null) {
        meter.failed(failure);
      }
    }
  }

  synchronized void abortAll(Supplier<Throwable> why) {
    while (!jobs.isEmpty()) {
      abort(jobs.get(0), why.get());
    }
  }

  synchronized void close() {
    closed = true;
    abortAll(Board::closing);
    for (Station station : stations) {
      station.errands.forEach(errand -> errand.finish(closing()));
      station.errands.clear();
      if (station.step instanceof Errand errand) {
        errand.finish(closing());
      }
      station.bell.open();
    }
  }

  void checkOpen() {
    if (closed) {
      throw new IllegalStateException("the engine is closed");
    }
  }

  /** Has every device that takes part in a job look at it again. */
  synchronized void wakeAll() {
    long now = System.nanoTime();
    for (Station station : stations) {
      if (watchesJobs(station, now)) {
        wake(station);
      }
    }
  }

  private void wakeDozing(Running running, long now) {
    for (Station station : stations) {
      if ((station.dozing || station.thread == null) && balancer.takesPart(station, running, now)) {
        wake(station);
      }
    }
  }

  private void wake(Station station) {
    if (station.thread == null && !closed) {
      station.thread = Threads.daemon(station.facts.id(), new Owner(this, station));
      station.thread.start();
    }
    station.dozing = false;
    station.bell.open();
  }

  private static CancellationException closing() {
    return new CancellationException("the engine was closed");
  }
}
