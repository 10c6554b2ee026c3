package dev.manyplay.internal.device.worker;

import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.ir.Program;
import java.time.Duration;

/**
 * Runs drivers in worker processes, where they cannot harm the host. Thread-safe.
 *
 * <p>A worker that cannot start or dies is {@code LOST}, and one that passes its time limit or
 * whose caller is interrupted is killed and {@code HUNG}.
 */
public final class Workers {
  private static final Duration START_LIMIT = Duration.ofMinutes(2);

  private Workers() {}

  /** Runs a job in a worker of its own, and returns its serializable result. */
  public static <T> T ask(WorkerCommand command, WorkerTask<T> job, Duration limit) {
    try (WorkerProcess worker = WorkerProcess.start(command)) {
      return worker.ask(job, limit);
    }
  }

  /** Opens a session in a worker of its own, which ends when the session is closed. */
  public static Session open(WorkerCommand command, WorkerTask<Session> opener) {
    return open(command, opener, false);
  }

  /** Does the same for a device that may be known to be a GPU. */
  public static Session open(WorkerCommand command, WorkerTask<Session> opener, boolean gpu) {
    byte[] request = Wire.serialize(opener);
    WorkerProcess worker = WorkerProcess.start(command);
    try {
      worker.request(Wire.Request.OPEN, START_LIMIT).putBytes(request);
      Channel channel = worker.reply();
      if (gpu) {
        channel.servesGpu();
      }
      return new RemoteSession(worker);
    } catch (RuntimeException e) {
      worker.close();
      throw e;
    }
  }

  /** Returns a program as a worker would receive it. */
  public static Program copy(Program program) {
    return (Program) Wire.deserialize(Wire.serialize(program));
  }
}
