package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Reference;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SwarmCommandTest {
  private static final String HEADER = "id,px,py,vx,vy,pref_vx,pref_vy,radius,max_speed\n";
  private static final String ONE_AGENT = HEADER + "0,0,0,0,0,1,0,0.5,1\n";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "blocks_midrun",
        "blocks_scatter",
        "circle_midrun",
        "dense_random",
        "head_on",
        "overlapping",
        "unequal"
      })
  void oneStepAgreesWithRvo2(String scene) throws IOException {
    Path agents = Reference.file("orca/" + scene + ".agents.csv");
    Path params = Reference.file("orca/" + scene + ".params.csv");
    Path obstacles = Reference.file("orca/" + scene + ".obstacles.csv");
    Path out = folder.resolve("out.csv");
    List<Object> args = new ArrayList<>(List.of("--agents", agents, "--params", params, "-o", out));
    args.addAll(Files.exists(obstacles) ? List.of("--obstacles", obstacles) : List.of());
    swarm(args.toArray()).expect(0);

    double timeStep = numbers(Files.readAllLines(params).get(1))[1];
    List<String> before = Files.readAllLines(agents);
    List<String> after = Files.readAllLines(out);
    assertThat(after).hasSameSizeAs(before).startsWith(before.get(0));
    for (int row = 1; row < before.size(); row++) {
      double[] expected = numbers(before.get(row));
      if (scene.equals("overlapping") && expected[0] == 56) {
        // In floats, RVO2 breaks this agent's top speed by 0.002. This is its answer in doubles.
        expected[9] = -0.555074163;
        expected[10] = 1.92142985;
      }
      double[] actual = numbers(after.get(row));
      for (int axis = 0; axis < 2; axis++) {
        double velocity = expected[9 + axis];
        assertThat(actual[3 + axis]).as("row %d", row).isCloseTo(velocity, within(1e-4));
        assertThat(actual[1 + axis])
            .isCloseTo(expected[1 + axis] + velocity * timeStep, within(1e-4));
      }
      assertThat(after.get(row).split(",", 6)[5]).isEqualTo(before.get(row).split(",", 6)[5]);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"circle", "crossing", "corridor", "blocks"})
  void agentsArriveInAStandardScene(String scene) {
    JsonNode result = swarm("--scene", scene, "--count", 100, "--json").expect(0).json();
    assertThat(result.get("arrived").asInt()).isEqualTo(100);
    assertThat(result.get("overlaps").asInt()).isZero();
    assertThat(result.get("secondsPerStep").asDouble()).isPositive();
    assertThat(result.at("/devices/0/agentSteps").asLong())
        .isEqualTo(100 * result.get("steps").asLong());
  }

  @Test
  void aRunCanBeResumedFromItsShuffledFile() throws IOException {
    Path half = folder.resolve("half.csv");
    swarm("--scene", "circle", "--count", 80, "--steps", 200, "--out", half).expect(0);
    List<String> rows = new ArrayList<>(Files.readAllLines(half));
    Collections.shuffle(rows.subList(1, rows.size()), new Random(1));
    Files.write(half, rows);
    assertThat(swarm("--agents", half, "--steps", 100, "--json").json().get("checksum"))
        .isEqualTo(
            swarm("--scene", "circle", "--count", 80, "--steps", 300, "--json")
                .json()
                .get("checksum"));
  }

  @Test
  void theCensusCountsOverlapsAndArrivals() throws IOException {
    Path agents =
        file(
            "agents.csv",
            """
            x,y,goal_x,goal_y,radius,max_speed
            0,0,0.4,0,0.5,1
            0.75,0,9,9,0.5,1
            500,0,9,9,100,1
            599,0,9,9,1,1
            0,1,0,1,0.5,1
            """);
    JsonNode result = swarm("--agents", agents, "--steps", 0, "--json").expect(0).json();
    assertThat(result.get("arrived").asInt()).isEqualTo(2);
    assertThat(result.get("overlaps").asInt()).isEqualTo(2);
    assertThat(result.get("deepestOverlap").asDouble()).isEqualTo(0.25);
  }

  @Test
  void aSpreadsheetsFileKeepsItsOtherColumns() throws IOException {
    Path agents =
        file(
            "agents.csv",
            """
            \uFEFFMy army\r
            Name;X;Y;Pref VX;Pref VY;Radius;Max Speed\r
            Orc, big;1,5;0;2,5;0;0,5;4\r
            ;;;;;;\r
            """);
    swarm("--agents", agents, "--out", agents).expect(0);
    assertThat(Files.readAllLines(agents))
        .containsExactly(
            "Name,X,Y,Pref VX,Pref VY,Radius,Max Speed,vx,vy",
            "\"Orc, big\",1.75,0.0,2.5,0,0.5,4,2.5,0.0");
  }

  @Test
  void aClockwisePolygonAroundEveryoneEnclosesThem() throws IOException {
    Path agents = file("agents.csv", ONE_AGENT);
    Path room = file("room.csv", "polygon,x,y\nroom,-3,-3\nroom,-3,3\nroom,3,3\nroom,3,-3\n");
    Path block = file("block.csv", "polygon,x,y\n0,3,-3\n0,3,3\n0,9,3\n0,9,-3\n");
    Path out = folder.resolve("out.csv");
    for (Path walls : List.of(room, block)) {
      swarm("--agents", agents, "--obstacles", walls, "--steps", 200, "--out", out).expect(0);
      assertThat(numbers(Files.readAllLines(out).get(1))[1]).isCloseTo(2.5, within(0.01));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,NaN,0,0,0,1,0,0.5,1|px",
        "1,2,0,0,0,1,0,-0.5,1|the radius must be from 0",
        "1,2e12,0,0,0,1,0,0.5,1|x must be from",
        "0,2,0,0,0,1,0,0.5,1|already an agent with the id 0",
        "1,2,0,0,0,,,0.5,1|neither",
        "1,2,0,0,0,1,0|radius has no value"
      })
  void aBadRowIsNamedAndNothingIsWritten(String row, String problem) throws IOException {
    Path agents = file("agents.csv", ONE_AGENT + row + "\n");
    assertThat(swarm("--agents", agents, "--out", agents).expect(2).err())
        .contains("agents.csv, line 3", problem);
    assertThat(agents).hasContent(ONE_AGENT + row);
  }

  @Test
  void onlyTheKnownFormatVersionIsRead() throws IOException {
    String header = "px,py,goal_x,goal_y,radius,max_speed,format_version\n";
    swarm("--agents", file("old.csv", header + "0,0,5,5,0.5,1,1\n")).expect(0);
    assertThat(swarm("--agents", file("new.csv", header + "0,0,5,5,0.5,1,2\n")).expect(2).err())
        .contains("new.csv, line 2", "format 2");
  }

  @Test
  void badPolygonsAndSettingsAreNamed() throws IOException {
    Path agents = file("agents.csv", ONE_AGENT);
    Path walls =
        file(
            "walls.csv",
            "polygon,vertex,x,y\n0,0,8,8\n0,1,9,9\n1,0,2,2\n1,1,4,4\n1,2,4,2\n1,3,2,4\n");
    assertThat(swarm("--agents", agents, "--obstacles", walls).expect(2).err())
        .contains("walls.csv, line 4: polygon 1: the polygon crosses itself");
    Path params =
        file("params.csv", "time_step,neighbor_dist,max_neighbors,time_horizon\n1,5,40,2\n");
    assertThat(swarm("--agents", agents, "--params", params).expect(2).err())
        .contains("params.csv, line 2", "0 to 16");
    assertThat(swarm().expect(2).err()).contains("--scene NAME or --agents FILE");
  }

  @Test
  void theReplayHoldsTheRunAndFetchesNothing() throws IOException {
    Path agents = file("a&b.csv", ONE_AGENT);
    Path page = folder.resolve("replay.html");
    swarm("--agents", agents, "--steps", 1001, "--html", page).expect(0);
    String html = Files.readString(page);
    assertThat(html)
        .contains("a&amp;b.csv")
        .doesNotContain("{{", "http", "src=", folder.toString());
    JsonNode data = new ObjectMapper().readTree(html.split("application/json\">", -1)[1]);
    int frames = data.get("steps").size();
    assertThat(frames).isBetween(300, 600);
    assertThat(data.get("steps").get(frames - 1).asInt()).isEqualTo(1001);
    ByteBuffer points = ByteBuffer.wrap(Base64.getDecoder().decode(data.get("points").asText()));
    for (JsonNode step : data.get("steps")) {
      double x = (points.getInt() >>> 16) * data.at("/size/0").asDouble() / 0xFFFF;
      assertThat(x).isCloseTo(0.1 * step.asInt(), within(0.01));
    }
  }

  private Path file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  private static Cli swarm(Object... args) {
    List<Object> all = new ArrayList<>(List.of("swarm", "--devices", "jvm"));
    all.addAll(List.of(args));
    return Cli.run(all.toArray());
  }

  private static double[] numbers(String row) {
    return Arrays.stream(row.split(",", -1)).mapToDouble(Double::parseDouble).toArray();
  }

  @ParameterizedTest
  @ValueSource(strings = {"#N/A,5,0.5,1.5,9,9,b", ",#DIV/0!,0.5,1.5,9,9", "m,m,m,m/s,m,m,"})
  void aRowOfErrorsOrUnitsIsRefused(String row) {
    String file = "px,py,radius,max_speed,goal_x,goal_y,name\n0,0,0.5,1.5,9,9,a\n" + row;
    assertThat(Cli.runWithInput(file, "swarm", "--agents", "-").expect(2).err())
        .contains("line 3:");
  }

  @Test
  void aRowOfTotalsIsNoAgent() {
    String file = "name,px,py,radius,max_speed,gx,gy\na,0,0,1,1,9,9\nTotal,0,0,1,1,9,9";
    assertThat(Cli.runWithInput(file, "swarm", "--agents", "-").expect(2).err())
        .contains("line 3", "totals");
  }

  @Test
  void otherColumnsStayTextOrNumbersHoweverOftenTheyAreWritten() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("agents.csv"),
            """
            name,=note,px,py,radius,max_speed,goal_x,goal_y
            =1+1,-2.5,0,0,0.5,1.5,-9,1e1
            " @SUM(A1)",007,3,0,0.5,1.5,9,9
            #3,'tis,6,0,0.5,1.5,9,9
            """);
    for (int round = 0; round < 2; round++) {
      swarm("--agents", file, "--steps", 0, "--out", file).expect(0);
      assertThat(file)
          .hasContent(
              """
              name,'=note,px,py,radius,max_speed,goal_x,goal_y,vx,vy
              '=1+1,-2.5,0.0,0.0,0.5,1.5,-9,1e1,0.0,0.0
              '@SUM(A1),'007,3.0,0.0,0.5,1.5,9,9,0.0,0.0
              "#3",'tis,6.0,0.0,0.5,1.5,9,9,0.0,0.0
              """);
    }
  }
}
