package dev.manyplay.internal.swarm;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.LaunchSizer;
import dev.manyplay.internal.swarm.kernel.FieldKernels;
import dev.manyplay.internal.swarm.kernel.Layout.Wave;
import java.util.Arrays;

/** One device's copy of the flow fields, which it computes in batches of waves. */
final class FlowFields {
  private static final int QUEUE_WORDS = 1 << 24;
  private static final int MOST_WAVES = 256;
  private static final int FEWEST_BUCKETS_AT_ONCE = 16;
  private static final int MOST_BUCKETS_AT_ONCE = 128;

  final int fields;

  /** Holds {@link Routes#fields}. */
  final int fieldsOfSlots;

  private final Routes routes;
  private final CommandList commands;
  private final LaunchSizer sizer;
  private final int cells;
  private final int links;
  private final int waves;
  private final int queues;
  private final int[] batch;

  /** The source of each field that is computed or under way. */
  private final int[] sources;

  private long revision = -1;

  // The waves under way, and the buckets that they have spread.
  private int running;
  private int buckets;

  FlowFields(Device device, CommandList commands, Routes routes, int capacity) {
    this.routes = routes;
    this.commands = commands;
    sizer = device.newSizer(FEWEST_BUCKETS_AT_ONCE, LaunchSizer.USUAL_GROWTH);
    cells = routes.graph.area.cells();
    sources = new int[routes.sources.length];
    Arrays.fill(sources, NavigationGraph.NO_CELL);
    int fitting = QUEUE_WORDS / (Wave.QUEUES * cells);
    int mostWaves = Math.max(1, Math.min(fitting, Math.min(MOST_WAVES, sources.length)));
    batch = new int[mostWaves * Wave.WORDS];
    fields = device.allocate(Kind.INT, sources.length * cells);
    fieldsOfSlots = device.allocate(Kind.INT, capacity);
    queues = device.allocate(Kind.INT, mostWaves * Wave.QUEUES * cells);
    waves = device.allocate(Kind.INT, batch.length);
    links = device.allocate(Kind.INT, cells);
    commands.write(links, 0, routes.graph.links, 0, cells);
  }

  boolean isCurrent() {
    return revision == routes.revision;
  }

  /** Does one turn's work on the missing fields, and returns whether it must be called again. */
  boolean advance(Device device) {
    if (running == 0 && !startBatch(device)) {
      commands.write(fieldsOfSlots, 0, routes.fields, 0, routes.fields.length);
      revision = routes.revision;
      return false;
    }
    int count = (int) Math.max(1, Math.min(MOST_BUCKETS_AT_ONCE, sizer.limit() / running));
    int spread = SwarmKernel.SPREAD.on(device);
    for (int i = 0; i < count; i++) {
      commands.launch(spread, running * Wave.LANES, links, waves, queues, fields);
    }
    commands.read(waves, 0, batch, 0, running * Wave.WORDS);
    sizer.record((long) count * running, commands.run());
    buckets += count;
    running = hasQueuedCells() ? running : 0;
    return true;
  }

  private boolean startBatch(Device device) {
    Arrays.fill(batch, 0);
    buckets = 0;
    for (int field = 0; field < sources.length && running * Wave.WORDS < batch.length; field++) {
      if (sources[field] != routes.sources[field]) {
        sources[field] = routes.sources[field];
        int at = running++ * Wave.WORDS;
        batch[at + Wave.FIELD] = field;
        batch[at + Wave.SOURCE] = sources[field];
        batch[at + Wave.SIZES] = 1;
      }
    }
    if (running > 0) {
      commands.write(waves, 0, batch.clone(), 0, running * Wave.WORDS);
      commands.launch(SwarmKernel.CLEAR.on(device), running * cells, waves, queues, fields);
    }
    return running > 0;
  }

  private boolean hasQueuedCells() {
    boolean queued = false;
    boolean inStep = true;
    for (int at = 0; at < running * Wave.WORDS; at += Wave.WORDS) {
      for (int i = 0; i < Wave.SIZE_WORDS; i++) {
        queued |= batch[at + Wave.SIZES + i] != 0;
      }
      for (int lane = 0; lane < Wave.LANES; lane++) {
        inStep &= batch[at + Wave.BUCKET + lane] == buckets;
      }
    }
    int longest = cells * FieldKernels.DIAGONAL / FieldKernels.STRAIGHT + Wave.SIZE_WORDS;
    if (!inStep || (queued && buckets > longest)) {
      throw DeviceException.wrongAnswer("a flow field did not spread as it must");
    }
    return queued;
  }
}
