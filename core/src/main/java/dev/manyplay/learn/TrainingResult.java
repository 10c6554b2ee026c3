package dev.manyplay.learn;

import dev.manyplay.internal.learn.TrainingConfig;
import dev.manyplay.internal.learn.TrainingOutcome;
import java.util.List;

/**
 * How a training ended. The same settings, with the number of its {@link #rounds} in place of any
 * time, give the same champion on any devices. Immutable.
 */
public final class TrainingResult {
  private final Network champion;
  private final List<Round> rounds;

  TrainingResult(TrainingOutcome outcome) {
    champion = new Network(outcome.champion());
    rounds =
        outcome.rounds().stream()
            .map(record -> new Round(record, record.number() <= outcome.resumedRounds()))
            .toList();
  }

  /** Returns the last network that passed the gate, or else the untrained one. */
  public Network champion() {
    return champion;
  }

  /** Returns every round of the run, the resumed ones first. */
  public List<Round> rounds() {
    return rounds;
  }

  /** Returns the positions that self-play searched in all rounds. */
  public long positions() {
    return rounds.stream().mapToLong(Round::positions).sum();
  }

  public int promotions() {
    return (int) rounds.stream().filter(Round::promoted).count();
  }

  /** Returns a number that changes whenever equal settings may give another network. */
  public int version() {
    return TrainingConfig.VERSION;
  }
}
