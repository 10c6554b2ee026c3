package dev.manyplay.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.FailedRollout;
import dev.manyplay.FailureSite;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Report;
import dev.manyplay.Rules;
import dev.manyplay.Task;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.internal.layers.LayerWeights;
import dev.manyplay.internal.swarm.ControllerFile;
import dev.manyplay.learn.Training;
import dev.manyplay.search.Strategy;
import dev.manyplay.spark.shipped.Faults;
import dev.manyplay.spark.shipped.Race;
import dev.manyplay.swarm.Controller;
import dev.manyplay.swarm.Swarm;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds a cluster against one machine. Executors are slow to start, so one cluster shrinks. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class ClusterTest {
  private static final Map<Workload, Object> EXPECTED = new EnumMap<>(Workload.class);

  @TempDir static Path folder;
  private static TestCluster cluster;
  private static Engine alone;
  private static Engine spark;

  @BeforeAll
  static void start() throws Exception {
    cluster = new TestCluster(4, folder, TestCluster.QUICK_JVM);
    alone = Engine.open(Devices.jvm());
    spark = settings().open();
  }

  private static SparkEngine settings() {
    return SparkEngine.on(cluster.context)
        .devices(Devices.jvm())
        .driver(Engine.builder().devices(Devices.jvm()));
  }

  @AfterAll
  static void stop() {
    spark.close();
    alone.close();
    cluster.close();
  }

  private static Report agree(Workload work) {
    Object expected = EXPECTED.computeIfAbsent(work, absent -> work.on(alone).result());
    Workload.Run run = work.on(spark);
    assertThat(run.result()).isEqualTo(expected);
    return run.report();
  }

  private static void agreeOn(int executors, Workload work) {
    cluster.shrinkTo(executors);
    Report report = agree(work);
    List<String> ids = cluster.executors().stream().map(id -> id + "/jvm").toList();
    assertThat(report.failures()).isEmpty();
    assertThat(report.devices())
        .isNotEmpty()
        .allSatisfy(
            share -> {
              assertThat(share.id()).isIn(ids);
              assertThat(share.work()).isPositive();
              assertThat(share.kernelSeconds()).isPositive();
            });
    assertThat(report.devices()).hasSize(executors);
  }

  private static void agreeDespite(String fault, Workload work) {
    cluster.shrinkTo(2);
    cluster.inject(fault);
    assertThat(agree(work).failures()).extracting(Report.Failure::kind).contains("lost");
  }

  @ParameterizedTest
  @EnumSource
  @Order(1)
  void fourExecutors(Workload work) {
    agreeOn(4, work);
  }

  @ParameterizedTest
  @EnumSource
  @Order(2)
  void twoExecutors(Workload work) {
    agreeOn(2, work);
  }

  @ParameterizedTest
  @EnumSource
  @Order(3)
  void aTaskRunsTwice(Workload work) {
    agreeDespite(Faults.REPEAT, work);
  }

  @Test
  @Order(4)
  void manyPositionsKeepTheirPriorsAndHiddenCards() {
    float[][][] priors = new float[9000][4][2];
    for (int i = 0; i < priors.length; i++) {
      priors[i][i % 4][i % 2] = i % 7 - 3;
    }
    Batch batch =
        Batch.of(Collections.nCopies(priors.length, new Hearts()))
            .priors(priors)
            .observer(1)
            .horizon(6);
    assertThat(spark.rollouts(batch).checksum()).isEqualTo(alone.rollouts(batch).checksum());
  }

  @Test
  @Order(4)
  void aControllerSteersAcrossRegions() throws Exception {
    LayerWeights weights = LayerWeights.zero(ControllerFile.shape(64, 1));
    Random random = new Random(1);
    for (int i = 0; i < weights.weights.length; i++) {
      weights.weights[i] = (byte) (random.nextInt(9) - 4);
    }
    Path file = folder.resolve("controller.safetensors");
    try (OutputStream out = Files.newOutputStream(file)) {
      ControllerFile.write(weights, out);
    }
    Controller steering = Controller.load(file);
    try (Swarm spread = Workload.crossing(Swarm.builder().controller(steering), spark);
        Swarm whole = Workload.crossing(Swarm.builder().controller(steering), alone)) {
      spread.step(12);
      whole.step(12);
      assertThat(spread.checksum()).isEqualTo(whole.checksum());
    }
  }

  @Test
  @Order(4)
  void eitherResumesTheOthersJournal() throws Exception {
    Path whole = folder.resolve("whole.journal");
    long games = alone.match(Workload.testedMatch().journal(whole)).standing().games();
    Path spread = folder.resolve("spread.journal");
    spark.match(Workload.testedMatch().journal(spread));
    assertThat(spread).hasSameBinaryContentAs(whole);

    List<String> lines = Files.readAllLines(whole);
    for (Engine resuming : List.of(spark, alone)) {
      Files.write(spread, lines.subList(0, lines.size() - 51));
      MatchResult result = resuming.match(Workload.testedMatch().journal(spread));
      assertThat(result.resumedGames()).isEqualTo(games - 51);
      assertThat(spread).hasSameBinaryContentAs(whole);
    }
  }

  @Test
  @Order(4)
  void eitherResumesTheOthersTraining() {
    Training stored = Workload.training().folder(folder.resolve("run"));
    alone.train(stored.rounds(1)).join();
    spark.train(stored.rounds(2)).join();
    assertThat(alone.train(stored.rounds(3)).join().rounds().get(2).checksum())
        .isEqualTo(alone.train(Workload.training().rounds(3)).join().rounds().get(2).checksum());
  }

  @Test
  @Order(4)
  void theRulesOwnExceptionNamesItsPlace() {
    Batch batch = Batch.of(Workload.race(-1), Workload.race(10)).rolloutsEach(200_000).seed(6);
    Throwable thrown = catchThrowable(() -> spark.rollouts(batch));
    assertThat(thrown).isInstanceOf(Race.Trapped.class).hasMessage("trapped on square 10");
    FailedRollout expected =
        FailedRollout.of(catchThrowable(() -> alone.rollouts(batch))).orElseThrow();
    assertThat(FailedRollout.of(thrown).orElseThrow())
        .hasMessage(expected.getMessage())
        .hasMessageContaining("position 1, seed 6");

    Match match =
        Match.of(Workload.race(6), Strategy.random(), Strategy.random()).games(50_000).seed(8);
    thrown = catchThrowable(() -> spark.match(match));
    assertThat(thrown).isInstanceOf(Race.Trapped.class);
    assertThat(FailureSite.of(thrown).orElseThrow())
        .hasMessage(
            FailureSite.of(catchThrowable(() -> alone.match(match))).orElseThrow().getMessage());
  }

  @Rules(players = 1, maxMoves = 1, maxPlies = 1)
  static final class NotInTheJar implements Game {
    private boolean over;

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      out.add(0);
    }

    @Override
    public void play(int move) {
      over = true;
    }

    @Override
    public boolean isOver() {
      return over;
    }

    @Override
    public float score(int player) {
      return 1;
    }
  }

  @Test
  @Order(4)
  void aMissingClassIsNamed() {
    assertThatThrownBy(() -> spark.rollouts(Batch.of(new NotInTheJar())))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll("executor", NotInTheJar.class.getName(), "--jars");
  }

  @Test
  @Order(4)
  void rulesThatDifferOnExecutorsAreRefused() {
    Race.LONGEST_STEP[0] = 2;
    try {
      assertThatThrownBy(() -> spark.rollouts(Batch.of(Workload.race(-1))))
          .hasMessageContaining("Race plays differently there than on the driver");
    } finally {
      Race.LONGEST_STEP[0] = 3;
    }
  }

  @Test
  @Order(4)
  void closingCancelsTheJobsAndLeavesTheContext() {
    Engine second = settings().open();
    Task<?> endless = second.submit(Batch.of(new ConnectFour()).rolloutsEach(1L << 50));
    Awaitility.await().atMost(2, TimeUnit.MINUTES).until(() -> endless.progress() > 0);
    second.close();
    assertThat(endless).isCancelled();
    Awaitility.await()
        .atMost(1, TimeUnit.MINUTES)
        .until(() -> cluster.context.statusTracker().getActiveJobIds().length == 0);
    agree(Workload.ROLLOUTS);
  }

  @ParameterizedTest
  @EnumSource
  @Order(5)
  void anExecutorIsKilled(Workload work) {
    agreeDespite(Faults.HALT, work);
  }

  @ParameterizedTest
  @EnumSource
  @Order(6)
  void oneExecutor(Workload work) {
    agreeOn(1, work);
  }
}
