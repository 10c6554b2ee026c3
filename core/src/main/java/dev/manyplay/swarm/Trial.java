package dev.manyplay.swarm;

/**
 * How one way of steering did on a {@link Distillation}'s held-out episodes, looked at every fifth
 * step.
 *
 * @param name {@code teacher}; {@code echo}, which takes the wished velocity; {@code inertia},
 *     which keeps the present one; or {@code student} or {@code student after DAgger}, each also
 *     with {@code shielded} before it
 * @param offline its errors in the states that the teacher reaches
 * @param closedLoop its errors in the states that it reaches itself
 * @param collided the part of the agents that ever overlapped another by over 1% of their radii
 * @param overlaps such pairs, added up over all looks
 * @param arrived the part of the agents that end within their radius of their goal
 * @param stepsUnderWay for how many steps an agent was not there, on average
 */
public record Trial(
    String name,
    Errors offline,
    Errors closedLoop,
    double collided,
    long overlaps,
    double arrived,
    double stepsUnderWay) {
  /**
   * Distances from the teacher's velocity, in parts of the top speed, of agents that are under way.
   *
   * @param medianWhenAvoiding over the states in which the teacher changes the wished velocity by
   *     more than 5% of the top speed
   * @param avoiding the part of all states that those are
   */
  public record Errors(double median, double medianWhenAvoiding, double avoiding) {}
}
