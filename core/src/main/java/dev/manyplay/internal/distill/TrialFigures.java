package dev.manyplay.internal.distill;

/** What {@code swarm.Trial} reports, and defines. */
public record TrialFigures(
    String name,
    Errors offline,
    Errors closedLoop,
    double collided,
    long overlaps,
    double arrived,
    double stepsUnderWay) {
  /** The errors in one set of states. */
  public record Errors(double median, double medianWhenAvoiding, double avoiding) {}
}
