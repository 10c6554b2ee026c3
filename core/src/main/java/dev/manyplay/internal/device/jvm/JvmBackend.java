package dev.manyplay.internal.device.jvm;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.Session;

/** The reference: one device that runs a kernel's own bytecode on threads of this JVM. */
public final class JvmBackend {
  /** The name of the backend, of its one device and of its compiler. */
  public static final String NAME = "jvm";

  /** Several lanes a thread, so that one long lane does not leave the others idle. */
  private static final int LANES_PER_THREAD = 16;

  private JvmBackend() {}

  public static Adapter adapter(DeviceSettings settings) {
    int threads = settings.hostThreads();
    long memory = Runtime.getRuntime().maxMemory() / 2;
    return new JvmAdapter(
        new DeviceFacts(
            NAME,
            "JVM, " + threads + (threads == 1 ? " thread" : " threads"),
            NAME,
            "Java " + Runtime.version(),
            false,
            threads * LANES_PER_THREAD,
            memory,
            memory,
            false,
            ""),
        threads);
  }

  private record JvmAdapter(DeviceFacts facts, int threads) implements Adapter {
    @Override
    public Session open() {
      return new JvmSession(threads);
    }
  }
}
