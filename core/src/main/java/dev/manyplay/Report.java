package dev.manyplay;

import java.util.List;

/**
 * What ran where. Unlike a result, it differs from run to run.
 *
 * @param seconds from the first launch to the last result, so without start-up and compiling
 * @param devices the engine's devices, and then the JVM if it stood in for them
 * @param failures what went wrong on devices; none of it changed the result
 */
public record Report(double seconds, List<Share> devices, List<Failure> failures) {
  public Report {
    devices = List.copyOf(devices);
    failures = List.copyOf(failures);
  }

  /**
   * One device's part. Its four times add up to the report's seconds.
   *
   * @param id on a cluster, after its executor and a slash, as in {@code 3/opencl:0}
   * @param compiler what built its kernel: {@code manyplay}, {@code tornadovm} or {@code jvm};
   *     empty if it ran none. Where a driver ran a network, the form of its products follows, as in
   *     {@code manyplay+tensor}
   * @param work the rollouts, games or steps that it contributed to the result
   * @param spotChecks how many of its partial results the JVM replayed
   * @param kernelSeconds in kernels, by the device's own clock where it has one
   * @param transferSeconds copying to and from the device
   * @param hostSeconds in the driver and the library, around its launches
   * @param waitSeconds with nothing of this call to do
   */
  public record Share(
      String id,
      String name,
      String backend,
      String compiler,
      long work,
      long launches,
      long spotChecks,
      double kernelSeconds,
      double transferSeconds,
      double hostSeconds,
      double waitSeconds) {}

  /**
   * A device's failure, in this call or in an earlier one that still keeps the device out.
   *
   * @param kind {@code out-of-memory}, {@code unsupported}, {@code build-failed}, {@code lost},
   *     {@code hung} or {@code wrong-answer}; {@code building} if a timed search could not wait for
   *     it; or {@code jvm-only}, with the device {@code jvm}, to say why no other device could run
   *     the game
   * @param message what happened, and what the engine did about it
   */
  public record Failure(String device, String kind, String message) {}

  /**
   * One piece of work on one device.
   *
   * @param startSeconds since the call's first launch
   */
  public record Span(
      String device,
      double startSeconds,
      double seconds,
      double kernelSeconds,
      double transferSeconds) {}
}
