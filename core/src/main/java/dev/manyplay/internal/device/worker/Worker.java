package dev.manyplay.internal.device.worker;

import java.time.Duration;

/** A worker process that runs jobs one after another. One thread at a time. */
public final class Worker implements AutoCloseable {
  private final WorkerProcess process;

  public Worker(WorkerCommand command) {
    process = WorkerProcess.start(command);
  }

  /** Returns a job's serializable result. Failures are as {@link Workers} describes. */
  @SuppressWarnings("unchecked") // The worker ran this very job.
  public <T> T ask(WorkerTask<T> job, Duration limit) {
    byte[] request = Wire.serialize(job);
    process.request(Wire.Request.ASK, limit).putBytes(request);
    return (T) Wire.deserialize(process.reply().getBytes());
  }

  /** Returns the first megabyte of all that the worker printed before its last answer. */
  public String transcript() {
    return process.transcript();
  }

  @Override
  public void close() {
    process.close();
  }
}
