package dev.manyplay.spark.shipped;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.util.TaskCompletionListener;

/** A fault for the next task, which claims it by deleting a file. */
public final class Faults implements SparkPlugin, ExecutorPlugin {
  public static final String FOLDER_KEY = "spark.test.faults";

  /** The task does all its work and then fails, so that it runs twice. */
  public static final String REPEAT = "repeat";

  /** The executor dies while the task waits for its devices, or at the latest as it ends. */
  public static final String HALT = "halt";

  private Path folder;

  @Override
  public DriverPlugin driverPlugin() {
    return null;
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return this;
  }

  @Override
  public void init(PluginContext context, Map<String, String> extra) {
    folder = Path.of(context.conf().get(FOLDER_KEY));
  }

  @Override
  public void onTaskStart() {
    if (claims(REPEAT)) {
      atEnd(
          task -> {
            throw new IllegalStateException("the test loses this result");
          });
    } else if (claims(HALT)) {
      atEnd(task -> Runtime.getRuntime().halt(1));
      Thread task = Thread.currentThread();
      new Thread(() -> haltAtWork(task)).start();
    }
  }

  private static void atEnd(TaskCompletionListener listener) {
    TaskContext.get().addTaskCompletionListener(listener);
  }

  private static void haltAtWork(Thread task) {
    while (Arrays.stream(task.getStackTrace())
        .noneMatch(frame -> frame.getClassName().matches(".*\\.(Latch|OutcomeQueue)"))) {
      LockSupport.parkNanos(1_000_000);
    }
    Runtime.getRuntime().halt(1);
  }

  private boolean claims(String fault) {
    try {
      return Files.deleteIfExists(folder.resolve(fault));
    } catch (IOException e) {
      return false;
    }
  }
}
