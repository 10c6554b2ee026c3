package dev.manyplay.swarm;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.device.jvm.JvmBackend;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.testing.TestDevices;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/**
 * A device with memory of its own that runs on the JVM, and whose driver a test can meddle with.
 */
final class StandIn implements Adapter {
  /** Runs one list of commands in place of the session. Calls count from 0. */
  interface Driver {
    Driver HONEST = (call, session, commands) -> session.execute(commands);

    Timings execute(int call, Session session, List<Command> commands);
  }

  final AtomicInteger calls = new AtomicInteger();
  final AtomicInteger liveBuffers = new AtomicInteger();
  private final String id;
  private final Driver driver;

  StandIn(int number, Driver driver) {
    this.id = "stand-in:" + number;
    this.driver = driver;
  }

  static List<StandIn> honest(int count) {
    return IntStream.range(0, count).mapToObj(i -> new StandIn(i, Driver.HONEST)).toList();
  }

  @Override
  public DeviceFacts facts() {
    return new DeviceFacts(id, id, "test", "1", false, 64, 1L << 32, 1L << 30, false, "");
  }

  @Override
  public Session open() {
    Session real =
        JvmBackend.adapter(new DeviceSettings(TestDevices.cacheFolder(), 1, false)).open();
    return new Session() {
      @Override
      public int load(KernelImage image) {
        return real.load(image);
      }

      @Override
      public void unload(int kernel) {
        real.unload(kernel);
      }

      @Override
      public int allocate(Kind kind, int length) {
        liveBuffers.incrementAndGet();
        return real.allocate(kind, length);
      }

      @Override
      public void free(int buffer) {
        liveBuffers.decrementAndGet();
        real.free(buffer);
      }

      @Override
      public Timings execute(List<Command> commands) {
        return driver.execute(calls.getAndIncrement(), real, commands);
      }

      @Override
      public String compiler(int kernel) {
        return real.compiler(kernel);
      }

      @Override
      public void close() {
        real.close();
      }
    };
  }
}
