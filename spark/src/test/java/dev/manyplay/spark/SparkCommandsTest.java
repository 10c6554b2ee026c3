package dev.manyplay.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.cli.commands.CommandRunner;
import dev.manyplay.cli.io.Console;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command line, in this process and under spark-submit. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SparkCommandsTest {
  private static final Path HOME = Path.of(System.getenv("SPARK_HOME"));
  private static final Path JAR = HOME.resolve("lib/manyplay-spark-all.jar");
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin/java").toString();

  private static final String GAME =
      """
      import dev.manyplay.*;

      @Rules(players = 2, maxMoves = 3, maxPlies = 40)
      public final class Heap implements Game {
        @Shared private final int[] takes;
        private int stones;
        private int mover;

        public Heap(int stones, int most) {
          this.stones = stones;
          takes = Takes.upTo(most);
        }

        public int player() { return mover; }
        public boolean isOver() { return stones <= 0; }
        public float score(int player) { return player == mover ? 0 : 1; }
        public void moves(Moves out) { for (int take : takes) out.add(take); }
        public void play(int take) { stones -= take; mover = Takes.other(mover); }
      }

      final class Takes {
        static int[] upTo(int most) { return new int[] {1, 2, most}; }
        static int other(int player) { return 1 - player; }
      }
      """;

  @TempDir Path folder;

  private record Run(int status, String out, String err) {
    JsonNode json() throws IOException {
      assertThat(status).as(err).isZero();
      return new ObjectMapper().readTree(out);
    }
  }

  private static Run run(String line) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console =
        new Console(
            InputStream.nullInputStream(), new PrintWriter(out), new PrintWriter(err), false);
    int status = CommandRunner.run(console, line.split(" ", -1));
    return new Run(status, out.toString(), err.toString());
  }

  private ProcessBuilder java(String... arguments) {
    List<String> line = new ArrayList<>(List.of(JAVA));
    line.addAll(
        List.of((TestCluster.QUICK_JVM + " " + String.join(" ", arguments)).split(" ", -1)));
    return new ProcessBuilder(line)
        .redirectOutput(folder.resolve("out").toFile())
        .redirectError(folder.resolve("err").toFile());
  }

  private Run finish(ProcessBuilder builder) throws Exception {
    Process process = builder.start();
    try {
      return new Run(
          process.waitFor(),
          Files.readString(folder.resolve("out")),
          Files.readString(folder.resolve("err")));
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
    }
  }

  private String heap() throws IOException {
    return Files.writeString(folder.resolve("Heap.java"), GAME) + " -P stones=19 -P most=5";
  }

  /** One worker has two PoCL devices, which stand in for GPUs, and runs two executors. */
  @Test
  void submittedExecutorsPlayASourceFileOnTheirOwnGpus() throws Exception {
    String classPath = HOME + "/jars/*";
    Path launcher = folder.resolve("manyplay");
    Files.writeString(
        launcher,
        "#!/bin/sh\nexec %s -cp '%s:%s' dev.manyplay.cli.Main \"$@\"\n"
            .formatted(JAVA, JAR, classPath));
    assertThat(launcher.toFile().setExecutable(true)).isTrue();
    Path settings =
        Files.write(
            folder.resolve("spark.conf"),
            List.of(
                "spark.worker.resource.gpu.amount 2",
                "spark.worker.resource.gpu.discoveryScript "
                    + Path.of("../scripts/spark-discover-gpus").toRealPath(),
                "spark.executor.resource.gpu.amount 1",
                "spark.executor.cores 1",
                "spark.scheduler.maxRegisteredResourcesWaitingTime 200s",
                "spark.executor.extraJavaOptions " + TestCluster.QUICK_JVM));
    String command = "rollout " + heap() + " --rollouts 200k --seed 3 --json";
    ProcessBuilder submit =
        java(
            "-cp " + classPath + " org.apache.spark.deploy.SparkSubmit",
            "--master local-cluster[1,2,2048] --properties-file " + settings,
            JAR + " " + command + " --spark submitted");
    submit.environment().put("POCL_DEVICES", "pthread pthread");
    submit.environment().put("MANYPLAY", launcher.toString());
    submit.environment().put("MANYPLAY_DISCOVER", "all");

    JsonNode result = finish(submit).json();
    assertThat(result.get("checksum"))
        .isEqualTo(run(command + " --devices jvm").json().get("checksum"));
    assertThat(result.get("failures")).isEmpty();
    assertThat(result.findValuesAsText("executor")).containsExactlyInAnyOrder("0", "1");
    assertThat(result.get("devices").findValuesAsText("id"))
        .map(id -> id.substring(id.indexOf('/') + 1))
        .containsExactlyInAnyOrder("opencl:0", "opencl:1");
  }

  /** Self-play runs on the drivers that there are. All else has done so in other suites. */
  @ParameterizedTest
  @CsvSource({
    "match GAME --challenger uct:sims=9 --champion random --games 50, jvm",
    "balance GAME --games 50 --player random, jvm",
    "swarm --scene circle --count 40 --steps 20, jvm",
    "train GAME --out FOLDER --rounds 1 --games 256 --sims 2 --width 64 --depth 1, all"
  })
  void aCommandGivesTheSameKeysAndNamesExecutors(String command, String devices) throws Exception {
    String line = command.replace("GAME", heap()) + " --json --devices ";
    JsonNode alone = run(line.replace("FOLDER", folder + "/alone") + "jvm").json();
    JsonNode spread =
        run(line.replace("FOLDER", folder + "/spread") + devices + " --spark local[2]").json();
    assertThat(spread.get("checksum")).isNotNull().isEqualTo(alone.get("checksum"));
    alone.fieldNames().forEachRemaining(key -> assertThat(spread.has(key)).as(key).isTrue());
    assertThat(spread.get("failures")).isEmpty();
    assertThat(spread.get("kernelSpread").asDouble()).isBetween(0.0, 1.0);
    assertThat(spread.get("devices"))
        .isNotEmpty()
        .allSatisfy(
            device -> {
              assertThat(device.get("executor").asText()).isEqualTo("driver");
              assertThat(device.get("wallSeconds").asDouble())
                  .isGreaterThanOrEqualTo(device.get("kernelSeconds").asDouble());
            });
  }

  @Test
  void aMasterThatIsNotThereIsNamed() throws IOException {
    try (Socket reserved = new Socket()) {
      reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String master = "spark://127.0.0.1:" + reserved.getLocalPort();
      Run run = run("rollout connect4 --devices jvm --spark " + master);
      assertThat(run.status()).isNotZero();
      assertThat(run.err()).startsWith("error: cannot reach the Spark master at " + master);
    }
    assertThat(run("rollout connect4 --devices jvm --spark spark://127.0.0.1").err())
        .contains("spark://HOST:PORT");
    assertThat(run("rollout connect4 --devices jvm --spark submitted").err())
        .contains("spark-submit, which did not start this program");
  }

  /** In a process of its own, because Spark goes on trying after the error. */
  @Test
  void aMasterThatStaysSilentIsGivenUp() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 16, InetAddress.getLoopbackAddress())) {
      Run run =
          finish(
              java(
                  "-Dspark.ui.enabled=false -cp " + HOME + "/jars/*:" + JAR,
                  "dev.manyplay.cli.Main rollout connect4 --devices jvm",
                  "--spark spark://127.0.0.1:" + silent.getLocalPort()));
      assertThat(run.status()).isNotZero();
      assertThat(run.err()).contains("did not answer within 20 s");
    }
  }

  @Test
  void executorsThatNeverComeAreGivenUp() {
    SparkConf tooGreedy =
        new SparkConf()
            .setMaster("local-cluster[1,1,1024]")
            .setAppName("test")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.executor.cores", "2")
            .set("spark.manyplay.executorWait", "1s");
    try (JavaSparkContext context = new JavaSparkContext(tooGreedy)) {
      SparkEngine settings =
          SparkEngine.on(context).driver(Engine.builder().devices(Devices.jvm()));
      assertThatThrownBy(settings::open).hasMessageContaining("no executor for 1 s");
    }
  }
}
