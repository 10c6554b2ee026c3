package dev.manyplay.internal.device.worker;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Backend;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.LeftOut;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.ir.Program;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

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
    try (Worker worker = new Worker(command)) {
      return worker.ask(job, limit);
    }
  }

  /** Opens a session in a worker of its own, which ends when the session is closed. */
  public static Session open(WorkerCommand command, WorkerTask<Session> opener) {
    byte[] request = Wire.serialize(opener);
    WorkerProcess worker = WorkerProcess.start(command);
    try {
      worker.request(Wire.Request.OPEN, START_LIMIT).putBytes(request);
      worker.reply();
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

  /** Returns an adapter whose every session is opened by a job in a worker. */
  public static Adapter adapter(
      DeviceFacts facts, WorkerCommand command, WorkerTask<Session> opener) {
    return new Isolated(facts, command, opener);
  }

  /** Lists the devices of a backend that only workers load, by its no-argument constructor. */
  public static List<Adapter> discover(
      WorkerCommand command, String backendClass, DeviceSettings settings) {
    Hosted backend =
        new Hosted(backendClass, settings.cacheFolder().toString(), settings.hostThreads());
    List<Adapter> adapters = new ArrayList<>();
    for (DeviceFacts facts : ask(command, new ListDevices(backend), START_LIMIT)) {
      adapters.add(
          facts.usable()
              ? adapter(isolated(facts), command, new OpenDevice(backend, facts.id()))
              : new LeftOut(facts));
    }
    return adapters;
  }

  private static DeviceFacts isolated(DeviceFacts facts) {
    return new DeviceFacts(
        facts.id(),
        facts.name(),
        facts.backend(),
        facts.driver(),
        facts.gpu(),
        facts.lanes(),
        facts.memoryBytes(),
        facts.maxBufferBytes(),
        true,
        facts.reason());
  }

  private record Isolated(DeviceFacts facts, WorkerCommand command, WorkerTask<Session> opener)
      implements Adapter {
    @Override
    public Session open() {
      return Workers.open(command, opener);
    }
  }

  private record Hosted(String backendClass, String cacheFolder, int hostThreads)
      implements Serializable {
    List<Adapter> adapters() {
      try {
        Backend backend =
            Class.forName(backendClass).asSubclass(Backend.class).getConstructor().newInstance();
        return backend.discover(new DeviceSettings(Path.of(cacheFolder), hostThreads, false));
      } catch (ReflectiveOperationException e) {
        Throwable cause = e.getCause() == null ? e : e.getCause();
        throw new DeviceException(
            DeviceException.Reason.UNSUPPORTED, "cannot make " + backendClass + ": " + cause, e);
      }
    }
  }

  private record ListDevices(Hosted backend) implements WorkerTask<List<DeviceFacts>> {
    @Override
    public List<DeviceFacts> run() {
      return backend.adapters().stream().map(Adapter::facts).toList();
    }
  }

  private record OpenDevice(Hosted backend, String id) implements WorkerTask<Session> {
    @Override
    public Session run() {
      for (Adapter adapter : backend.adapters()) {
        if (adapter.facts().id().equals(id)) {
          return adapter.open();
        }
      }
      throw new DeviceException(DeviceException.Reason.LOST, "the worker does not see " + id);
    }
  }
}
