package dev.manyplay.internal.spark;

import dev.manyplay.Devices;
import dev.manyplay.internal.schedule.Settings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** How each executor opens its engine. */
public final class ExecutorSettings extends Settings<ExecutorSettings> {
  public Devices devices = Devices.all();
  public String backend = "opencl";

  /** 0 stands for the executor's cores. */
  public int hostThreads;

  public @Nullable Duration longestLaunch;
  public boolean isolate;

  /** Is equal for equal settings. */
  String key() {
    return devices + " " + backend + " " + hostThreads + " " + longestLaunch + " " + isolate;
  }
}
