package dev.manyplay.learn;

import dev.manyplay.Report;
import dev.manyplay.arena.Standing;
import dev.manyplay.internal.learn.RoundRecord;

/** What one round of a training did. All but its reports is the same on every device. Immutable. */
public final class Round {
  /** The kinds of work in a round. */
  public enum Phase {
    /** The network plays itself, and its searches become samples. */
    SELF_PLAY,
    /** The weights are updated from the samples. */
    TRAINING,
    /** The new network plays the champion. */
    GATE
  }

  private final RoundRecord record;
  private final boolean resumed;

  Round(RoundRecord record, boolean resumed) {
    this.record = record;
    this.resumed = resumed;
  }

  /** Returns its place in the run, from 1. */
  public int number() {
    return record.number();
  }

  /** Returns whether it came from the folder, so that its reports are of an earlier call. */
  public boolean resumed() {
    return resumed;
  }

  /** Returns how many positions its self-play searched. */
  public long positions() {
    return record.positions();
  }

  /** Returns the simulations of those searches. */
  public long simulations() {
    return record.simulations();
  }

  /** Returns the mean loss of the network's priors against the searches' improved ones. */
  public double policyLoss() {
    return record.policyLoss();
  }

  /** Returns the mean loss of the network's values against their targets. */
  public double valueLoss() {
    return record.valueLoss();
  }

  /** Returns how the new network fared against the champion. */
  public Standing gate() {
    return record.gate();
  }

  /** Returns whether the new network became the champion. */
  public boolean promoted() {
    return record.promoted();
  }

  /**
   * Returns the new network's Elo over the untrained one, as the sum of the gates' estimates along
   * the line of champions. Such a sum overstates what a match between the two would give.
   */
  public double elo() {
    return record.elo();
  }

  /** Returns the {@link Network#checksum} of the new network, promoted or not. */
  public long checksum() {
    return record.checksum();
  }

  /** Returns the time of a phase, and what ran where. */
  public Report report(Phase phase) {
    return switch (phase) {
      case SELF_PLAY -> record.selfPlayReport();
      case TRAINING -> record.trainingReport();
      case GATE -> record.gateReport();
    };
  }
}
