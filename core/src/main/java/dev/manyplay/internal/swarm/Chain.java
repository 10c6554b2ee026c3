package dev.manyplay.internal.swarm;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.kernel.LaunchLog;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Commands that go to a device together, between a control block and the check of its log. */
final class Chain {
  /** What the next run sends. Its counters stay zero. */
  final int[] control = new int[Control.WORDS];

  private final int[] reply = new int[Control.WORDS];
  private final List<Command> commands = new ArrayList<>();
  private final int[] kernels = new int[Stage.values().length];
  private final int controlBuffer;
  private int launches;

  Chain(int controlBuffer) {
    this.controlBuffer = controlBuffer;
  }

  /** Looks up the stages' kernels, whose handles last for one pinned call. */
  @SuppressWarnings("EnumOrdinal")
  void bind(Device device, List<Stage> stages) {
    for (Stage stage : stages) {
      kernels[stage.ordinal()] = stage.on(device);
    }
  }

  void add(Command command) {
    if (commands.isEmpty()) {
      commands.add(new Command.Write(controlBuffer, 0, control, 0, control.length));
    }
    commands.add(command);
  }

  /** Adds a launch whose first buffer is the control block. No lanes mean no launch. */
  @SuppressWarnings("EnumOrdinal")
  void launch(Stage stage, int lanes, int... buffers) {
    if (lanes > 0) {
      List<Integer> arguments = new ArrayList<>(buffers.length + 1);
      arguments.add(controlBuffer);
      Arrays.stream(buffers).forEach(arguments::add);
      add(new Command.Launch(kernels[stage.ordinal()], lanes, arguments));
      launches++;
    }
  }

  /** Runs what was added, and checks that all of it ran. */
  Timings run(Device device) {
    device.checkWanted();
    int nonce = 2 * device.nonce() + 1;
    control[LaunchLog.NONCE] = nonce;
    add(new Command.Read(controlBuffer, 0, reply, 0, reply.length));
    Timings timings = device.execute(List.copyOf(commands));
    if (!LaunchLog.isComplete(reply, nonce, launches)) {
      throw DeviceException.wrongAnswer(
          reply[LaunchLog.FAULT] != 0 ? "a swarm kernel faulted" : "a swarm kernel never ran");
    }
    commands.clear();
    launches = 0;
    return timings;
  }

  /** Returns the agents that the last run moved. */
  long moved() {
    long moved = 0;
    for (int stripe = 0; stripe < Control.STRIPES; stripe++) {
      moved += reply[Control.MOVED + stripe * Control.STRIPE_WORDS];
    }
    return moved;
  }

  /** Returns the parcels that the last run packed. */
  int packed() {
    return reply[Control.PARCELS];
  }
}
