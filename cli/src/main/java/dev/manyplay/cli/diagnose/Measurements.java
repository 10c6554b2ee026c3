package dev.manyplay.cli.diagnose;

import dev.manyplay.DeviceInfo;
import dev.manyplay.Report;
import java.util.List;

/**
 * What the experiments measured. Times are medians.
 *
 * @param curves the JVM, each other device alone, and then all the chosen ones if there are several
 * @param roundTripSeconds of a batch of one rollout, on the chosen devices
 * @param call the workload on the chosen devices
 * @param timeline the launches of one more such call
 * @param identical whether each batch had the same checksum wherever it ran
 */
public record Measurements(
    Workload workload,
    List<DeviceInfo> devices,
    List<Curve> curves,
    List<Threaded> threads,
    double roundTripSeconds,
    Call call,
    List<Report.Span> timeline,
    List<Report.Failure> failures,
    boolean identical) {

  /** One call, as its caller and as the engine timed it. */
  public record Call(double seconds, Report report) {}

  /** The workload's rollouts a second with this many callers, and as many threads in the engine. */
  public record Threaded(int threads, double rate) {}

  /** The time of a batch of this many rollouts in all. */
  public record Point(long rollouts, double seconds) {
    public double rate() {
      return rollouts / seconds;
    }
  }

  /** A set of devices over growing batches. All curves have the same sizes, as far as they go. */
  public record Curve(List<String> ids, List<Point> points) {
    public String label() {
      return String.join(",", ids);
    }

    public double peakRate() {
      return points.stream().mapToDouble(Point::rate).max().orElseThrow();
    }

    /** Past the end of the curve, its best rate stands for it. */
    double rate(int step) {
      return step < points.size() ? points.get(step).rate() : peakRate();
    }

    /** Returns how many times faster these devices are than the best of them alone. */
    public double gain(int step, List<Curve> curves) {
      return rate(step)
          / ids.stream().mapToDouble(id -> of(List.of(id), curves).rate(step)).max().orElseThrow();
    }

    public static Curve of(List<String> ids, List<Curve> curves) {
      return curves.stream().filter(curve -> curve.ids.equals(ids)).findFirst().orElseThrow();
    }
  }

  List<String> ids() {
    return devices.stream().map(DeviceInfo::id).toList();
  }

  /** Returns the curve of all the chosen devices together. */
  Curve team() {
    return Curve.of(ids(), curves);
  }

  Curve alone(String id) {
    return Curve.of(List.of(id), curves);
  }

  double gain(int step) {
    return team().gain(step, curves);
  }
}
