package dev.manyplay.internal.tornado;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.device.worker.WorkerCommand;
import dev.manyplay.internal.device.worker.WorkerTask;
import dev.manyplay.internal.device.worker.Workers;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.List;

/** A session in a TornadoVM worker, and the folder through which that worker loads classes. */
final class WorkerSession implements Session {
  private static final System.Logger LOG = System.getLogger(TornadoBackend.class.getName());

  private final Session remote;
  private final WorkFolder folder;

  private WorkerSession(Session remote, WorkFolder folder) {
    this.remote = remote;
    this.folder = folder;
  }

  static Session open(WorkerCommand command, String id) {
    WorkFolder folder = WorkFolder.create();
    try {
      WorkerCommand withFolder =
          command
              .withClassPath(List.of(folder.path()))
              // TornadoVM writes the log of a failed build under its home.
              .withEnvironment(Sdk.HOME_VARIABLE, folder.path().toString());
      WorkerTask<Session> opener = new OpenSdkSession(id, folder.path().toString());
      return new WorkerSession(Workers.open(withFolder, opener), folder);
    } catch (DeviceException e) {
      folder.delete();
      throw e;
    }
  }

  private record OpenSdkSession(String id, String folder) implements WorkerTask<Session> {
    @Override
    public Session run() {
      return TornadoDriver.load().open(id, Path.of(folder));
    }
  }

  @Override
  public int load(KernelImage image) {
    int kernel = remote.load(image);
    LOG.log(
        Level.DEBUG, () -> image.program().name() + " is compiled by " + remote.compiler(kernel));
    return kernel;
  }

  @Override
  public void unload(int kernel) {
    remote.unload(kernel);
  }

  @Override
  public int allocate(Kind kind, int length) {
    return remote.allocate(kind, length);
  }

  @Override
  public void free(int buffer) {
    remote.free(buffer);
  }

  @Override
  public Timings execute(List<Command> commands) {
    return remote.execute(commands);
  }

  @Override
  public String compiler(int kernel) {
    return remote.compiler(kernel).split(TornadoDriver.BECAUSE, 2)[0];
  }

  @Override
  public boolean demote(int kernel) {
    return remote.demote(kernel);
  }

  @Override
  public void close() {
    try {
      remote.close();
    } finally {
      folder.delete();
    }
  }
}
