package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.kernel.LaunchProof;
import java.util.ArrayList;
import java.util.List;

/**
 * Transfers and launches that go to a device in one round trip, with the {@link LaunchProof} that
 * they ran. Every kernel takes the control buffer as its first. After {@link #run} the list is
 * empty, and can be filled again.
 */
public final class CommandList {
  private final Device device;
  private final int controlBuffer;
  private final int[] control;
  private final List<Command> commands = new ArrayList<>();
  private int[] reply = {};
  private int signed;
  private int receipted;
  private int receiptSum;

  /**
   * @param control what each run first writes to the control buffer, as it is then
   */
  public CommandList(Device device, int controlBuffer, int[] control) {
    this.device = device;
    this.controlBuffer = controlBuffer;
    this.control = control;
  }

  /** The array is not copied: its contents at the time of the run count. */
  public void write(int buffer, int offset, Object array, int from, int count) {
    commands.add(new Command.Write(buffer, offset, array, from, count));
  }

  public void read(int buffer, int offset, Object array, int to, int count) {
    commands.add(new Command.Read(buffer, offset, array, to, count));
  }

  /** Adds a launch of a kernel that signs, which {@link #run} checks. No lanes mean no launch. */
  public void launch(int kernel, int lanes, int... buffers) {
    signed += add(kernel, lanes, buffers);
  }

  /** Adds a launch whose lanes leave receipts, which the caller reads and checks. */
  public void launchWithReceipts(int kernel, int lanes, int... buffers) {
    receipted += add(kernel, lanes, buffers);
  }

  /**
   * Runs the commands under a new nonce, and returns the nanoseconds that the kernels took.
   *
   * @throws DeviceException if a signature is missing, or a lane raised the fault flag
   */
  public long run() {
    return runInTurn(List.of(this));
  }

  /** Does as {@link #run} for lists of one device, one after another in a single round trip. */
  public static long runInTurn(List<CommandList> lists) {
    List<Command> all = new ArrayList<>();
    for (CommandList list : lists) {
      list.appendTo(all);
    }
    long start = System.nanoTime();
    long nanos = lists.get(0).device.execute(all).kernelNanos();
    for (CommandList list : lists) {
      list.checkAndClear();
    }
    return nanos > 0 ? nanos : System.nanoTime() - start;
  }

  /** Receipts are proof enough, and a further transfer would slow the smallest batches. */
  private boolean readsControl() {
    return signed > 0 || receipted == 0;
  }

  private void appendTo(List<Command> all) {
    control[LaunchProof.NONCE] = device.nonce();
    all.add(new Command.Write(controlBuffer, 0, control, 0, control.length));
    all.addAll(commands);
    if (readsControl()) {
      reply = reply.length == 0 ? new int[control.length] : reply;
      all.add(new Command.Read(controlBuffer, 0, reply, 0, reply.length));
    }
  }

  private void checkAndClear() {
    int nonce = nonce();
    if (readsControl()
        && (reply[LaunchProof.NONCE] != nonce || reply[LaunchProof.SIGNATURES] != nonce * signed)) {
      throw DeviceException.wrongAnswer(
          reply[LaunchProof.NONCE] == 1 ? "a kernel faulted" : "a kernel never ran");
    }
    receiptSum += nonce * receipted;
    commands.clear();
    signed = 0;
    receipted = 0;
  }

  /** Returns the nonce of the last run, which a {@link LaunchProof#receipt} must hold. */
  public int nonce() {
    return control[LaunchProof.NONCE];
  }

  /** Returns whether a lane has called {@link LaunchProof#addReceipt} in each launch so far. */
  public boolean isComplete(int receipt) {
    return receipt == receiptSum;
  }

  /** Returns a word of the control buffer as the last run with a signature left it. */
  public int reply(int word) {
    return reply[word];
  }

  private int add(int kernel, int lanes, int[] buffers) {
    if (lanes == 0) {
      return 0;
    }
    List<Integer> arguments = new ArrayList<>(buffers.length + 1);
    arguments.add(controlBuffer);
    for (int buffer : buffers) {
      arguments.add(buffer);
    }
    commands.add(new Command.Launch(kernel, lanes, arguments));
    return 1;
  }
}
