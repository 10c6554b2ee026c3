package dev.manyplay.internal.rollout;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Shard;
import java.util.ArrayList;
import java.util.List;

/** One launch of a batch's rollouts: its commands, and the place where their results arrive. */
final class RolloutLaunch {
  /** Each device's thread reads into the same arrays every time, one for each queued launch. */
  private static final ThreadLocal<List<ReadArrays>> READ = ThreadLocal.withInitial(ArrayList::new);

  private static final class ReadArrays {
    long[] sums = {};
    int[] outcomes = {};
  }

  private final RolloutJob job;
  private final Snapshot batch;
  private final Device device;
  private final LaunchShape shape;
  private final LaunchInput input;
  private final ReadArrays read;

  /** The tallies, sums or outcomes that the host reads. */
  private final int results;

  private int laneBuffer;
  private int readBuffer;

  RolloutLaunch(RolloutJob job, Device device, LaunchShape shape, int burst, int placeInQueue) {
    this.job = job;
    this.device = device;
    this.shape = shape;
    batch = job.batch;
    input = new LaunchInput(batch, shape, 0, burst);
    results = shape.lanes() / shape.fanIn();
    List<ReadArrays> arrays = READ.get();
    if (arrays.size() == placeInQueue) {
      arrays.add(new ReadArrays());
    }
    read = arrays.get(placeInQueue);
  }

  /** Makes the device's scratch buffers long enough, which may replace them. */
  int reserve() {
    int inputBuffer = device.scratch(0, Kind.INT, input.length());
    laneBuffer = device.scratch(0, Kind.LONG, shape.lanes() * batch.tallyLength());
    if (job.narrow) {
      readBuffer = device.scratch(1, Kind.INT, readLength());
    } else {
      readBuffer = shape.fanIn() > 1 ? device.scratch(1, Kind.LONG, readLength()) : laneBuffer;
    }
    return inputBuffer;
  }

  CommandList commands() {
    int play = job.playKernel(device);
    int second =
        job.narrow ? job.narrowKernel(device) : shape.fanIn() > 1 ? job.sumKernel(device) : -1;
    CommandList commands = input.send(device, reserve());
    commands.launchWithReceipts(play, shape.lanes(), laneBuffer);
    if (readBuffer != laneBuffer) {
      commands.launchWithReceipts(second, results, laneBuffer, readBuffer);
    }
    int length = readLength();
    if (job.narrow && read.outcomes.length < length) {
      read.outcomes = new int[length];
    } else if (!job.narrow && read.sums.length < length) {
      read.sums = new long[length];
    }
    commands.read(readBuffer, 0, job.narrow ? read.outcomes : read.sums, 0, length);
    return commands;
  }

  /** Checks and returns the results, once the commands have run under this nonce. */
  Shard shard(int nonce) {
    return job.narrow
        ? new OutcomeShard(job, shape, nonce, read.outcomes)
        : new RolloutShard(job, device, shape, nonce, read.sums, laneBuffer);
  }

  private int readLength() {
    return results * (job.narrow ? Outcomes.length(batch.players) : batch.tallyLength());
  }
}
