package dev.manyplay.internal.rollout;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Shard;
import java.util.Arrays;
import java.util.List;

/** What one launch gave back. */
final class RolloutShard implements Shard {
  private final RolloutJob job;
  private final Snapshot batch;
  private final Device device;
  private final LaunchShape shape;
  private final int nonce;
  private final int width;
  private final int laneBuffer;

  /** Once checked, it starts with one tally for each position. */
  private final long[] tallies;

  private final int samplePosition;
  private final int sampleLane;

  /** The sum that the sampled lane went into. */
  private final long[] sampleSum;

  private long plies;

  /** Checks every receipt, and throws for the first that is wrong. */
  RolloutShard(
      RolloutJob job, Device device, LaunchShape shape, int nonce, long[] sums, int laneBuffer) {
    this.job = job;
    this.device = device;
    this.shape = shape;
    this.nonce = nonce;
    this.laneBuffer = laneBuffer;
    batch = job.batch;
    width = batch.tallyLength();
    tallies = sums;
    long draw = RandomStream.mix(nonce) >>> 1;
    samplePosition = (int) (draw % shape.positions());
    sampleLane = (int) (draw / shape.positions() % shape.rollouts() / shape.perLane());
    int at = (samplePosition * shape.sumsEach() + sampleLane / shape.fanIn()) * width;
    sampleSum = Arrays.copyOfRange(sums, at, at + width);
    checkAndFold();
    job.notePlies((double) plies / shape.rollouts() / shape.positions());
  }

  static DeviceException impossible(int position) {
    return DeviceException.wrongAnswer("the totals of position " + position + " are impossible");
  }

  static DeviceException differs(Snapshot batch, LaunchShape lane) {
    return DeviceException.wrongAnswer(
        "a spot check of position "
            + lane.position()
            + " from rollout "
            + (batch.firstRollout + lane.skipped())
            + " differs from the JVM's replay");
  }

  private void checkAndFold() {
    int sumsEach = shape.sumsEach();
    for (int position = 0; position < shape.positions(); position++) {
      int from = position * sumsEach * width;
      int to = position * width;
      checkReceipts(position, from, sumsEach);
      for (int column = RolloutKernels.PLIES; column < width && sumsEach > 1; column++) {
        long total = 0;
        for (int sum = 0; sum < sumsEach; sum++) {
          total += tallies[from + sum * width + column];
        }
        tallies[to + column] = total;
      }
      checkPossible(position);
      plies += tallies[to + RolloutKernels.PLIES];
    }
  }

  private void checkReceipts(int position, int from, int sumsEach) {
    long left = shape.rollouts();
    long full = (long) shape.fanIn() * shape.perLane();
    for (int sum = 0; sum < sumsEach; sum++) {
      long played = left < full ? left : full;
      long receipt = tallies[from + sum * width + RolloutKernels.RECEIPT];
      if (receipt != LaunchProof.receipt(nonce, (int) played)) {
        throw explain(position, sum, receipt);
      }
      left -= played;
    }
  }

  private void checkPossible(int position) {
    int at = position * width;
    long decided =
        shape.rollouts()
            - tallies[at + RolloutKernels.DRAWS]
            - tallies[at + RolloutKernels.UNFINISHED];
    long signs =
        decided
            | tallies[at + RolloutKernels.PLIES]
            | tallies[at + RolloutKernels.DRAWS]
            | tallies[at + RolloutKernels.UNFINISHED];
    long allWins = 0;
    for (int seat = 0; seat < batch.players; seat++) {
      long wins = tallies[at + RolloutKernels.WINS + seat];
      long score = tallies[at + RolloutKernels.WINS + batch.players + seat];
      signs |= wins | (decided - wins) | score | (shape.rollouts() * Simulator.SCORE_ONE - score);
      allWins += wins;
    }
    if (signs < 0 || allWins < decided) {
      throw impossible(shape.position() + position);
    }
  }

  /** A sum stops at the first lane without a receipt, so its count says which that is. */
  private RuntimeException explain(int position, int sum, long receipt) {
    long intact =
        LaunchProof.isFrom(nonce, receipt) ? (receipt & 0xFFFF_FFFFL) / shape.perLane() : 0;
    int lane = sum * shape.fanIn() + (int) Math.min(intact, shape.fanIn() - 1);
    return RolloutReplay.explain(batch, lane(position, lane), job.blame);
  }

  @Override
  public void commit() {
    if (shape.rollouts() == batch.rolloutsEach) {
      job.accumulator.totals.set(shape.position(), shape.positions(), tallies);
    } else {
      job.accumulator.addPart(device.index(), shape.position(), tallies);
    }
  }

  @Override
  public long sampleUnits() {
    return shape.played(sampleLane, 1);
  }

  @Override
  public void spotCheck() {
    long[] found = shape.fanIn() == 1 ? sampleSum : readSample();
    LaunchShape lane = lane(samplePosition, sampleLane);
    if (!Arrays.equals(found, RolloutReplay.tally(batch, lane, nonce))) {
      throw differs(batch, lane);
    }
  }

  /** Reads the lanes of the sampled sum, checks that they add up to it, and returns the sample. */
  private long[] readSample() {
    int place = sampleLane % shape.fanIn();
    int first = samplePosition * shape.lanesEach() + sampleLane - place;
    long[] lanes = new long[shape.fanIn() * width];
    device.execute(List.of(new Command.Read(laneBuffer, first * width, lanes, 0, lanes.length)));
    for (int column = RolloutKernels.PLIES; column < width; column++) {
      long sum = 0;
      for (int at = column; at < lanes.length; at += width) {
        sum += lanes[at];
      }
      if (sum != sampleSum[column]) {
        throw DeviceException.wrongAnswer("a spot check found a sum that differs from its parts");
      }
    }
    return Arrays.copyOfRange(lanes, place * width, (place + 1) * width);
  }

  private LaunchShape lane(int position, int lane) {
    long skipped = shape.skipped() + (long) lane * shape.perLane();
    return LaunchShape.lane(shape.position() + position, skipped, shape.played(lane, 1));
  }
}
