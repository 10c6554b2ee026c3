package dev.manyplay.internal.distill;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.layers.DenseLayers;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.layers.Optimiser;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.LaunchSizer;
import dev.manyplay.internal.schedule.ResidentJob;
import dev.manyplay.internal.schedule.SelfTest;
import dev.manyplay.internal.swarm.kernel.Layout;
import dev.manyplay.internal.swarm.kernel.Layout.Sample;
import dev.manyplay.internal.swarm.kernel.Observation;
import java.util.List;
import java.util.Random;

/**
 * The updates of one round, on the first device. A step is an update, and the samples stay there.
 */
final class ImitationJob implements ResidentJob {
  private static final int MOST_UPDATES_AT_ONCE = 256;
  private static final int WARM_UP = 100;
  private static final double RATE = 0.003;
  private static final double WEIGHT_DECAY = 0.01;

  /** None, as the rate ends at 0. */
  private static final double AVERAGING = 1;

  private static final int TESTED_ROWS = 8;

  /** The optimiser's state, as of the last checkpoint, and the updates of earlier rounds. */
  static final class Progress {
    float[] state;
    long earlierUpdates;

    Progress(float[] state) {
      this.state = state;
    }
  }

  private final DeviceGroup devices;
  private final DistillConfig config;
  private final int round;
  private final Progress progress;
  private final Buffers buffers;

  ImitationJob(
      DeviceGroup devices,
      DistillConfig config,
      NetworkShape shape,
      int round,
      List<EpisodeLog> logs,
      Progress progress) {
    this.devices = devices;
    this.config = config;
    this.round = round;
    this.progress = progress;
    buffers = devices.call(-1, device -> new Buffers(device, shape, logs));
  }

  @Override
  public long step(long from, long most) {
    int updates = (int) Math.min(MOST_UPDATES_AT_ONCE, Math.min(most, buffers.sizer.limit()));
    int[] plan = new int[updates * Optimiser.Update.WORDS];
    for (int i = 0; i < updates; i++) {
      update(from + i).writeTo(plan, i);
    }
    devices.runOnFirst(updates, device -> buffers.learn(device, plan, updates));
    return updates;
  }

  @Override
  public void checkpoint() {
    progress.state = devices.call(0, device -> buffers.optimiser.readState());
  }

  /** The rate rises quickly, and falls to 0 by the end of the round. */
  private Optimiser.Update update(long index) {
    long number = progress.earlierUpdates + index + 1;
    double rate =
        RATE
            * Math.min(1, (index + 1.0) / WARM_UP)
            * (1 - (double) index / config.updatesOf(round));
    RandomStream random = new RandomStream();
    random.family(config.seed, -2);
    random.start(number);
    return new Optimiser.Update(
        number, 0, random.nextBits(), round == 0 ? rate : rate / 2, WEIGHT_DECAY, AVERAGING);
  }

  private static int kernel(Device device, String method) {
    return device.kernel(
        KernelCache.plain(ImitationKernels.class, method, "", () -> new Object[0]),
        () -> selfTest(method));
  }

  private static SelfTest selfTest(String method) {
    Random random = new Random(1);
    int[] control = new int[ImitationKernels.CONTROL_WORDS];
    control[LaunchProof.NONCE] = 3;
    control[ImitationKernels.SAMPLES] = TESTED_ROWS;
    int[] schedule = new int[Optimiser.Update.WORDS];
    new Optimiser.Update(1, 0, 7, 0, 0, 0).writeTo(schedule, 0);
    int[] samples = new int[TESTED_ROWS * Sample.TRAINING_WORDS];
    for (int i = 0; i < samples.length; i++) {
      Layout.putReal(samples, i, random.nextFloat() - 0.5f);
    }
    byte[] inputs = new byte[TESTED_ROWS * Observation.INPUTS];
    random.nextBytes(inputs);
    short[] outputs = new short[TESTED_ROWS * Observation.ROW_OUTPUTS];
    for (int i = 0; i < outputs.length; i++) {
      outputs[i] = (short) (random.nextInt() >> 25);
    }
    return method.equals("draw")
        ? new SelfTest("drawing", TESTED_ROWS * Sample.LABEL_X, control, schedule, samples, inputs)
        : new SelfTest(
            "imitation",
            TESTED_ROWS,
            control,
            schedule,
            samples,
            inputs,
            outputs,
            new short[outputs.length]);
  }

  /** Used on the device's thread. */
  private final class Buffers {
    final Optimiser optimiser;
    final LaunchSizer sizer;
    private final int[] control = new int[ImitationKernels.CONTROL_WORDS];
    private final CommandList commands;
    private final DenseLayers layers;
    private final int samples;
    private final int schedule;

    Buffers(Device device, NetworkShape shape, List<EpisodeLog> logs) {
      DenseLayers.prepare(device, true);
      optimiser = new Optimiser(device, shape, progress.state);
      sizer = device.newSizer(1, LaunchSizer.USUAL_GROWTH);
      commands = new CommandList(device, device.allocate(Kind.INT, control.length), control);
      layers = new DenseLayers(device, shape, config.batch, true);
      schedule = device.allocate(Kind.INT, MOST_UPDATES_AT_ONCE * Optimiser.Update.WORDS);
      int count = logs.stream().mapToInt(log -> log.size).sum();
      control[ImitationKernels.SAMPLES] = count;
      samples = device.allocate(Kind.INT, count * Sample.TRAINING_WORDS);
      int at = 0;
      for (EpisodeLog log : logs) {
        device.execute(List.of(new Command.Write(samples, at, log.samples, 0, log.samples.length)));
        at += log.samples.length;
      }
      short[] zeros = new short[config.batch * Observation.ROW_OUTPUTS];
      commands.write(layers.outputGradients(), 0, zeros, 0, zeros.length);
      optimiser.describe(control, layers, config.batch, 0);
      optimiser.round(commands, control, false);
      commands.run();
    }

    boolean learn(Device device, int[] plan, int updates) {
      int draw = kernel(device, "draw");
      int loss = kernel(device, "loss");
      Runnable descent = optimiser.descent(commands, layers, schedule);
      optimiser.describe(control, layers, config.batch, 0);
      commands.write(schedule, 0, plan, 0, plan.length);
      for (int i = 0; i < updates; i++) {
        commands.launch(draw, config.batch * Sample.LABEL_X, schedule, samples, layers.inputs());
        layers.forward(commands, optimiser.weights, optimiser.biases, config.batch);
        commands.launch(
            loss,
            config.batch,
            schedule,
            samples,
            layers.inputs(),
            layers.outputs(),
            layers.outputGradients());
        descent.run();
      }
      sizer.record(updates, commands.run());
      return false;
    }
  }
}
