package dev.manyplay.cli.diagnose;

import dev.manyplay.Batch;
import dev.manyplay.DeviceInfo;
import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.Results;
import dev.manyplay.Task;
import dev.manyplay.cli.diagnose.Measurements.Call;
import dev.manyplay.cli.diagnose.Measurements.Curve;
import dev.manyplay.cli.diagnose.Measurements.Point;
import dev.manyplay.cli.diagnose.Measurements.Threaded;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Varies batch size, devices and host threads, one at a time and with one seed. Runs once. */
public final class Experiments {
  private static final int GROWTH = 4;
  private static final int LEAST_CALLS = 3;
  private static final int MOST_CALLS = 10_000;

  /** Every curve goes at least this far, however slow its devices. */
  private static final int LEAST_LARGEST_BATCH = 64;

  /** Opens an engine on some of the devices. */
  @FunctionalInterface
  public interface Opener {
    Engine open(List<String> ids, int hostThreads);
  }

  private final Opener opener;
  private final List<DeviceInfo> devices;
  private final List<String> ids;
  private final int threads;
  private final long nanos;
  private final Set<List<String>> teams = new LinkedHashSet<>();
  private final List<Integer> threadCounts = new ArrayList<>();
  private final AtomicLong stepsDone = new AtomicLong();
  private final Set<Report.Failure> failures = new LinkedHashSet<>();
  private final Map<Long, Long> checksums = new HashMap<>();
  private boolean identical = true;

  /** Plans experiments that each repeat a call for about {@code time}. */
  public Experiments(Opener opener, List<DeviceInfo> devices, int threads, Duration time) {
    this.opener = opener;
    this.devices = devices;
    this.threads = threads;
    nanos = time.toNanos();
    ids = devices.stream().map(DeviceInfo::id).toList();
    teams.add(List.of("jvm"));
    ids.forEach(id -> teams.add(List.of(id)));
    teams.add(ids);
    for (int count = 1; count < threads; count *= 2) {
      threadCounts.add(count);
    }
    threadCounts.add(threads);
  }

  public int steps() {
    return teams.size() + threadCounts.size() + 1;
  }

  /** Any thread may call this. */
  public long stepsDone() {
    return stepsDone.get();
  }

  public Measurements run(Workload workload) {
    List<Curve> curves = teams.stream().map(team -> curve(team, workload)).toList();
    List<Threaded> threaded =
        threadCounts.stream().map(count -> threaded(count, workload)).toList();
    try (Engine engine = open(ids, threads, workload)) {
      double roundTrip = median(engine, Batch.of(workload.first()).omniscient(), false).seconds();
      Call call = median(engine, workload.batch(), true);
      Task<Results> traced = engine.submit(workload.batch());
      note(traced.join(), true);
      return new Measurements(
          workload,
          devices,
          curves,
          threaded,
          roundTrip,
          call,
          traced.timeline(),
          List.copyOf(failures),
          identical);
    }
  }

  private Curve curve(List<String> team, Workload workload) {
    List<Point> points = new ArrayList<>();
    try (Engine engine = open(team, threads, workload)) {
      // The JIT compiler needs some time with the path of a call and with the rules.
      median(engine, workload.batch().rolloutsEach(1), true);
      median(
          engine,
          workload.batch().rolloutsEach(Math.max(1, LEAST_LARGEST_BATCH / workload.positions())),
          true);
      Point last;
      long each = 1;
      do {
        double seconds = median(engine, workload.batch().rolloutsEach(each), true).seconds();
        last = new Point(each * workload.positions(), seconds);
        points.add(last);
        each *= GROWTH;
      } while (last.rollouts() < LEAST_LARGEST_BATCH || !longEnough(points));
    }
    stepsDone.incrementAndGet();
    return new Curve(team, points);
  }

  /** A curve ends once it has left the flat part, unless that would take very long. */
  private boolean longEnough(List<Point> points) {
    double allowed = nanos / 1e9;
    double last = points.get(points.size() - 1).seconds();
    // Two steep steps in a row, since noise can make one.
    boolean linear =
        points.size() > 2 && steep(points, points.size() - 1) && steep(points, points.size() - 2);
    return last > (linear ? allowed / GROWTH : allowed * GROWTH);
  }

  private static boolean steep(List<Point> points, int step) {
    return points.get(step).seconds() > GROWTH / 2.0 * points.get(step - 1).seconds();
  }

  private Threaded threaded(int count, Workload workload) {
    try (Engine engine = open(ids, count, workload)) {
      median(engine, workload.batch(), true);
      long start = System.nanoTime();
      List<CompletableFuture<Integer>> callers =
          IntStream.range(0, count)
              .mapToObj(
                  i ->
                      CompletableFuture.supplyAsync(
                          () -> repeat(engine, workload.batch(), 1, true).size(),
                          work -> new Thread(work, "manyplay-caller").start()))
              .toList();
      double calls = callers.stream().mapToInt(CompletableFuture::join).sum();
      stepsDone.incrementAndGet();
      return new Threaded(count, calls * workload.rollouts() * 1e9 / (System.nanoTime() - start));
    }
  }

  private Engine open(List<String> team, int hostThreads, Workload workload) {
    Engine engine = opener.open(team, hostThreads);
    try {
      failures.addAll(engine.prepare(workload.first()).join().failures());
      return engine;
    } catch (RuntimeException e) {
      engine.close();
      throw e;
    }
  }

  private Call median(Engine engine, Batch batch, boolean compare) {
    List<Call> calls = repeat(engine, batch, LEAST_CALLS, compare);
    calls.sort(Comparator.comparingDouble(Call::seconds));
    return calls.get(calls.size() / 2);
  }

  private List<Call> repeat(Engine engine, Batch batch, int leastCalls, boolean compare) {
    List<Call> calls = new ArrayList<>();
    long end = System.nanoTime() + nanos;
    Results results;
    do {
      long start = System.nanoTime();
      results = engine.rollouts(batch);
      calls.add(new Call((System.nanoTime() - start) / 1e9, results.report()));
      if (!results.report().failures().isEmpty()) {
        note(results, compare);
      }
    } while (calls.size() < leastCalls
        || (calls.size() < MOST_CALLS && System.nanoTime() - end < 0));
    note(results, compare);
    return calls;
  }

  private synchronized void note(Results results, boolean compare) {
    failures.addAll(results.report().failures());
    if (compare) {
      long checksum = results.checksum();
      identical &= checksums.computeIfAbsent(results.rolloutsEach(), each -> checksum) == checksum;
    }
  }
}
