package dev.manyplay.internal.spark;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.Wrappers;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.jspecify.annotations.Nullable;

/**
 * An executor's one engine, which all its tasks share. Tasks with other settings replace it, and
 * the old one closes when its last task ends.
 */
final class ExecutorEngine {
  private static @Nullable ExecutorEngine current;

  private final String key;
  private final Engine engine;

  /** Its tasks, and one more while it is current. */
  private int users = 1;

  /** One task's use of the engine. */
  static final class Lease implements AutoCloseable {
    private final ExecutorEngine shared;

    private Lease(ExecutorEngine shared) {
      this.shared = shared;
    }

    EngineCore core() {
      return Wrappers.unwrap(shared.engine);
    }

    @Override
    public void close() {
      release(shared);
    }
  }

  private ExecutorEngine(ExecutorSettings settings) {
    key = settings.key();
    int cores =
        SparkEnv.get()
            .conf()
            .getInt("spark.executor.cores", Runtime.getRuntime().availableProcessors());
    Engine.Builder builder =
        Engine.builder()
            .backend(settings.backend)
            .isolate(settings.isolate)
            .hostThreads(settings.hostThreads == 0 ? cores : settings.hostThreads);
    if (settings.longestLaunch != null) {
      builder.longestLaunch(settings.longestLaunch);
    }
    boolean jvm = settings.devices.toString().equals(Devices.jvm().toString());
    List<String> addresses = jvm ? List.of() : AssignedGpus.addresses();
    Devices devices =
        addresses.isEmpty()
            ? settings.devices
            : AssignedGpus.devices(addresses, builder.discover());
    engine = builder.devices(devices).open();
  }

  static synchronized Lease lease(ExecutorSettings settings) {
    ExecutorEngine shared = current;
    if (shared == null || !shared.key.equals(settings.key())) {
      retire();
      shared = new ExecutorEngine(settings);
      current = shared;
    }
    shared.users++;
    return new Lease(shared);
  }

  /** Closes the engine once no task uses it. */
  static synchronized void retire() {
    if (current != null) {
      release(current);
      current = null;
    }
  }

  private static synchronized void release(ExecutorEngine shared) {
    if (--shared.users == 0) {
      shared.engine.close();
    }
  }
}
