package dev.manyplay.spark;

import static org.awaitility.Awaitility.await;

import dev.manyplay.spark.shipped.Faults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import scala.jdk.javaapi.CollectionConverters;

/** Executor processes on loopback, which have Spark's jars and the package {@code shipped}. */
final class TestCluster implements AutoCloseable {
  static final String QUICK_JVM = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1";

  final JavaSparkContext context;
  private final Path folder;
  private int size;

  TestCluster(int executors, Path folder) throws IOException, URISyntaxException {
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
                .set("spark.executor.extraJavaOptions", QUICK_JVM)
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
    await().atMost(Duration.ofMinutes(3)).until(() -> executors().size() == size);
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
