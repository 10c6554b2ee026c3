package dev.manyplay.cli.commands;

import dev.manyplay.Engine;
import dev.manyplay.cli.io.AtomicFile;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.ClusterOptions;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.cli.swarm.AgentRows;
import dev.manyplay.cli.swarm.GridMap;
import dev.manyplay.cli.swarm.ReplayPage;
import dev.manyplay.cli.swarm.RouteFile;
import dev.manyplay.cli.swarm.Scene;
import dev.manyplay.cli.swarm.SceneFiles;
import dev.manyplay.cli.swarm.SceneRunner;
import dev.manyplay.cli.swarm.StandardScene;
import dev.manyplay.swarm.Controller;
import dev.manyplay.swarm.Swarm;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(description = "Move a crowd of agents around each other and around walls.")
final class SwarmCommand extends Subcommand {
  @Option(
      names = "--scene",
      paramLabel = "NAME",
      order = 10,
      description = "circle, crossing, corridor, blocks or random.")
  @Nullable StandardScene standard;

  @Option(
      names = "--count",
      paramLabel = "N",
      order = 11,
      description = "The agents of --scene (default: 1000) or --routes (default: all).")
  @Nullable Integer count;

  @Option(
      names = "--seed",
      paramLabel = "S",
      order = 12,
      description = "Varies the start of --scene (default: 0).")
  long seed;

  @Option(
      names = "--agents",
      paramLabel = "FILE",
      order = 20,
      description =
          "A table of id, px, py, vx, vy, radius, max_speed, and pref_vx, pref_vy or goal_x,"
              + " goal_y.")
  @Nullable Path agents;

  @Option(
      names = "--params",
      paramLabel = "FILE",
      order = 21,
      description =
          "One row of time_step, neighbor_dist, max_neighbors, time_horizon, time_horizon_obst"
              + " (default: 0.1, 5, 16, 2, 2).")
  @Nullable Path params;

  @Option(
      names = "--obstacles",
      paramLabel = "FILE",
      order = 22,
      description = "A table of polygon, vertex, x, y.")
  @Nullable Path obstacles;

  @Option(
      names = "--map",
      paramLabel = "FILE",
      order = 23,
      description = "A Moving AI map, on which agents find their ways to their goals.")
  @Nullable Path map;

  @Option(
      names = "--routes",
      paramLabel = "FILE",
      order = 24,
      description = "A Moving AI scenario for --map: an agent of radius 0.3 for each route.")
  @Nullable Path routes;

  @Option(
      names = "--steps",
      paramLabel = "N",
      order = 30,
      description = "Steps to take (default: 1 for --agents; otherwise until all arrive).")
  @Nullable Integer steps;

  @Option(
      names = "--controller",
      paramLabel = "FILE",
      order = 40,
      description =
          "A network from distill, which proposes each velocity to ORCA's linear program.")
  @Nullable Path controller;

  @Option(
      names = "--no-shield",
      order = 41,
      description = "Take the proposals of --controller as they are, though agents then collide.")
  boolean noShield;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FILE",
      order = 310,
      description = "Write the agents as CSV, with px, py, vx and vy after the last step.")
  @Nullable Path out;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      order = 311,
      description = "Write a self-contained replay.")
  @Nullable Path html;

  @Mixin ClusterOptions engineOptions = new ClusterOptions();
  @Mixin JsonOption json = new JsonOption();

  @Override
  int run(Console console) throws IOException {
    if (steps != null && steps < 0) {
      throw new IllegalArgumentException("--steps must not be negative: " + steps);
    }
    if (out != null && html != null && out.toAbsolutePath().equals(html.toAbsolutePath())) {
      throw new IllegalArgumentException("--out and --html name the same file");
    }
    if (noShield && controller == null) {
      throw new IllegalArgumentException("--no-shield needs --controller FILE");
    }
    Controller network = controller == null ? null : Controller.load(controller);
    AgentRows rows = new AgentRows();
    Scene scene = scene(console, rows);
    if (network != null) {
      scene.steerBy(network, !noShield);
    }
    try (AtomicFile table = out == null ? null : AtomicFile.create(out);
        AtomicFile page = html == null ? null : AtomicFile.create(html);
        Engine engine = engineOptions.open(console);
        Swarm swarm = scene.open(engine)) {
      swarm.warnings().forEach(console::note);
      SceneRunner run = new SceneRunner(scene, swarm, steps, engineOptions.usesCluster());
      ReplayPage replay = page == null ? null : new ReplayPage(scene);
      try (Progress ignored = new Progress(console, "steps", run.mostSteps(), run::steps)) {
        run.play(replay);
      }
      if (table != null) {
        rows.write(scene, swarm, table.writer());
        table.commit();
      }
      if (page != null && replay != null) {
        replay.write(page.writer());
        page.commit();
      }
      ReportOutput.warn(swarm.report(), console);
      if (json.enabled) {
        NamedValues summary = summary(swarm, run);
        if (network != null) {
          summary
              .put("network", String.valueOf(controller))
              .put("networkChecksum", ReportOutput.checksum(network.checksum()))
              .put("shielded", !noShield);
        }
        json.print(console, ReportOutput.addTo(summary, swarm.report(), "agentSteps"));
      } else {
        describe(swarm, run, console.out());
      }
    }
    return DONE;
  }

  private Scene scene(Console console, AgentRows rows) throws IOException {
    if (Stream.of(standard, agents, routes).filter(Objects::nonNull).count() != 1) {
      throw new IllegalArgumentException(
          "give one of --scene NAME or --agents FILE or --map FILE --routes FILE");
    }
    if (map == null ? routes != null : standard != null) {
      throw new IllegalArgumentException("--routes needs --map, which goes with it or --agents");
    }
    GridMap grid = null;
    if (map != null) {
      try (TextInput input = TextInput.open(map, console.in())) {
        grid = GridMap.read(input);
      }
    }
    Scene scene;
    if (standard != null) {
      scene = standard.build(Objects.requireNonNullElse(count, 1000), seed);
    } else if (routes != null && grid != null) {
      try (TextInput input = TextInput.open(routes, console.in())) {
        scene = RouteFile.read(input, grid, count, console::note);
      }
    } else if (count != null) {
      throw new IllegalArgumentException(
          "--count goes with --scene or --routes; --agents takes every row");
    } else {
      try (TextInput input = TextInput.open(Objects.requireNonNull(agents), console.in())) {
        scene = SceneFiles.readAgents(input, out == null ? null : rows);
      }
    }
    if (grid != null) {
      grid.addTo(scene);
    }
    if (params != null) {
      try (TextInput input = TextInput.open(params, console.in())) {
        SceneFiles.readSettings(input, scene, console::note);
      }
    }
    if (obstacles != null) {
      try (TextInput input = TextInput.open(obstacles, console.in())) {
        SceneFiles.readObstacles(input, scene);
      }
    }
    return scene;
  }

  private static NamedValues summary(Swarm swarm, SceneRunner run) {
    return new NamedValues()
        .put("version", Swarm.version())
        .put("agents", swarm.size())
        .put("steps", run.steps())
        .put("withGoals", run.withGoals())
        .put("arrived", run.census().arrived())
        .put("overlaps", run.census().overlaps())
        .put("mostOverlaps", run.mostOverlaps())
        .put("deepestOverlap", run.deepestOverlap())
        .put("checksum", ReportOutput.checksum(swarm.checksum()))
        .put("secondsPerStep", run.secondsPerStep())
        .put("secondsPerStepP99", run.percentile(0.99));
  }

  private static void describe(Swarm swarm, SceneRunner run, PrintWriter out) throws IOException {
    out.printf("agents    %s%n", TextTable.format(swarm.size()));
    out.printf(
        "steps     %s, at %s each (99th percentile %s)%n",
        TextTable.format(run.steps()),
        TextTable.time(run.secondsPerStep()),
        TextTable.time(run.percentile(0.99)));
    if (run.withGoals() > 0) {
      out.printf(
          "arrived   %s of %s%n",
          TextTable.format(run.census().arrived()), TextTable.format(run.withGoals()));
    }
    out.printf(
        "overlaps  %s pairs at the end, %s at most; the deepest was %s of the two radii%n",
        TextTable.format(run.census().overlaps()),
        TextTable.format(run.mostOverlaps()),
        TextTable.percent(run.deepestOverlap()));
    out.printf("checksum  %s%n%n", ReportOutput.checksum(swarm.checksum()));
    out.println(ReportOutput.table(swarm.report(), "agent-steps"));
  }
}
