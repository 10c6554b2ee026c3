package dev.manyplay.internal.rollout;

import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Job;
import dev.manyplay.internal.schedule.Shard;
import java.util.List;

/**
 * A batch as a job. Unit {@code position * rolloutsEach + rollout} is one rollout, and a run is
 * part of one position or the whole of several.
 */
final class RolloutJob implements Job {
  private static final long MOST_DEVICE_BYTES = 256 << 20;
  private static final long MOST_READ_BYTES = 8 << 20;

  /** Keeps the score sums of one launch within a long. */
  private static final long MOST_PER_LAUNCH = 1L << 36;

  /** From this many rollouts of each position on, transfers add little to their cost. */
  private static final long MANY_EACH = 256;

  private static final int BEARABLE_OVERRUN = 8;
  private static final int MOST_CAUTION = 16;

  /** Each device's thread reads into the same array every time. */
  private static final ThreadLocal<long[]> READ = ThreadLocal.withInitial(() -> new long[0]);

  /**
   * Has its own methods, because a record's are slow to link and this is on the way to the first
   * result.
   */
  private record Profile(KernelImage image, int sizes) {
    @Override
    public boolean equals(Object other) {
      return other instanceof Profile that && image.equals(that.image) && sizes == that.sizes;
    }

    @Override
    public int hashCode() {
      return image.hashCode() + sizes;
    }
  }

  final Snapshot batch;
  final Accumulator accumulator;
  final Rollouts.Blame blame;

  private final KernelImage image;
  private final int longestPlayout;

  /** How much smaller a launch is that goes on from short playouts to positions not yet seen. */
  private volatile double caution = 1;

  RolloutJob(Snapshot batch, Rollouts.Blame blame) {
    this.batch = batch;
    this.blame = blame;
    image = batch.kernel().image();
    longestPlayout = Math.min(batch.horizon, GameTraits.of(batch.kernel().prototype()).maxPlies());
    accumulator = new Accumulator(new Totals(batch.positions, batch.players, batch.keys));
  }

  @Override
  public long units() {
    return batch.positions * batch.rolloutsEach;
  }

  @Override
  public Object profile() {
    int horizon = Integer.numberOfLeadingZeros(batch.horizon);
    int each = Long.numberOfLeadingZeros(Math.min(MANY_EACH, batch.rolloutsEach)) / 2;
    return new Profile(image, horizon * Long.SIZE + each);
  }

  @Override
  public List<String> problems() {
    return image.problems();
  }

  @Override
  public void prepare(Device device) {
    playKernel(device);
    if (device.facts().gpu()) {
      sumKernel(device);
    }
  }

  @Override
  public long fit(Device device, long from, long wanted, long most) {
    long each = batch.rolloutsEach;
    boolean newPositions = from % each == 0;
    long safe = newPositions && wanted < most ? (long) Math.ceil(wanted / caution) : wanted;
    long count =
        Math.min(
            safe, Math.min(MOST_PER_LAUNCH, (long) mostLanes(device) * LaunchShape.MOST_PER_LANE));
    if (!newPositions || count < each) {
      return Math.min(count, each - from % each);
    }
    long inputBytes = (long) Integer.BYTES * (batch.recordWords + batch.priors.stride());
    long fitting = Math.min(budget(device) / 2 / inputBytes, MOST_READ_BYTES / tallyBytes());
    return each * Math.max(1, Math.min(count / each, Math.min(fitting, mostLanes(device))));
  }

  @Override
  public Shard run(Device device, long from, long count) {
    LaunchShape shape = LaunchShape.of(batch, device.facts(), mostLanes(device), from, count);
    int play = playKernel(device);
    int sum = shape.fanIn() > 1 ? sumKernel(device) : -1;
    int burst = Bursts.choose(batch, device.facts(), shape);
    CommandList commands = new LaunchInput(batch, shape, 0, burst).send(device);
    int sumCount = shape.lanes() / shape.fanIn();
    int readLength = sumCount * batch.tallyLength();

    int tallies = device.scratch(0, Kind.LONG, shape.lanes() * batch.tallyLength());
    int sums = shape.fanIn() > 1 ? device.scratch(1, Kind.LONG, readLength) : tallies;
    long[] read = READ.get();
    if (read.length < readLength) {
      read = new long[readLength];
      READ.set(read);
    }

    commands.launchWithReceipts(play, shape.lanes(), tallies);
    if (shape.fanIn() > 1) {
      commands.launchWithReceipts(sum, sumCount, tallies, sums);
    }
    commands.read(sums, 0, read, 0, readLength);
    commands.run();
    RolloutShard shard = new RolloutShard(this, device, shape, commands.nonce(), read, tallies);
    double couldGrow = (longestPlayout + 1.0) / (shard.meanPlies() + 1);
    caution = Math.max(1, Math.min(MOST_CAUTION, couldGrow / BEARABLE_OVERRUN));
    return shard;
  }

  @Override
  public void revoke(int device) {
    accumulator.revoke(device);
  }

  private int playKernel(Device device) {
    return device.kernel(image, () -> RolloutSelfTests.play(batch));
  }

  private int sumKernel(Device device) {
    return device.kernel(sumImage(batch.players), () -> RolloutSelfTests.sum(batch.players));
  }

  private static KernelImage sumImage(int players) {
    return KernelCache.plain(
        RolloutKernels.class, "sum", players, () -> new Object[] {new RolloutKernels.Sum(players)});
  }

  /** Half the budget is for input. A third is for tallies, which leaves room for their sums. */
  private int mostLanes(Device device) {
    return (int) Math.max(1, budget(device) / 3 / tallyBytes());
  }

  private long tallyBytes() {
    return (long) Long.BYTES * batch.tallyLength();
  }

  private static long budget(Device device) {
    return Math.min(device.memoryBudget(), MOST_DEVICE_BYTES);
  }
}
