package dev.manyplay.spark;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.cli.swarm.StandardScene;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Training;
import dev.manyplay.spark.shipped.LinkTimer;
import dev.manyplay.swarm.Swarm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;

/**
 * Times two executors of one JVM thread, each held to its own core, against one engine. It needs
 * Linux's taskset. Arguments: any of {@code costs bytes match swarm}, by default all.
 */
public final class SparkBenchmark {
  private static final int MATCH_SECONDS = Integer.getInteger("seconds", 60);
  private static final int[] CROWDS = {300, 1000, 3000, 10_000, 30_000};
  private static final int STAGE_STEPS = Integer.getInteger("steps", 1024);

  private final TestCluster cluster;
  private final Engine spark;
  private final Engine alone;

  private SparkBenchmark(TestCluster cluster, Engine spark, Engine alone) {
    this.cluster = cluster;
    this.spark = spark;
    this.alone = alone;
  }

  public static void main(String[] args) throws Exception {
    List<String> parts = List.of(args.length > 0 ? args : "costs bytes match swarm".split(" ", -1));
    Path folder = Files.createTempDirectory(Path.of(System.getenv("SPARK_HOME")), "benchmark");
    Engine.Builder twoThreads = Engine.builder().devices(Devices.jvm()).hostThreads(2);
    try (TestCluster cluster = new TestCluster(2, folder, "-XX:+UseSerialGC");
        Engine alone = twoThreads.open();
        Engine spark =
            SparkEngine.on(cluster.context).devices(Devices.jvm()).driver(twoThreads).open()) {
      pinExecutors();
      SparkBenchmark benchmark = new SparkBenchmark(cluster, spark, alone);
      for (String part : parts) {
        switch (part) {
          case "costs" -> benchmark.costs();
          case "bytes" -> benchmark.bytes();
          case "match" -> benchmark.match();
          case "swarm" -> benchmark.swarm();
          default -> throw new IllegalArgumentException("there is no part " + part);
        }
      }
    }
  }

  private static void pinExecutors() throws Exception {
    int core = 0;
    for (ProcessHandle executor : ProcessHandle.current().children().toList()) {
      List<String> line = List.of("taskset", "-acp", "" + core++, "" + executor.pid());
      if (new ProcessBuilder(line).redirectOutput(ProcessBuilder.Redirect.DISCARD).start().waitFor()
          != 0) {
        throw new IllegalStateException(line + " failed");
      }
    }
  }

  private void costs() {
    Batch one = Batch.of(new ConnectFour());
    print("a job of one rollout: %.1f ms", 1e3 * median(200, () -> spark.rollouts(one)));
    try (Swarm swarm = StandardScene.RANDOM.build(100, 0).open(spark)) {
      print("a barrier stage of one step: %.0f ms", 1e3 * median(8, () -> stage(swarm, 1)));
    }
    print("an exchange of 4 bytes: %.0f us", 1e6 * exchange(1, 5000));
    print("an exchange of 4 MB: %.1f ms", 1e3 * exchange(1 << 20, 50));
    // The default network, and as little else as a round can have.
    Training least = Training.of(new ConnectFour()).games(64).simulations(2).batch(512).rounds(2);
    print(
        "the least round: %.2f s, and %.2f s on one engine",
        round(spark, least), round(alone, least));
  }

  private double exchange(int words, int times) {
    try (Cluster.Sent<Integer, Double> sent =
        Wrappers.unwrap(spark).cluster().send(new LinkTimer(words, times), null)) {
      return sent.runTogether(List.of(1, 0)).get(0).value();
    }
  }

  /** Returns the time of the last round, without the learning, which is local in both. */
  private static double round(Engine engine, Training training) {
    List<Round> rounds = engine.train(training).join().rounds();
    Round last = rounds.get(rounds.size() - 1);
    return last.report(Round.Phase.SELF_PLAY).seconds() + last.report(Round.Phase.GATE).seconds();
  }

  /** Takes the difference between two sizes, which leaves out what every task returns. */
  private void bytes() throws Exception {
    Match games = Match.of(new ConnectFour(), Workload.uct(1), Workload.uct(1));
    print(
        "from a task of rollouts: %d bytes",
        returned(() -> spark.rollouts(Batch.of(new ConnectFour()))));
    for (Match match : List.of(games, games.keepRecords())) {
      long more =
          returned(() -> spark.match(match.games(60_000)))
              - returned(() -> spark.match(match.games(20_000)));
      print(
          "for a game %s its moves: %d bytes", match == games ? "without" : "with", more / 40_000);
    }
    Training training = Training.of(new ConnectFour()).simulations(2).width(64).depth(1).rounds(1);
    long[] positions = new long[2];
    long more =
        returned(() -> positions[1] = spark.train(training.games(1024)).join().positions())
            - returned(() -> positions[0] = spark.train(training.games(256)).join().positions());
    print("for a position of self-play: %d bytes", more / (positions[1] - positions[0]));
  }

  private long returned(Runnable work) throws Exception {
    AtomicLong bytes = new AtomicLong();
    SparkListener counter =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            bytes.addAndGet(end.taskMetrics() == null ? 0 : end.taskMetrics().resultSize());
          }
        };
    cluster.context.sc().listenerBus().waitUntilEmpty();
    cluster.context.sc().addSparkListener(counter);
    work.run();
    cluster.context.sc().listenerBus().waitUntilEmpty();
    cluster.context.sc().removeSparkListener(counter);
    return bytes.get();
  }

  private void match() {
    Match match = Match.of(new ConnectFour(), Workload.uct(1000), Workload.uct(1000));
    int warmUp = 10 * MATCH_SECONDS;
    spark.match(match.games(warmUp));
    alone.match(match.games(warmUp));
    int games = (int) (warmUp * MATCH_SECONDS / seconds(() -> alone.match(match.games(warmUp))));
    List<MatchResult> results = new ArrayList<>();
    double local = seconds(() -> results.add(alone.match(match.games(games))));
    double spread = seconds(() -> results.add(spark.match(match.games(games))));
    requireSame(results.get(0).standing(), results.get(1).standing());
    print(
        "a match of %d games: %.1f s on one engine of two threads, %.1f s on two executors: %.2fx",
        games, local, spread, local / spread);
    results.get(1).report().devices().forEach(SparkBenchmark::print);
  }

  /** One executor alone has no stage to set up and no ghosts, so it is the rival to beat. */
  private void swarm() {
    double[][] seconds = new double[2][CROWDS.length];
    long[][] checksums = new long[2][CROWDS.length];
    for (int executors = 2; executors > 0; executors--) {
      cluster.shrinkTo(executors);
      for (int i = -1; i < CROWDS.length; i++) {
        int size = Math.max(0, i);
        try (Swarm swarm = StandardScene.RANDOM.build(i < 0 ? 3000 : CROWDS[i], 0).open(spark)) {
          seconds[executors - 1][size] = seconds(() -> stage(swarm, STAGE_STEPS)) / STAGE_STEPS;
          checksums[executors - 1][size] = swarm.checksum();
        }
      }
    }
    for (int i = 0; i < CROWDS.length; i++) {
      requireSame(checksums[0][i], checksums[1][i]);
      print(
          "a step of %d agents: %.2f ms on one executor, %.2f ms on two: %.2fx",
          CROWDS[i], 1e3 * seconds[0][i], 1e3 * seconds[1][i], seconds[0][i] / seconds[1][i]);
    }
  }

  private static void stage(Swarm swarm, int steps) {
    swarm.step(steps);
    swarm.checksum();
  }

  private static void requireSame(Object one, Object other) {
    if (!one.equals(other)) {
      throw new AssertionError(one + " is not " + other);
    }
  }

  /** Runs the work as often again beforehand, to warm up. */
  private static double median(int times, Runnable work) {
    double[] seconds = new double[2 * times];
    Arrays.setAll(seconds, i -> seconds(work));
    Arrays.sort(seconds, times, 2 * times);
    return seconds[times + times / 2];
  }

  private static double seconds(Runnable work) {
    long begun = System.nanoTime();
    work.run();
    return (System.nanoTime() - begun) / 1e9;
  }

  private static void print(Report.Share share) {
    print("  %s: %d games, %.1f s in kernels", share.id(), share.work(), share.kernelSeconds());
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void print(String format, Object... values) {
    System.out.println(String.format(Locale.ROOT, format, values));
  }
}
