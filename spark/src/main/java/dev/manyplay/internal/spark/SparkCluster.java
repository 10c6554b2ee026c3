package dev.manyplay.internal.spark;

import dev.manyplay.Game;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.ClusterRanges;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.rollout.RulesSample;
import dev.manyplay.internal.state.GraphOutput;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;

/** The driver's side of a Spark application. */
public final class SparkCluster implements Cluster {
  private static final String WAIT_KEY = "spark.manyplay.executorWait";
  private static final long WATCH_MILLIS = 500;

  /** Its task does no more than every task does, which is to open the executor's engine. */
  private static final class Open implements Work<Integer, Integer> {
    @Override
    public Integer run(Integer input, Site site) {
      return input;
    }
  }

  final JavaSparkContext context;
  final Set<SentWork<?, ?>> unclosed = ConcurrentHashMap.newKeySet();

  private final boolean ownsContext;
  private final ExecutorSettings settings;
  private final EngineCore core;
  private final Map<Set<Class<?>>, Shipment.Code> codes = new HashMap<>();
  private final AtomicInteger fewestLanes = new AtomicInteger();
  private final AtomicBoolean closed = new AtomicBoolean();
  private final ScheduledExecutorService watchdog =
      Executors.newSingleThreadScheduledExecutor(work -> Threads.daemon("spark-watchdog", work));

  /** When there last was an executor, or no work for one. Only the watchdog uses it. */
  private long servedNanos = System.nanoTime();

  public SparkCluster(
      JavaSparkContext context, boolean ownsContext, ExecutorSettings settings, EngineCore core) {
    this.context = context;
    this.ownsContext = ownsContext;
    this.settings = settings.with(same -> {});
    this.core = core;
  }

  /** Waits until executors have the library and their devices, and learns their size. */
  public void openExecutors() {
    long waitSeconds = context.getConf().getTimeAsSeconds(WAIT_KEY, "120s");
    LibraryJars.addTo(context);
    var unused =
        watchdog.scheduleWithFixedDelay(
            () -> watch(waitSeconds), WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
    try (Sent<Integer, Integer> sent = send(new Open(), null)) {
      sent.start(Collections.nCopies(capacity().executors(), 0))
          .forEach(reply -> ClusterRanges.await(reply).value());
    }
  }

  /** Counts one executor where there is none, since a job is what makes Spark ask for some. */
  @Override
  public Capacity capacity() {
    checkOpen();
    return new Capacity(
        Math.max(1, executors()), Math.max(1, slots()), Math.max(1, fewestLanes.get()));
  }

  @Override
  public <I, O> Sent<I, O> send(Work<I, O> work, @Nullable Game position) {
    checkOpen();
    long sample = position == null ? 0 : RulesSample.of(position, core);
    Set<Class<?>> foreign = new LinkedHashSet<>();
    byte[] contents =
        GraphOutput.write(
            new Shipment.Contents(work, settings, position, sample),
            position,
            type -> {
              if (!type.isArray() && !type.isHidden() && GameCode.isForeign(type)) {
                foreign.add(type);
              }
            });
    ClassLoader loader = lowestLoader(foreign);
    Shipment shipment =
        new Shipment(
            foreign.isEmpty() ? null : codeOf(loader, foreign), new Payload(context, contents));
    SentWork<I, O> sent = new SentWork<>(this, shipment, position, loader);
    unclosed.add(sent);
    return sent;
  }

  /** Returns the loader that sees all these classes. */
  private static ClassLoader lowestLoader(Set<Class<?>> classes) {
    ClassLoader lowest = SparkCluster.class.getClassLoader();
    for (Class<?> type : classes) {
      try {
        lowest =
            Class.forName(type.getName(), false, lowest) == type ? lowest : type.getClassLoader();
      } catch (ClassNotFoundException below) {
        lowest = type.getClassLoader();
      }
    }
    return lowest;
  }

  private synchronized Shipment.Code codeOf(ClassLoader loader, Set<Class<?>> classes) {
    return codes.computeIfAbsent(
        classes,
        absent -> {
          GameCode code = new GameCode(loader, classes);
          return new Shipment.Code(
              code.digest(), new Payload(context, GraphOutput.write(code, null, type -> {})));
        });
  }

  void noteLanes(int lanes) {
    fewestLanes.updateAndGet(known -> known == 0 || (lanes > 0 && lanes < known) ? lanes : known);
  }

  private int executors() {
    return context.isLocal() ? 1 : context.sc().getExecutorIds().size();
  }

  private int slots() {
    SparkContext spark = context.sc();
    return spark.maxNumConcurrentTasks(spark.resourceProfileManager().defaultResourceProfile());
  }

  /** Spark would wait for ever for executors that do not come. */
  private void watch(long waitSeconds) {
    int slots = slots();
    if (slots > 0 || unclosed.isEmpty()) {
      servedNanos = System.nanoTime();
    }
    boolean starved = System.nanoTime() - servedNanos > TimeUnit.SECONDS.toNanos(waitSeconds);
    for (SentWork<?, ?> sent : unclosed) {
      if (starved) {
        sent.fail(
            new IllegalStateException(
                "Spark has had no executor for %d s (%s); see whether its workers have the cores, memory and GPUs that the application asks for"
                    .formatted(waitSeconds, WAIT_KEY)));
      } else if (sent.together() > Math.max(1, slots)) {
        sent.fail(new LostTasks("too few executors are left", null));
      }
    }
  }

  private void checkOpen() {
    core.scheduler().checkOpen();
    if (context.sc().isStopped()) {
      throw new IllegalStateException("the Spark context has been stopped");
    }
  }

  static String firstLine(Throwable thrown) {
    return Objects.requireNonNullElse(thrown.getMessage(), thrown.toString())
        .lines()
        .findFirst()
        .orElse(thrown.toString());
  }

  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    watchdog.shutdownNow();
    List.copyOf(unclosed).forEach(SentWork::close);
    if (context.isLocal()) {
      ExecutorEngine.retire();
    }
    if (ownsContext) {
      context.close();
    }
  }
}
