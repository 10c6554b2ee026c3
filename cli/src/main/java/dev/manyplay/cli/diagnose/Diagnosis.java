package dev.manyplay.cli.diagnose;

import dev.manyplay.DeviceInfo;
import dev.manyplay.Report;
import dev.manyplay.cli.diagnose.Measurements.Curve;
import dev.manyplay.cli.diagnose.Measurements.Point;
import dev.manyplay.cli.diagnose.Measurements.Threaded;
import dev.manyplay.cli.io.TextTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** What the measurements mean. */
public record Diagnosis(Measurements measurements) {
  /** A difference smaller than this is taken for noise. */
  private static final double CLEAR_GAIN = 1.1;

  private static final double NEAR_PEAK = 0.8;

  /** What holds the workload back. */
  public enum Limit {
    LATENCY,
    HOST,
    KERNEL,
    IMBALANCE
  }

  /** The seconds of one call of the workload, in parts that add up to it. */
  public record Split(double host, double transfer, double kernel, double waiting) {}

  /** Each device counts by its peak rate, since a slow device's idle time costs little. */
  public Split split() {
    double transfer = weighted(Report.Share::transferSeconds);
    double kernel = weighted(Report.Share::kernelSeconds);
    double waiting = weighted(Report.Share::waitSeconds);
    double host = Math.max(0, measurements.call().seconds() - transfer - kernel - waiting);
    return new Split(host, transfer, kernel, waiting);
  }

  public Limit limit() {
    Split split = split();
    double idle = measurements.devices().size() > 1 ? split.waiting : 0;
    double host = split.host + split.transfer + split.waiting - idle;
    if (measurements.roundTripSeconds() >= measurements.call().seconds() / 2) {
      return Limit.LATENCY;
    } else if (idle >= Math.max(host, split.kernel / 2)) {
      return Limit.IMBALANCE;
    }
    return host > split.kernel ? Limit.HOST : Limit.KERNEL;
  }

  /**
   * Returns the batch size from which a device stays ahead of the JVM, or null if there is none.
   */
  public @Nullable Long beatsJvmFrom(String id) {
    Curve curve = measurements.alone(id);
    return from(
        curve, step -> curve.rate(step) >= CLEAR_GAIN * measurements.alone("jvm").rate(step));
  }

  /** Returns the batch size from which all the devices stay ahead of the best alone, or null. */
  public @Nullable Long secondDevicePaysFrom() {
    return from(measurements.team(), step -> measurements.gain(step) >= CLEAR_GAIN);
  }

  String verdict() {
    Split split = split();
    String batch =
        "A batch of %s rollouts takes %s. "
            .formatted(
                count(measurements.workload().rollouts()),
                TextTable.time(measurements.call().seconds()));
    return batch
        + switch (limit()) {
          case LATENCY ->
              "Round-trip latency limits it: a single rollout already takes %s."
                  .formatted(TextTable.time(measurements.roundTripSeconds()));
          case HOST ->
              "The host limits it: %s goes to packing positions, copying and collecting results."
                  .formatted(part(split.host + split.transfer));
          case KERNEL -> "The kernel limits it: devices play for " + part(split.kernel) + ".";
          case IMBALANCE ->
              "Imbalance limits it: devices stand idle for " + part(split.waiting) + ".";
        };
  }

  /** Returns from which batch size each choice of devices pays. */
  List<String> crossovers() {
    List<String> lines = new ArrayList<>();
    for (DeviceInfo device : measurements.devices()) {
      if (!device.id().equals("jvm")) {
        Long from = beatsJvmFrom(device.id());
        String name = device.id() + " (" + device.name() + ")";
        lines.add(
            from == null
                ? name + " does not beat the JVM" + atLargest(measurements.alone(device.id()))
                : name + " beats the JVM from " + count(from) + " rollouts a batch.");
      }
    }
    if (measurements.devices().stream().noneMatch(DeviceInfo::gpu)) {
      lines.add("No GPU took part.");
    }
    if (measurements.devices().size() > 1) {
      Long from = secondDevicePaysFrom();
      lines.add(
          from == null
              ? "A second device does not pay" + atLargest(measurements.team())
              : "A second device pays from " + count(from) + " rollouts a batch.");
    }
    return lines;
  }

  List<String> advice() {
    List<String> lines = new ArrayList<>();
    Curve team = measurements.team();
    Limit limit = limit();
    long rollouts = measurements.workload().rollouts();
    if (limit == Limit.HOST) {
      lines.add(
          "Play more rollouts of fewer positions, keep states small, and let positions refer to"
              + " the same @Shared objects, which are otherwise compared.");
    } else if (limit == Limit.IMBALANCE) {
      lines.add("Use balanced sharding, or leave out the slowest device.");
    } else if (limit == Limit.KERNEL) {
      lines.add(
          "Make playouts cheaper with a horizon, a pickMove that lists no moves, or a smaller"
              + " state; or add a device.");
    }
    Point full =
        team.points().stream()
            .filter(point -> point.rate() >= NEAR_PEAK * team.peakRate())
            .findFirst()
            .orElseThrow();
    if (full.rollouts() > rollouts) {
      lines.add(
          "Gather work into larger batches: %s rollouts take %s, which is %s."
              .formatted(
                  count(full.rollouts()),
                  TextTable.time(full.seconds()),
                  TextTable.rate(full.rate())));
    }
    Threaded most =
        Collections.max(measurements.threads(), Comparator.comparingDouble(Threaded::rate));
    double threadGain = most.rate() / measurements.threads().get(0).rate();
    if (measurements.threads().size() > 1) {
      lines.add(
          threadGain >= CLEAR_GAIN
              ? most.threads()
                  + " host threads give "
                  + TextTable.times(threadGain)
                  + " the rate of one."
              : "More host threads do not help.");
    }
    Long from = measurements.devices().size() == 1 ? beatsJvmFrom(team.label()) : null;
    if (from != null && rollouts < from) {
      lines.add(
          "At this size the JVM is as quick; Devices.best() picks the quicker for each batch.");
    }
    return lines;
  }

  /** Returns what makes the figures untrustworthy. */
  List<String> warnings() {
    List<String> lines = new ArrayList<>();
    if (!measurements.identical()) {
      lines.add("Checksums differed between devices; run 'manyplay verify'.");
    }
    for (Report.Failure failure : measurements.failures()) {
      lines.add(
          "%s failed, so its figures may be another device's: %s"
              .formatted(failure.device(), failure.message()));
    }
    return lines;
  }

  static String count(long value) {
    return TextTable.format(value);
  }

  private static String atLargest(Curve curve) {
    long largest = curve.points().get(curve.points().size() - 1).rollouts();
    return ", even at " + count(largest) + " rollouts a batch.";
  }

  private String part(double seconds) {
    return Math.round(100 * seconds / measurements.call().seconds()) + "% of that time";
  }

  private double weighted(ToDoubleFunction<Report.Share> seconds) {
    double sum = 0;
    double weights = 0;
    for (Report.Share share : measurements.call().report().devices()) {
      double weight = measurements.alone(share.id()).peakRate();
      sum += weight * seconds.applyAsDouble(share);
      weights += weight;
    }
    return sum / weights;
  }

  private static @Nullable Long from(Curve curve, IntPredicate ahead) {
    Long from = null;
    for (int step = curve.points().size() - 1; step >= 0 && ahead.test(step); step--) {
      from = curve.points().get(step).rollouts();
    }
    return from;
  }
}
