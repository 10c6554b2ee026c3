package dev.manyplay.internal.rollout;

import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.QueueingJob;
import dev.manyplay.internal.schedule.Shard;
import java.util.ArrayList;
import java.util.List;

/**
 * A batch as a job. Unit {@code position * rolloutsEach + rollout} is one rollout, and a run is
 * part of one position or the whole of several.
 */
final class RolloutJob implements QueueingJob {
  private static final long MOST_DEVICE_BYTES = 256 << 20;
  private static final long MOST_READ_BYTES = 8 << 20;

  /** Keeps the score sums of one launch within a long. */
  private static final long MOST_PER_LAUNCH = 1L << 36;

  /** From this many rollouts of each position on, transfers add little to their cost. */
  private static final long MANY_EACH = 256;

  private static final int BEARABLE_OVERRUN = 8;
  private static final int MOST_CAUTION = 16;

  /** From this many positions of one rollout on, {@link Outcomes} repay their kernel's build. */
  private static final int MANY_POSITIONS = 1 << 14;

  /** Only the last launch can be sampled, since the others' lanes have been overwritten. */
  private record Queued(List<Shard> shards) implements Shard {
    @Override
    public void commit() {
      shards.forEach(Shard::commit);
    }

    @Override
    public long sampleUnits() {
      return shards.get(shards.size() - 1).sampleUnits();
    }

    @Override
    public void spotCheck() {
      shards.get(shards.size() - 1).spotCheck();
    }
  }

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

  /** Whether results come back as {@link Outcomes}. */
  final boolean narrow;

  private final KernelImage image;
  private final int longestPlayout;

  /** How much smaller a launch is that goes on from short playouts to positions not yet seen. */
  private volatile double caution = 1;

  RolloutJob(Snapshot batch, EngineCore core, Rollouts.Blame blame) {
    this.batch = batch;
    this.blame = blame;
    image = batch.kernel().image();
    longestPlayout = Math.min(batch.horizon, GameTraits.of(batch.kernel().prototype()).maxPlies());
    narrow = batch.rolloutsEach == 1 && batch.positions >= MANY_POSITIONS;
    accumulator =
        new Accumulator(
            narrow
                ? Totals.ofOutcomes(batch.positions, batch.players, batch.keys, core)
                : new Totals(batch.positions, batch.players, batch.keys));
  }

  @Override
  public long units() {
    return batch.positions * batch.rolloutsEach;
  }

  @Override
  public Object profile() {
    int horizon = Integer.numberOfLeadingZeros(batch.horizon);
    int each = Long.numberOfLeadingZeros(Math.min(MANY_EACH, batch.rolloutsEach)) / 2;
    return new Profile(image, horizon * Long.SIZE + (narrow ? 0 : each));
  }

  @Override
  public List<String> problems() {
    return image.problems();
  }

  @Override
  public void prepare(Device device) {
    playKernel(device);
    if (narrow) {
      narrowKernel(device);
    } else if (device.facts().gpu()) {
      sumKernel(device);
    }
  }

  @Override
  public long fit(Device device, long from, long wanted, long most) {
    long each = batch.rolloutsEach;
    boolean newPositions = from % each == 0;
    long safe = newPositions && wanted < most ? (long) Math.ceil(wanted / caution) : wanted;
    long count = Math.min(safe, mostPerLaunch(device));
    if (!newPositions || count < each) {
      return Math.min(count, each - from % each);
    }
    long inputBytes = (long) Integer.BYTES * (batch.recordWords + batch.priors.stride());
    long fitting = Math.min(budget(device) / 2 / inputBytes, MOST_READ_BYTES / tallyBytes());
    return each * Math.max(1, Math.min(count / each, Math.min(fitting, mostLanes(device))));
  }

  @Override
  public Shard run(Device device, long from, long[] counts) {
    List<RolloutLaunch> launches = new ArrayList<>(counts.length);
    boolean queued = counts.length > 1;
    LaunchShape first = shape(device, from, counts[0], queued);
    BurstRace race = Bursts.of(batch, device.facts(), first);
    int burst = race.next(counts[0]);
    long next = from;
    for (long count : counts) {
      LaunchShape shape = next == from ? first : shape(device, next, count, queued);
      launches.add(new RolloutLaunch(this, device, shape, burst, launches.size()));
      next += count;
    }
    if (queued) {
      // They share their buffers, so none may be replaced once a command names it.
      launches.forEach(RolloutLaunch::reserve);
    }
    List<CommandList> lists = new ArrayList<>(counts.length);
    for (RolloutLaunch launch : launches) {
      lists.add(launch.commands());
    }
    long nanos = CommandList.runInTurn(lists);
    if (first.perLane() >= Bursts.LEAST_TIMED_RUN) {
      race.played(burst, counts[0], (long) ((double) nanos * counts[0] / (next - from)));
    }
    List<Shard> shards = new ArrayList<>(counts.length);
    for (int i = 0; i < counts.length; i++) {
      shards.add(launches.get(i).shard(lists.get(i).nonce()));
    }
    return queued ? new Queued(shards) : shards.get(0);
  }

  private LaunchShape shape(Device device, long from, long count, boolean queued) {
    int wanted = queued ? LaunchShape.queuedLanes(device.facts(), count) : Integer.MAX_VALUE;
    return LaunchShape.of(batch, device.facts(), Math.min(wanted, mostLanes(device)), from, count);
  }

  void notePlies(double mean) {
    double couldGrow = (longestPlayout + 1.0) / (mean + 1);
    caution = Math.max(1, Math.min(MOST_CAUTION, couldGrow / BEARABLE_OVERRUN));
  }

  @Override
  public void revoke(int device) {
    accumulator.revoke(device);
  }

  int playKernel(Device device) {
    return device.kernel(image, () -> RolloutSelfTests.play(batch));
  }

  int narrowKernel(Device device) {
    int players = batch.players;
    KernelImage kernel =
        KernelCache.plain(
            Outcomes.class, "narrow", players, () -> new Object[] {new Outcomes.Seats(players)});
    return device.kernel(kernel, () -> RolloutSelfTests.narrow(players));
  }

  int sumKernel(Device device) {
    return device.kernel(sumImage(batch.players), () -> RolloutSelfTests.sum(batch.players));
  }

  private static KernelImage sumImage(int players) {
    return KernelCache.plain(
        RolloutKernels.class, "sum", players, () -> new Object[] {new RolloutKernels.Sum(players)});
  }

  private long mostPerLaunch(Device device) {
    long countable =
        Math.min(MOST_PER_LAUNCH, (long) mostLanes(device) * LaunchShape.MOST_PER_LANE);
    return Math.min(countable, (long) device.facts().lanes() * device.facts().mostPerLane());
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
