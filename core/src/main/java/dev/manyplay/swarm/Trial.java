package dev.manyplay.swarm;

import dev.manyplay.internal.distill.TrialFigures;

/**
 * How one way of steering did on a {@link Distillation}'s held-out episodes, looked at every fifth
 * step. Immutable.
 */
public final class Trial {
  private final TrialFigures figures;

  Trial(TrialFigures figures) {
    this.figures = figures;
  }

  /**
   * Returns {@code teacher}; {@code echo}, which takes the wished velocity; {@code inertia}, which
   * keeps the present one; or {@code student} or {@code student after DAgger}, each also with
   * {@code shielded} before it.
   */
  public String name() {
    return figures.name();
  }

  /** Returns its errors in the states that the teacher reaches. */
  public Errors offline() {
    return new Errors(figures.offline());
  }

  /** Returns its errors in the states that it reaches itself. */
  public Errors closedLoop() {
    return new Errors(figures.closedLoop());
  }

  /** Returns the part of the agents that ever overlapped another by over 1% of their radii. */
  public double collided() {
    return figures.collided();
  }

  /** Returns such pairs, added up over all looks. */
  public long overlaps() {
    return figures.overlaps();
  }

  /** Returns the part of the agents that end within their radius of their goal. */
  public double arrived() {
    return figures.arrived();
  }

  /** Returns for how many steps an agent was not there, on average. */
  public double stepsUnderWay() {
    return figures.stepsUnderWay();
  }

  @Override
  public String toString() {
    return figures.toString();
  }

  /**
   * Distances from the teacher's velocity, in parts of the top speed, of agents that are under way.
   */
  public static final class Errors {
    private final TrialFigures.Errors figures;

    private Errors(TrialFigures.Errors figures) {
      this.figures = figures;
    }

    /** Returns the median over all states. */
    public double median() {
      return figures.median();
    }

    /**
     * Returns the median over the states in which the teacher changes the wished velocity by more
     * than 5% of the top speed.
     */
    public double medianWhenAvoiding() {
      return figures.medianWhenAvoiding();
    }

    /** Returns the part of all states that those are. */
    public double avoiding() {
      return figures.avoiding();
    }

    @Override
    public String toString() {
      return figures.toString();
    }
  }
}
