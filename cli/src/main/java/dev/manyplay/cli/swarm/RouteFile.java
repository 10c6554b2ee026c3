package dev.manyplay.cli.swarm;

import dev.manyplay.cli.io.Cells;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import dev.manyplay.cli.swarm.Scene.Agent;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the routes of a Moving AI scenario as agents that go from centre to centre of cells. */
public final class RouteFile {
  private static final float RADIUS = 0.3f;
  private static final float SPEED = 1.5f;

  /** Four times the steps of a walk of one cell. */
  private static final double PATIENCE_PER_CELL = 4 / (SPEED * 0.1);

  private static final int PATIENCE_FOR_QUEUES = 1000;
  private static final String COLUMNS =
      "bucket, map, width, height, start x, start y, goal x, goal y and length";

  /** The columns after the map's name, which may itself hold blanks. */
  private static final int NUMBERS = 7;

  private static final Pattern VERSION =
      Pattern.compile("(?i)\\W*version\\W*(\\d+([.,]\\d+)?)\\W*");
  private static final Pattern NUMBER = Pattern.compile("-?\\d+([.,]\\d*)?([eE][-+]?\\d+)?");
  private static final Pattern STARTS_AS_ROUTE =
      Pattern.compile("[\\h\",;|]*\\d+[\\h\",;|].*\\d.*");

  private RouteFile() {}

  /**
   * Takes the first routes, or all, that share no start and no goal with one taken before.
   *
   * @param notes hears of the routes skipped
   */
  public static Scene read(
      TextInput input, GridMap map, @Nullable Integer count, Consumer<String> notes)
      throws IOException {
    if (count != null && count < 0) {
      throw new IllegalArgumentException("--count must not be negative: " + count);
    }
    Scene scene = new Scene(input.name());
    BitSet starts = new BitSet();
    BitSet goals = new BitSet();
    int skipped = 0;
    for (Line line = input.next(); line != null; line = input.next()) {
      double[] route = numbers(line);
      if (route.length == 0) {
        checkHeading(input, line, scene.size() > 0);
      } else if (count == null || scene.size() < count) {
        if (route[0] != map.width || route[1] != map.height) {
          throw input.error(
              line.number(),
              "this route is for a map of %.0f by %.0f, and %s is %d by %d"
                  .formatted(route[0], route[1], map.name, map.width, map.height));
        }
        int start = cell(input, line, map, "start", route[2], route[3]);
        int goal = cell(input, line, map, "goal", route[4], route[5]);
        if (starts.get(start) || goals.get(goal)) {
          skipped++;
        } else {
          starts.set(start);
          goals.set(goal);
          add(scene, route, line);
        }
      }
    }
    if (count == null ? scene.size() == 0 : scene.size() < count) {
      throw new IllegalArgumentException(
          "%s has %d routes with a start and a goal of their own%s"
              .formatted(input.name(), scene.size(), count == null ? "" : ", not " + count));
    }
    if (skipped > 0) {
      notes.accept(
          "%s: skipped %d routes that repeat a start or a goal".formatted(input.name(), skipped));
    }
    return scene;
  }

  private static void add(Scene scene, double[] route, Line line) {
    float x = (float) route[2] + 0.5f;
    float y = (float) route[3] + 0.5f;
    float goalX = (float) route[4] + 0.5f;
    float goalY = (float) route[5] + 0.5f;
    scene.agents.add(
        new Agent(scene.size(), x, y, 0, 0, true, goalX, goalY, RADIUS, SPEED, line.number()));
    scene.patience =
        Math.max(scene.patience, (int) (PATIENCE_FOR_QUEUES + route[6] * PATIENCE_PER_CELL));
  }

  /** Returns the numbers of a route, or none if the line is something else. */
  private static double[] numbers(Line line) {
    for (char delimiter : Cells.DELIMITERS) {
      List<String> cells = Cells.split(line.text(), delimiter);
      List<String> filled =
          cells == null ? List.of() : cells.stream().filter(cell -> !cell.isEmpty()).toList();
      if (filled.size() >= NUMBERS + 2) {
        List<String> last = filled.subList(filled.size() - NUMBERS, filled.size());
        if (last.stream().allMatch(NUMBER.asMatchPredicate())
            && !NUMBER.matcher(filled.get(filled.size() - NUMBERS - 1)).matches()) {
          return last.stream()
              .mapToDouble(cell -> Double.parseDouble(cell.replace(',', '.')))
              .toArray();
        }
      }
    }
    return new double[0];
  }

  /** Allows the version anywhere, as in joined files, and titles above the first route. */
  private static void checkHeading(TextInput input, Line line, boolean amongRoutes) {
    Matcher version = VERSION.matcher(line.text());
    if (version.matches()) {
      if (!version.group(1).matches("1([.,]0+)?")) {
        throw input.error(
            line.number(), "this is version " + version.group(1) + ", and this release reads 1");
      }
    } else if (amongRoutes || STARTS_AS_ROUTE.matcher(line.text()).matches()) {
      throw input.error(line.number(), "a route has the columns " + COLUMNS);
    }
  }

  private static int cell(
      TextInput input, Line line, GridMap map, String what, double x, double y) {
    if (x != (int) x || y != (int) y || !map.isOpen((int) x, (int) y)) {
      throw input.error(
          line.number(), "the %s (%s, %s) is no open cell of %s".formatted(what, x, y, map.name));
    }
    return ((int) y) * map.width + (int) x;
  }
}
