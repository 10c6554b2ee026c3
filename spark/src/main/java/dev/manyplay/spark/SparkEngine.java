package dev.manyplay.spark;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.spark.Contexts;
import dev.manyplay.internal.spark.ExecutorSettings;
import dev.manyplay.internal.spark.SparkCluster;
import java.time.Duration;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.spark.api.java.JavaSparkContext;

/**
 * Opens an {@link Engine} whose batches, matches, balance studies, self-play and swarms run on
 * Spark's executors. Searches, and the learning of a training run, stay on the driver's devices. No
 * setting changes a result. One thread at a time.
 */
public final class SparkEngine {
  private final Supplier<JavaSparkContext> context;
  private final boolean ownsContext;
  private final ExecutorSettings executors = new ExecutorSettings();
  private Engine.Builder driver = Engine.builder();

  private SparkEngine(Supplier<JavaSparkContext> context, boolean ownsContext) {
    this.context = context;
    this.ownsContext = ownsContext;
  }

  /** Uses your context, which closing the engine leaves running. */
  public static SparkEngine on(JavaSparkContext context) {
    Objects.requireNonNull(context);
    return new SparkEngine(() -> context, false);
  }

  /**
   * Starts a context that ends with the engine. System properties that begin with {@code spark.}
   * configure it.
   *
   * @param master Spark's master URL, or {@code submitted} for the one that spark-submit chose
   */
  public static SparkEngine connect(String master) {
    Objects.requireNonNull(master);
    return new SparkEngine(() -> Contexts.start(master), true);
  }

  /**
   * Chooses the devices of an executor that Spark has assigned no GPU, by default {@link
   * Devices#all}. {@link Devices#jvm} holds on every executor.
   */
  public SparkEngine devices(Devices devices) {
    executors.devices = Objects.requireNonNull(devices);
    return this;
  }

  /** As {@link Engine.Builder#backend}, for executors. */
  public SparkEngine backend(String name) {
    executors.backend = Objects.requireNonNull(name);
    return this;
  }

  /** As {@link Engine.Builder#hostThreads}, for executors. The default is their cores. */
  public SparkEngine hostThreads(int threads) {
    Engine.builder().hostThreads(threads);
    executors.hostThreads = threads;
    return this;
  }

  /** As {@link Engine.Builder#longestLaunch}, for executors. */
  public SparkEngine longestLaunch(Duration time) {
    Engine.builder().longestLaunch(time);
    executors.longestLaunch = time;
    return this;
  }

  /** As {@link Engine.Builder#isolate}, for executors. */
  public SparkEngine isolate(boolean isolate) {
    executors.isolate = isolate;
    return this;
  }

  /** Sets up the driver's own devices. The default is {@link Engine#builder}. */
  public SparkEngine driver(Engine.Builder settings) {
    driver = Objects.requireNonNull(settings);
    return this;
  }

  /**
   * Opens the engine, and waits until executors have opened theirs.
   *
   * @throws IllegalStateException if the master cannot be reached, or no executor comes
   * @throws IllegalArgumentException if an executor lacks a device that was asked for
   */
  public Engine open() {
    Engine engine = driver.open();
    try {
      EngineCore core = Wrappers.unwrap(engine);
      SparkCluster cluster = new SparkCluster(context.get(), ownsContext, executors, core);
      core.attach(cluster);
      cluster.openExecutors();
      return engine;
    } catch (RuntimeException | Error e) {
      engine.close();
      throw e;
    }
  }
}
