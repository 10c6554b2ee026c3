package dev.manyplay.internal.learn;

import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.Scheduler;
import java.util.List;

/**
 * What the host holds of a run, and what outlives a lost device: the last checkpoint, which may lie
 * within a round, and the round's measurements. Arrays are replaced, never changed.
 */
final class TrainingState {
  /** The cycles done. */
  long cycle;

  Model latest;
  float[] optimiser;
  int[] games;
  List<Checkpoint.CycleStart> window;

  Meter selfPlayMeter;
  Meter trainingMeter;

  // By cycle of the round, so that a replayed cycle counts once.
  final double[] policyLosses;
  final double[] valueLosses;

  TrainingState(Checkpoint checkpoint, int cyclesPerRound, Scheduler scheduler) {
    cycle = (long) checkpoint.rounds().size() * cyclesPerRound;
    latest = checkpoint.latest();
    optimiser = checkpoint.optimiser();
    games = checkpoint.games();
    window = checkpoint.window();
    selfPlayMeter = scheduler.newMeter();
    trainingMeter = scheduler.newMeter();
    policyLosses = new double[cyclesPerRound];
    valueLosses = new double[cyclesPerRound];
  }

  void noteLosses(long ofCycle, Learner.Result result) {
    int at = (int) (ofCycle % policyLosses.length);
    policyLosses[at] = result.policyLoss();
    valueLosses[at] = result.valueLoss();
  }
}
