package dev.manyplay.internal.device.worker;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.NativeHandles;
import dev.manyplay.internal.device.Threads;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.System.Logger.Level;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A running worker, as its parent sees it. One thread at a time. */
public final class WorkerProcess implements Channel.Peer, AutoCloseable {
  private static final long EXIT_WAIT_MILLIS = 1000;
  private static final Path SHELL = Path.of("/bin/sh");

  private final Path file;
  private final WorkerFiles files;
  private final Channel channel;
  private final Process process;
  private final @Nullable Process guard;
  private final Thread listener;
  private final WorkerOutput output = new WorkerOutput();
  private @Nullable Duration limit;
  private long started;
  private int jobs;
  private @Nullable String ended;

  public static WorkerProcess start(WorkerCommand command) {
    Path file = null;
    try {
      file = Channel.createFile();
      return new WorkerProcess(command, file);
    } catch (IOException e) {
      if (file != null) {
        delete(file);
      }
      throw new DeviceException(Reason.LOST, "cannot start a worker process: " + e, e);
    }
  }

  private WorkerProcess(WorkerCommand command, Path file) throws IOException {
    this.file = file;
    channel = Channel.parent(file, this);
    files = new WorkerFiles(file);
    Greeting greeting;
    try {
      greeting = Greeting.to(file, files.tempFolder());
      process = command.builder(files).start();
    } catch (IOException e) {
      files.delete();
      throw e;
    }
    NativeHandles.acquired();
    guard = startGuard(process.pid(), file, files.folder());
    listener = Threads.daemon("worker-" + process.pid(), this::listen);
    listener.start();
    try {
      greeting.write(process.getOutputStream());
    } catch (IOException e) {
      // The first request finds the worker dead, and reports its last words.
      log("a worker's input is closed", e);
    }
  }

  /**
   * A worker halts when its input closes, but a driver that hangs while loading holds a lock that
   * halting needs. So a shell waits on a second pipe, and kills the worker if this process dies.
   */
  private static @Nullable Process startGuard(long worker, Path file, Path folder) {
    try {
      String script = "trap '' INT HUP TERM; read -r line; kill -9 \"$0\"; rm -rf \"$1\" \"$2\"";
      // Under Wine the shell exists, but a Windows process number means another process to it.
      return File.separatorChar == '/' && Files.isExecutable(SHELL)
          ? new ProcessBuilder(
                  SHELL.toString(),
                  "-c",
                  script,
                  Long.toString(worker),
                  file.toString(),
                  folder.toString())
              .start()
          : null;
    } catch (IOException e) {
      log("cannot start a worker's guard", e);
      return null;
    }
  }

  private void listen() {
    byte[] bytes = new byte[4096];
    try (InputStream in = process.getInputStream()) {
      int count;
      while ((count = in.read(bytes)) >= 0) {
        channel.wake();
        if (count > 1 || bytes[0] != WorkerMain.RING) {
          output.add(bytes, count);
        }
      }
    } catch (IOException e) {
      log("a worker's output broke off", e);
    }
    if (awaitExit(process) && guard != null) {
      // The worker's number may now go to another process.
      guard.destroyForcibly();
    }
    channel.wake();
  }

  /** Starts a request. Its arguments go to the channel; {@link #reply} sends it. */
  Channel request(Wire.Request request, @Nullable Duration timeLimit) {
    if (ended != null) {
      throw new DeviceException(Reason.LOST, ended);
    }
    jobs += request == Wire.Request.ASK ? 1 : 0;
    limit = timeLimit;
    started = timeLimit == null ? 0 : System.nanoTime();
    channel.rewind();
    channel.putConstant(request);
    return channel;
  }

  /** Returns the channel at the start of the result, or throws what the worker threw. */
  Channel reply() {
    channel.exchange();
    Wire.expectDone(channel);
    return channel;
  }

  /** Returns a job's serializable result. Failures are as {@link Workers} describes. */
  @SuppressWarnings("unchecked") // The worker ran this very job.
  public <T> T ask(WorkerTask<T> job, Duration timeLimit) {
    byte[] bytes = Wire.serialize(job);
    request(Wire.Request.ASK, timeLimit).putBytes(bytes);
    return (T) Wire.deserialize(reply().getBytes());
  }

  /** Returns the first megabyte of all that the worker printed before its last answer. */
  public String transcript() {
    return output.transcript(ended == null ? jobs : 0);
  }

  @Override
  public void ring() {
    try {
      OutputStream out = process.getOutputStream();
      out.write(WorkerMain.RING);
      out.flush();
    } catch (IOException e) {
      log("a worker's input is closed", e);
    }
  }

  @Override
  public void checkWaiting() {
    if (Thread.currentThread().isInterrupted()) {
      throw abort(Reason.HUNG, "interrupted while waiting for the worker process");
    } else if (!process.isAlive()) {
      Threads.join(listener, EXIT_WAIT_MILLIS);
      throw abort(Reason.LOST, "the worker process ended with status " + process.exitValue());
    } else if (limit != null && System.nanoTime() - started > limit.toNanos()) {
      throw abort(Reason.HUNG, "the worker process gave no answer in " + limit.toSeconds() + " s");
    }
  }

  private DeviceException abort(Reason reason, String message) {
    String said = output.summary();
    String explained = said.isEmpty() ? message : message + ": " + said;
    kill();
    end(explained);
    return new DeviceException(reason, explained);
  }

  private void kill() {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
    }
    process.destroyForcibly();
    awaitExit(process);
  }

  /** Lets the worker close its device, and kills it if that takes long. */
  @Override
  public void close() {
    if (ended == null) {
      try {
        process.getOutputStream().close();
      } catch (IOException e) {
        log("a worker's input is closed", e);
      }
      awaitExit(process);
      kill();
      end("the worker process is closed");
    }
  }

  private void end(String why) {
    ended = why;
    if (guard != null) {
      guard.destroyForcibly();
      awaitExit(guard);
    }
    Threads.join(listener, EXIT_WAIT_MILLIS);
    delete(file);
    try {
      files.delete();
    } catch (IOException e) {
      log("cannot remove " + files.folder(), e);
    }
    NativeHandles.released();
  }

  private static boolean awaitExit(Process process) {
    boolean interrupted = Thread.interrupted();
    try {
      return process.waitFor(EXIT_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      log("cannot remove " + file, e);
    }
  }

  private static void log(String message, IOException cause) {
    System.getLogger(WorkerProcess.class.getName()).log(Level.DEBUG, message, cause);
  }
}
