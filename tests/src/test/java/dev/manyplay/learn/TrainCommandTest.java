package dev.manyplay.learn;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.cli.Main;
import dev.manyplay.testing.ChildJvm;
import dev.manyplay.testing.Cli;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrainCommandTest {
  private static final String TINY =
      "train connect4 --games 64 --sims 2 --width 64 --depth 0 --batch 128 --devices jvm --out";

  @TempDir Path folder;

  @Test
  void aRunIsToldChartedExtendedAndPlayed() throws IOException {
    Path run = folder.resolve("new/My run");
    Path champion = run.resolve("champion.safetensors");
    assertThat(train(run, "--time", "1ms").expect(0).out())
        .containsPattern("\n +1 +[\\d,]+ +\\d\\.\\d{4} +\\d\\.\\d{4} +\\d+-\\d+-\\d+ ")
        .contains("--rounds 1 in place of --time")
        .contains("manyplay play connect4 --strategy 'uct:time=100ms,net=" + champion + "'");

    JsonNode json = train(run, "--rounds", 3, "--json").expect(0).json();
    assertThat(json.get("network").asText()).isEqualTo(champion.toString());
    assertThat(json.get("checksum").asText())
        .isEqualTo("%016x".formatted(Network.load(champion).checksum()));
    assertThat(json.get("rounds").asInt()).isEqualTo(3);
    assertThat(json.get("resumedRounds").asInt()).isEqualTo(1);
    assertThat(json.get("positions").asLong())
        .isEqualTo(3 * json.at("/history/2/positions").asLong());
    for (String phase : List.of("selfPlay", "training", "gate")) {
      assertThat(json.at("/phases/" + phase + "/seconds").asDouble())
          .isPositive()
          .isLessThan(json.get("seconds").asDouble());
      assertThat(json.at("/history/0/phases/" + phase + "/devices/0/work").asLong()).isPositive();
    }
    assertThat(Files.readString(run.resolve("index.html")))
        .contains("After round 3", "policy loss at 1:", "self-play at 3:", "champion at 2:")
        .doesNotContain("http", "<script", "src=", "href=", "NaN");

    Files.delete(run.resolve("index.html"));
    assertThat(train(run, "--rounds", 3).expect(0).out()).contains("already has these rounds");
    assertThat(run.resolve("index.html")).content().contains("After round 3");
    assertThat(train(run, "--seed", 1).expect(2).err()).contains("is of another run", "seed: 0");
    Cli.run("search", "connect4", "--strategy", "uct:sims=20,net=" + champion, "-d", "jvm")
        .expect(0);
  }

  @Test
  void aKilledRunResumesToTheChecksumOfAnUnbrokenOne() throws IOException, InterruptedException {
    Path run = folder.resolve("run");
    List<String> line = new ArrayList<>(List.of(Main.class.getName()));
    line.addAll(words(run, "--rounds", 1000));
    try (ChildJvm child = ChildJvm.start(folder, Map.of(), line.toArray(String[]::new))) {
      long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
      while (child.printed().size() < 3 || !Files.exists(run.resolve("champion.safetensors"))) {
        assertThat(child.process().isAlive() && System.nanoTime() - end < 0)
            .as("running, after %s", Files.readString(child.err()))
            .isTrue();
        Thread.sleep(20);
      }
      assertThat(train(run, "--rounds", 1).expect(2).err()).contains("in use by another run");
      child.process().destroyForcibly().waitFor();
    }
    JsonNode resumed = train(run, "--time", "1ms", "--json").expect(0).json();
    assertThat(resumed.get("resumedRounds").asInt()).isPositive();
    JsonNode unbroken =
        train(folder.resolve("other"), "--rounds", resumed.get("rounds"), "--json")
            .expect(0)
            .json();
    assertThat(resumed.findValuesAsText("checksum"))
        .hasSize(1 + resumed.get("rounds").asInt())
        .isEqualTo(unbroken.findValuesAsText("checksum"));
  }

  @Test
  void badOptionsAreRefusedAndWriteNothing() throws IOException {
    Path run = folder.resolve("run");
    assertThat(train(run, "--rounds", 2, "--time", "1s").expect(2).err()).contains("not both");
    assertThat(Cli.run("train", "connect4", "--out", run, "--games", 100).expect(2).err())
        .contains("multiple of 64");
    assertThat(Cli.run("train", "connect4", "--out", run, "--preset", "phone").expect(2).err())
        .containsIgnoringCase("laptop");
    assertThat(run).doesNotExist();
    Files.writeString(run, "mine");
    assertThat(train(run).expect(2).err()).contains("is not a folder");
    assertThat(run).hasContent("mine");
  }

  private static Cli train(Path run, Object... more) {
    return Cli.run(words(run, more).toArray());
  }

  private static List<String> words(Path run, Object... more) {
    return Stream.<Object[]>of(TINY.split(" "), new Object[] {run}, more)
        .flatMap(Stream::of)
        .map(String::valueOf)
        .toList();
  }
}
