package dev.manyplay.spark;

import dev.manyplay.spark.shipped.Faults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.scheduler.TaskSchedulerImpl;
import scala.jdk.javaapi.CollectionConverters;

/** Executor processes on loopback, which have Spark's jars and the package {@code shipped}. */
final class TestCluster implements AutoCloseable {
  static final String QUICK_JVM = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1";

  final JavaSparkContext context;
  private final Path folder;
  private int size;

  TestCluster(int executors, Path folder, String javaOptions)
      throws IOException, URISyntaxException {
    this.folder = folder;
    size = executors;
    context =
        new JavaSparkContext(
            new SparkConf()
                .setMaster("local-cluster[" + executors + ",1,1024]")
                .setAppName("test")
                .setJars(new String[] {shippedJar().toString()})
                .set("spark.driver.host", "127.0.0.1")
                .set("spark.ui.enabled", "false")
                .set("spark.executor.cores", "1")
                .set("spark.executor.extraJavaOptions", javaOptions)
                .set("spark.plugins", Faults.class.getName())
                .set(Faults.FOLDER_KEY, folder.toString()));
    awaitExecutors();
  }

  private Path shippedJar() throws IOException, URISyntaxException {
    Path jar = folder.resolve("shipped.jar");
    Path classes = Path.of(Faults.class.getResource("Faults.class").toURI()).getParent();
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        Stream<Path> files = Files.list(classes)) {
      for (Path file : files.toList()) {
        out.putNextEntry(new JarEntry("dev/manyplay/spark/shipped/" + file.getFileName()));
        Files.copy(file, out);
      }
    }
    return jar;
  }

  List<String> executors() {
    return CollectionConverters.asJava(context.sc().getExecutorIds());
  }

  void awaitExecutors() {
    await(size + " executors", () -> executors().size() == size);
  }

  /** The cancelled tasks of an earlier match would take a slot, or a fault. */
  private void awaitIdle() {
    context.parallelize(List.of(0), 1).count();
    TaskSchedulerImpl scheduler = (TaskSchedulerImpl) context.sc().taskScheduler();
    await("idle executors", () -> executors().stream().noneMatch(scheduler::isExecutorBusy));
  }

  private static void await(String what, BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(3);
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IllegalStateException("waited in vain for " + what);
      }
      LockSupport.parkNanos(20_000_000);
    }
  }

  void shrinkTo(int executors) {
    awaitExecutors();
    List<String> surplus = executors().stream().sorted().toList().subList(executors, size);
    size = executors;
    context.sc().requestTotalExecutors(size, 0, scala.collection.immutable.Map$.MODULE$.empty());
    if (!surplus.isEmpty()) {
      context.sc().killExecutors(CollectionConverters.asScala(surplus).toSeq());
    }
    awaitExecutors();
    awaitIdle();
  }

  /** Gives the next task one of the {@link Faults}. */
  void inject(String fault) {
    try {
      Files.createFile(folder.resolve(fault));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    context.close();
  }
}
