package dev.manyplay.internal.schedule;

import dev.manyplay.Report;
import dev.manyplay.internal.device.DeviceFacts;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Gathers the report of one call, over any number of jobs and resident steps. Thread-safe. */
public final class Meter {
  private static final int MOST_FAILURES = 64;
  private static final int MOST_SPANS = 4096;
  private static final double NANOS = 1e9;
  private static final String JVM_ONLY = "jvm-only";

  private static final class DeviceTotals {
    String compiler = "";
    final Set<String> variants = new TreeSet<>();
    long units;
    long launches;
    long spotChecks;
    long busyNanos;
    long kernelNanos;
    long transferNanos;

    String builtBy() {
      return variants.isEmpty()
          ? compiler
          : (compiler.isEmpty() ? "manyplay" : compiler) + "+" + String.join("+", variants);
    }
  }

  private final List<DeviceFacts> devices;
  private final int chosen;
  private final DeviceTotals[] totals;
  private final List<Report.Failure> failures = new ArrayList<>();
  private final ExecutorShares executors = new ExecutorShares();
  private @Nullable List<Report.Span> spans;
  private boolean started;
  private boolean paused;
  private long start;
  private long end;
  private long hostEnd;
  private volatile double progress;

  Meter(List<DeviceFacts> devices, int chosen) {
    this.devices = devices;
    this.chosen = chosen;
    totals = new DeviceTotals[devices.size()];
    for (int i = 0; i < totals.length; i++) {
      totals[i] = new DeviceTotals();
    }
  }

  /** Returns the part done of the latest job. */
  public double progress() {
    return progress;
  }

  /** Starts to keep a span for each of the first few thousand runs. */
  public synchronized void keepSpans() {
    spans = new ArrayList<>();
  }

  public synchronized List<Report.Span> spans() {
    return spans == null ? List.of() : List.copyOf(spans);
  }

  /** Leaves the time until the next launch out of the report. */
  public synchronized void pause() {
    paused = true;
  }

  public synchronized Report report() {
    long nanos = end - start;
    List<Report.Share> shares = new ArrayList<>(totals.length);
    for (int i = 0; i < totals.length; i++) {
      DeviceTotals total = totals[i];
      if ((i < chosen && executors.isEmpty()) || total.launches > 0) {
        DeviceFacts facts = devices.get(i);
        shares.add(
            new Report.Share(
                facts.id(),
                facts.name(),
                facts.backend(),
                total.builtBy(),
                total.units,
                total.launches,
                total.spotChecks,
                total.kernelNanos / NANOS,
                total.transferNanos / NANOS,
                Math.max(0, total.busyNanos - total.kernelNanos - total.transferNanos) / NANOS,
                Math.max(0, nanos - total.busyNanos) / NANOS));
      }
    }
    executors.addTo(shares, nanos / NANOS);
    return new Report(nanos / NANOS, shares, failures);
  }

  /** Credits the JVM with work that host threads did outside any job. Overlaps count once. */
  public synchronized void ranOnHost(long units, long from, long to) {
    begin(from);
    long newFrom = from - hostEnd > 0 ? from : hostEnd;
    hostEnd = to - newFrom > 0 ? to : newFrom;
    DeviceUsage usage = new DeviceUsage();
    usage.compiler = "jvm";
    usage.launches = 1;
    usage.kernelNanos = hostEnd - newFrom;
    int jvm = devices.stream().map(DeviceFacts::backend).toList().lastIndexOf("jvm");
    ran(jvm, units, newFrom, hostEnd, usage);
  }

  /** Makes the report's time include this moment, for work that gives devices no job. */
  public synchronized void touch() {
    long now = System.nanoTime();
    begin(now);
    end = now;
  }

  /** Adds the report of a task on a cluster, with the executor before each device's id. */
  public synchronized void ranOn(String executor, Report task, long workPerUnit) {
    touch();
    task.devices().forEach(one -> executors.add(executor + "/" + one.id(), one, workPerUnit));
    for (Report.Failure one : task.failures()) {
      failed(new Report.Failure(executor + "/" + one.device(), one.kind(), one.message()));
    }
  }

  /** Takes back the work of all executors, because it will be done again. */
  public synchronized void revokeExecutors() {
    executors.revoke();
  }

  public void jobProgress(double part) {
    progress = part;
  }

  synchronized void begin(long now) {
    if (!started) {
      started = true;
      start = now;
      end = now;
      hostEnd = now;
    } else if (paused) {
      start += now - end;
      end = now;
    }
    paused = false;
  }

  /** Records a run that went from {@code from} to {@code to}, after {@link #begin}. */
  synchronized void ran(int device, long units, long from, long to, DeviceUsage usage) {
    DeviceTotals total = totals[device];
    total.units += units;
    total.launches += usage.launches;
    total.spotChecks += usage.spotChecks;

    total.kernelNanos += usage.kernelNanos;
    total.transferNanos += usage.transferNanos;
    built(device, usage);
    busy(device, from, to);
    if (spans != null && spans.size() < MOST_SPANS) {
      spans.add(
          new Report.Span(
              devices.get(device).id(),
              (from - start) / NANOS,
              (to - from) / NANOS,
              usage.kernelNanos / NANOS,
              usage.transferNanos / NANOS));
    }
  }

  synchronized void busy(int device, long from, long to) {
    totals[device].busyNanos += to - from;
    end = to - end > 0 ? to : end;
  }

  synchronized void built(int device, DeviceUsage usage) {
    if (!usage.compiler.isEmpty()) {
      totals[device].compiler = usage.compiler;
    }
    totals[device].variants.addAll(usage.variants);
  }

  synchronized void revoked(int device, long units) {
    totals[device].units -= units;
  }

  /** Gives the first reason, on one line. A call's kernels may each have their own. */
  synchronized void ranOnJvmOnly(List<String> problems) {
    if (failures.stream().noneMatch(failure -> failure.kind().equals(JVM_ONLY))) {
      String more = problems.size() == 1 ? "" : " (and " + (problems.size() - 1) + " more)";
      String first = problems.get(0).strip().replaceAll("\\s*\\R\\s*", " ");
      failures.add(
          new Report.Failure(
              "jvm",
              JVM_ONLY,
              "the game runs on JVM threads, because devices cannot run it: " + first + more));
    }
  }

  public synchronized void failed(Report.Failure failure) {
    if (failures.size() < MOST_FAILURES && !failures.contains(failure)) {
      failures.add(failure);
    }
  }
}
