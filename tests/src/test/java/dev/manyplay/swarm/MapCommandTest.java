package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Engine;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.swarm.GridMap;
import dev.manyplay.cli.swarm.RouteFile;
import dev.manyplay.cli.swarm.Scene;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Reference;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MapCommandTest {
  private static final String MAP = "type octile\nheight 3\nwidth 4\nmap\n.@..\n.@T.\n....\n";
  private static final String ROUTES =
      "version 1\n0\ta.map\t4\t3\t0\t0\t3\t1\t6.0\n0\ta.map\t4\t3\t3\t2\t2\t0\t3.0\n";

  @TempDir Path folder;

  @Test
  void agentsArriveHoweverTheFilesWereSaved() throws IOException {
    JsonNode plain = swarm(MAP, ROUTES).expect(0).json();
    assertThat(plain.get("arrived").asInt()).isEqualTo(2);
    String map = "\uFEFF# Mine\r\nWidth: 4\r\nHeight: 3\r\nMap\r\n.;@;.;.\r\n .@t. \r\n\r\n....";
    String routes =
        "My routes\n0;my a.map;4;3;0;0;3;1;6,0;\n0,a.map,4,3,0,0,3,0,7\n0 a.map  4 3 3 2 2 0 3";
    Cli saved = swarm(map, routes).expect(0);
    assertThat(saved.json().get("checksum")).isEqualTo(plain.get("checksum"));
    assertThat(saved.err()).contains("skipped 1 routes");
  }

  @ParameterizedTest
  @CsvSource({
    ".@T., .@T, 'a.map, line 6: this row has 3 cells'",
    ".@T., .@x., 'a.map, line 6'",
    "height 3, height 4, ends after 3 of its 4 rows",
    "height 3, height 2, 'a.map, line 7'",
    "height 3, height 9999999, at most 4194304 cells",
    "version 1, version 2, 'a.scen, line 1: this is version 2'",
    "'3\t1\t6.0', '1\t0\t8.0', 'a.scen, line 2: the goal'",
    "'3\t1\t6.0', '3\t1', 'a.scen, line 2: a route has the columns'",
    "'4\t3\t3', '5\t3\t3', 'a.scen, line 3: this route is for a map of 5 by 3'"
  })
  void aMistakeIsNamed(String right, String wrong, String message) throws IOException {
    assertThat(swarm(MAP.replace(right, wrong), ROUTES.replace(right, wrong)).expect(2).err())
        .contains(message);
  }

  @Test
  void ofTwoHundredAgentsNearlyAllArrive() {
    Path map = Reference.file("movingai/random-32-32-10.map");
    Path routes = Reference.file("movingai/random-32-32-10-random-1.scen");
    Cli run =
        Cli.run(
            "swarm",
            "--devices",
            "jvm",
            "--map",
            map,
            "--routes",
            routes,
            "--count",
            200,
            "--json");
    assertThat(run.expect(0).json().get("arrived").asInt()).isGreaterThanOrEqualTo(198);
  }

  @ParameterizedTest
  @CsvSource({
    "random-32-32-10.map, random-32-32-10-random-1.scen, 40",
    "maze512-32-9.map, maze512-32-9.map.scen, 600"
  })
  void aLonePathIsNearlyTheShortest(String mapName, String routesName, int stride)
      throws IOException {
    List<String> routes = Files.readAllLines(Reference.file("movingai/" + routesName));
    Scene scene;
    try (TextInput mapInput = open(mapName);
        TextInput routesInput = open(routesName)) {
      GridMap map = GridMap.read(mapInput);
      scene = RouteFile.read(routesInput, map, 1, note -> {});
      map.addTo(scene);
    }
    try (Engine engine = Crowds.jvm();
        Swarm swarm = scene.open(engine)) {
      for (int line = 1; line < routes.size(); line += stride) {
        String[] route = routes.get(line).split("\t", -1);
        assertThat(walk(swarm, route))
            .as("line %d", line + 1)
            .isLessThan(1.05 * Double.parseDouble(route[8]));
      }
    }
  }

  /** Returns the length of a route as walked, or infinity if the agent does not get there. */
  private static double walk(Swarm swarm, String[] route) {
    float[] at = {Integer.parseInt(route[4]) + 0.5f, Integer.parseInt(route[5]) + 0.5f};
    float[] goal = {Integer.parseInt(route[6]) + 0.5f, Integer.parseInt(route[7]) + 0.5f};
    swarm.setPosition(0, at[0], at[1]);
    swarm.setVelocity(0, 0, 0);
    swarm.setGoal(0, goal[0], goal[1]);
    double length = 0;
    for (int step = 0; step < 100 + 30 * Double.parseDouble(route[8]); step++) {
      swarm.step();
      float[] next = Crowds.positions(swarm);
      length += Math.hypot(next[0] - at[0], next[1] - at[1]);
      at = next;
      if (Math.hypot(goal[0] - at[0], goal[1] - at[1]) < 1e-3) {
        return length;
      }
    }
    return Double.POSITIVE_INFINITY;
  }

  private static TextInput open(String name) throws IOException {
    return TextInput.open(Reference.file("movingai/" + name), InputStream.nullInputStream());
  }

  private Cli swarm(String map, String routes) throws IOException {
    Path mapFile = Files.writeString(folder.resolve("a.map"), map);
    Path routesFile = Files.writeString(folder.resolve("a.scen"), routes);
    return Cli.run("swarm", "--devices", "jvm", "--map", mapFile, "--routes", routesFile, "--json");
  }
}
