package dev.manyplay.internal.schedule;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.lang.System.Logger.Level;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A session with its kernels and buffers. It opens on first use, and again after it is closed. */
final class ManagedDevice implements Device {
  private static final int MOST_KERNELS = 64;

  /** Work differs in cost, so a launch aims at this part of the longest. */
  private static final double LAUNCH_FILL = 0.8;

  /** Opening and building may take this many deadlines. */
  private static final int SET_UP_DEADLINES = 30;

  private static final long IDLE = Long.MIN_VALUE;
  private static final long EXPIRED = Long.MIN_VALUE + 1;

  private record BuiltKernel(int handle, String compiler) {}

  final DeviceUsage usage = new DeviceUsage();

  private final int index;
  private final Adapter adapter;
  private final DeviceFacts facts;
  private final boolean jvm;
  private final Policy policy;
  private final long cap;
  private final long fullBudget;
  private final BufferPool buffers;
  private final BufferCache cache;
  private final Map<KernelImage, BuiltKernel> kernels = new LinkedHashMap<>(16, 0.75f, true);

  /** When the call in progress counts as hung. */
  private final AtomicLong deadline = new AtomicLong(IDLE);

  /** Runs on the device's thread as it begins to open or to build. */
  Runnable onSetUp = () -> {};

  private volatile boolean opening;
  private volatile boolean building;
  private volatile long allowedNanos;
  private volatile long budget;
  private @Nullable Session session;
  private Object holder = this;
  private BooleanSupplier unwanted = () -> false;
  private long turnBytes;
  private boolean squeezed;

  // A new buffer may hold what another process left, so nonces do not start at a fixed number.
  private int nonce = ThreadLocalRandom.current().nextInt() | 1;

  ManagedDevice(int index, Adapter adapter, boolean jvm, Policy policy) {
    this.index = index;
    this.adapter = adapter;
    this.jvm = jvm;
    this.policy = policy;
    facts = adapter.facts();
    cap = jvm ? Long.MAX_VALUE : policy.memoryCap;
    // Under a cap, half is for scratch kept from earlier runs and some for headroom.
    fullBudget = Math.min(facts.maxBufferBytes(), Math.min(cap, facts.memoryBytes()) / 4);
    budget = fullBudget;
    buffers =
        new BufferPool(
            (kind, length) -> call(open -> open.allocate(kind, length)),
            this::release,
            cap,
            facts.maxBufferBytes());
    cache = new BufferCache(buffers);
  }

  @Override
  public DeviceFacts facts() {
    return facts;
  }

  @Override
  public int index() {
    return index;
  }

  @Override
  public int kernel(KernelImage image, Supplier<SelfTest> test) {
    BuiltKernel loaded = kernels.get(image);
    if (loaded == null) {
      open();
      long start = System.nanoTime();
      boolean nested = building;
      building = true;
      try {
        onSetUp.run();
        loaded = build(image, test);
      } finally {
        building = nested;
        usage.setUpNanos += nested ? 0 : System.nanoTime() - start;
      }
      kernels.put(image, loaded);
    }
    if (!jvm && image.program().isHandWritten()) {
      usage.variants.add(loaded.compiler);
    } else if (usage.compiler.isEmpty()) {
      usage.compiler = loaded.compiler;
    }
    return loaded.handle;
  }

  private BuiltKernel build(KernelImage image, Supplier<SelfTest> test) {
    if (!jvm && !image.isLowered()) {
      throw new DeviceException(Reason.UNSUPPORTED, "the code runs on the JVM only");
    }
    if (kernels.size() >= MOST_KERNELS) {
      Iterator<BuiltKernel> eldest = kernels.values().iterator();
      int handle = eldest.next().handle;
      eldest.remove();
      unload(handle);
    }
    int handle = call(open -> open.load(image));
    while (!jvm) {
      try {
        test.get().run(this, handle, image.jvm());
        break;
      } catch (DeviceException e) {
        if (e.reason() == Reason.LOST || e.reason() == Reason.HUNG) {
          throw e;
        } else if (e.reason() == Reason.OUT_OF_MEMORY || !call(open -> open.demote(handle))) {
          unload(handle);
          throw e;
        }
      }
    }
    return new BuiltKernel(handle, call(open -> open.compiler(handle)));
  }

  @Override
  public int scratch(int slot, Kind kind, int length) {
    turnBytes += (long) length * kind.bytes();
    return buffers.scratch(slot, kind, length);
  }

  @Override
  public int allocate(Kind kind, int length) {
    turnBytes += (long) length * kind.bytes();
    return buffers.allocate(kind, length, holder);
  }

  @Override
  public void free(int buffer) {
    buffers.free(buffer);
  }

  @Override
  public <T> T cached(Object key, Class<T> type, Supplier<T> make) {
    Object turnHolder = holder;
    try {
      return cache.get(
          key,
          type,
          entryHolder -> {
            holder = entryHolder;
            return make.get();
          });
    } finally {
      holder = turnHolder;
    }
  }

  @Override
  public Timings execute(List<Command> commands) {
    Timings timings = call(open -> open.execute(commands));
    if (!building) {
      usage.kernelNanos += timings.kernelNanos();
      usage.transferNanos += timings.transferNanos();
      for (Command command : commands) {
        if (command instanceof Command.Launch) {
          usage.launches++;
          break;
        }
      }
    }
    return timings;
  }

  @Override
  public void countSpotCheck() {
    usage.spotChecks++;
  }

  @Override
  public int nonce() {
    nonce += nonce == -1 ? 4 : 2;
    return nonce;
  }

  @Override
  public LaunchSizer newSizer(long leastUnits, int mostGrowth) {
    return new LaunchSizer(leastUnits, mostGrowth, (long) (policy.launchNanos * LAUNCH_FILL));
  }

  @Override
  public long memoryBudget() {
    // Paused and resident work keeps its buffers.
    long left = Math.min(cap, facts.memoryBytes()) - buffers.heldBytes();
    return Math.min(budget, Math.max(left / 4, fullBudget / 64));
  }

  @Override
  public void checkWanted() {
    if (unwanted.getAsBoolean()) {
      throw new CancellationException("the work is not wanted any more");
    }
  }

  void beginTurn(DeviceTask task, BooleanSupplier isUnwanted) {
    unwanted = isUnwanted;
    holder = task;
    turnBytes = 0;
    usage.clear();
    if (squeezed) {
      cache.shrinkTo(0);
    }
    buffers.freeScratchAbove(squeezed ? 0 : (cap - buffers.heldBytes()) / 2);
    squeezed = false;
  }

  /** Makes a group the holder of what this turn allocates. */
  void holdFor(DeviceGroup group) {
    holder = group;
  }

  void freeHeldBy(DeviceGroup group) {
    buffers.freeHeldBy(group);
  }

  /** Lets go of the turn's job, and frees the buffers of a task that has ended. */
  void endTurn(@Nullable DeviceTask ended) {
    unwanted = () -> false;
    holder = this;
    buffers.freeHeldBy(ended);
  }

  /** Called on the device's thread after it ran out of memory. */
  void halveBudget() {
    budget = Math.max(1, Math.min(budget, turnBytes == 0 ? budget : turnBytes) / 2);
    squeezed = true;
  }

  void restoreBudget() {
    budget = fullBudget;
  }

  /** Any thread: returns whether a driver is opening, building or running a self-test. */
  boolean isSettingUp() {
    return !jvm && (opening || building);
  }

  /** Any thread: gives up on a call that has passed its deadline, and returns the failure. */
  @Nullable DeviceException expire(long now) {
    long due = deadline.get();
    boolean late = due != IDLE && due != EXPIRED && now - due > 0;
    return late && deadline.compareAndSet(due, EXPIRED) ? hang() : null;
  }

  Session open() {
    if (session == null) {
      long start = System.nanoTime();
      opening = true;
      try {
        onSetUp.run();
        // Assigned inside, so that a session that opens after its deadline is still closed.
        watch(true, () -> session = adapter.open());
      } finally {
        opening = false;
      }
      usage.setUpNanos += System.nanoTime() - start;
    }
    return Objects.requireNonNull(session);
  }

  void close() {
    Session old = session;
    session = null;
    kernels.clear();
    cache.forget();
    buffers.forget();
    if (old != null) {
      try {
        watch(false, () -> run(old::close));
      } catch (DeviceException e) {
        System.getLogger("dev.manyplay").log(Level.DEBUG, "cannot close " + facts.id(), e);
      }
    }
  }

  private void release(int buffer) {
    call(open -> run(() -> open.free(buffer)));
  }

  private void unload(int kernel) {
    call(open -> run(() -> open.unload(kernel)));
  }

  private <T> T call(Function<Session, T> call) {
    Session open = open();
    return watch(building, () -> call.apply(open));
  }

  private <T> T watch(boolean settingUp, Supplier<T> call) {
    if (jvm) {
      return call.get();
    }
    long allowed = policy.launchNanos + policy.deadlineNanos * (settingUp ? SET_UP_DEADLINES : 1);
    allowedNanos = allowed;
    deadline.set(System.nanoTime() + allowed);
    T result;
    try {
      result = call.get();
    } catch (RuntimeException | Error e) {
      if (deadline.getAndSet(IDLE) == EXPIRED) {
        throw hang();
      }
      throw e instanceof DeviceException known
          ? known
          : new DeviceException(Reason.LOST, "the backend threw " + e, e);
    }
    if (deadline.getAndSet(IDLE) == EXPIRED) {
      throw hang();
    }
    return result;
  }

  private DeviceException hang() {
    return new DeviceException(
        Reason.HUNG, "the driver gave no answer within " + allowedNanos / 1_000_000 + " ms");
  }

  private static boolean run(Runnable call) {
    call.run();
    return true;
  }
}
