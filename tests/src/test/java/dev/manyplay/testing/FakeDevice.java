package dev.manyplay.testing;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.device.jvm.JvmBackend;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** A device that works on one JVM thread, or on a real device, and misbehaves to order. */
public final class FakeDevice implements Adapter {
  /** Stands between the scheduler and each {@link Session#execute}. */
  @FunctionalInterface
  public interface Driver {
    /** {@code number} counts this device's calls from 0, the self-tests first. */
    Timings execute(int number, List<Command> commands, Supplier<Timings> honestly);
  }

  public final AtomicInteger opens = new AtomicInteger();
  public final AtomicInteger executes = new AtomicInteger();
  public final AtomicInteger loads = new AtomicInteger();
  public final AtomicInteger allocations = new AtomicInteger();

  /** Sessions, kernels and buffers that have not been released. */
  public final AtomicInteger handles = new AtomicInteger();

  /** The lowered kernels that have been loaded. */
  public final List<Program> programs = new CopyOnWriteArrayList<>();

  public final AtomicLong peakBytes = new AtomicLong();
  public volatile Driver driver = (number, commands, honestly) -> honestly.get();
  public volatile Runnable onOpen = () -> {};
  public volatile Runnable onLoad = () -> {};

  /** Whether a kernel can be demoted, which makes the driver honest. */
  public volatile boolean demotes;

  /** With more than this allocated, launches run out of memory. */
  public volatile long freeBytes = Long.MAX_VALUE;

  private final DeviceFacts facts;
  private final Adapter real;

  public FakeDevice(String id, boolean gpu, int lanes, Adapter real) {
    this.real = real;
    // A driver's limits go by its device's name.
    String name = TestDevices.isLlvmpipe(real) ? real.facts().name() : "fake";
    facts = new DeviceFacts(id, name, "fake", "1", gpu, lanes, 1L << 30, 1L << 28, false, "");
  }

  /** Passes for the real device in every fact. */
  public FakeDevice(Adapter real) {
    this.real = real;
    facts = real.facts();
  }

  public static FakeDevice cpu(String id) {
    return new FakeDevice(id, false, 32, oneThread());
  }

  /** Returns a device with enough lanes for it to add up its own tallies. */
  public static FakeDevice gpu(String id) {
    return new FakeDevice(id, true, 1024, oneThread());
  }

  public static DeviceException failure(Reason reason) {
    return new DeviceException(reason, "injected");
  }

  /** Blocks until the thread is interrupted, as a worker process that is then killed. */
  public static DeviceException hang() {
    try {
      new CountDownLatch(1).await();
      throw new AssertionError("nobody opens this latch");
    } catch (InterruptedException e) {
      return failure(Reason.LOST);
    }
  }

  /**
   * Adds one to the second long of every {@code stride} that the commands have read, or to the
   * second int of every half stride.
   */
  public static void corrupt(List<Command> commands, int stride) {
    for (Command command : commands) {
      if (command instanceof Command.Read read && read.array() instanceof long[] longs) {
        for (int i = 1; i < read.count(); i += stride) {
          longs[read.to() + i]++;
        }
      } else if (command instanceof Command.Read read && read.array() instanceof int[] ints) {
        for (int i = 1; i < read.count(); i += stride / 2) {
          ints[read.to() + i]++;
        }
      }
    }
  }

  @Override
  public DeviceFacts facts() {
    return facts;
  }

  @Override
  public Session open() {
    opens.incrementAndGet();
    onOpen.run();
    handles.incrementAndGet();
    return new FakeSession(real.open());
  }

  private static Adapter oneThread() {
    return JvmBackend.adapter(new DeviceSettings(TestDevices.cacheFolder(), 1, false));
  }

  private final class FakeSession implements Session {
    private final Session session;
    private final Map<Integer, Long> buffers = new HashMap<>();
    private int kernels;
    private boolean demoted;

    FakeSession(Session session) {
      this.session = session;
    }

    @Override
    public int load(KernelImage image) {
      loads.incrementAndGet();
      onLoad.run();
      if (image.isLowered()) {
        programs.add(image.program());
      }
      int kernel = session.load(image);
      kernels++;
      handles.incrementAndGet();
      return kernel;
    }

    @Override
    public void unload(int kernel) {
      session.unload(kernel);
      kernels--;
      handles.decrementAndGet();
    }

    @Override
    public int allocate(Kind kind, int length) {
      int buffer = session.allocate(kind, length);
      buffers.put(buffer, (long) length * kind.bytes());
      allocations.incrementAndGet();
      handles.incrementAndGet();
      peakBytes.accumulateAndGet(bytes(), Math::max);
      return buffer;
    }

    @Override
    public void free(int buffer) {
      session.free(buffer);
      buffers.remove(buffer);
      handles.decrementAndGet();
    }

    @Override
    public Timings execute(List<Command> commands) {
      if (freeBytes != Long.MAX_VALUE && bytes() > freeBytes) {
        throw failure(Reason.OUT_OF_MEMORY);
      }
      int number = executes.getAndIncrement();
      return demoted
          ? session.execute(commands)
          : driver.execute(number, commands, () -> session.execute(commands));
    }

    @Override
    public String compiler(int kernel) {
      return demoted ? "demoted" : "fake";
    }

    @Override
    public boolean demote(int kernel) {
      boolean possible = demotes && !demoted;
      demoted |= possible;
      return possible;
    }

    @Override
    public void close() {
      session.close();
      handles.addAndGet(-1 - kernels - buffers.size());
    }

    private long bytes() {
      return buffers.values().stream().mapToLong(Long::longValue).sum();
    }
  }
}
