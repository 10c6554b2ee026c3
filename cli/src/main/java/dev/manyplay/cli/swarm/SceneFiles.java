package dev.manyplay.cli.swarm;

import dev.manyplay.cli.io.TableReader;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.swarm.Scene.Agent;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads a scene from its three tables: agents, settings and obstacles. */
public final class SceneFiles {
  static final String ID = "id|agent|agent_id";
  static final String X = "px|x|pos_x|position_x";
  static final String Y = "py|y|pos_y|position_y";
  static final String VX = "vx|velocity_x";
  static final String VY = "vy|velocity_y";
  static final String WISH_X = "pref_vx|preferred_vx";
  static final String WISH_Y = "pref_vy|preferred_vy";
  static final String GOAL_X = "goal_x|gx";
  static final String GOAL_Y = "goal_y|gy";
  static final String RADIUS = "radius";
  static final String TOP_SPEED = "max_speed|top_speed";

  private static final String TIME_STEP = "time_step|dt";
  private static final String RANGE = "neighbor_dist|neighbour_dist|neighbour_distance";
  private static final String NEIGHBOURS = "max_neighbors|max_neighbours|neighbours|neighbors";
  private static final String HORIZON = "time_horizon|horizon";
  private static final String WALL_HORIZON = "time_horizon_obst|obstacle_horizon";
  private static final String POLYGON = "polygon|obstacle";
  private static final String FORMAT = "format_version";

  /** Also that of a table which names none. */
  private static final int VERSION = 1;

  private record Vertex(float x, float y, long line) {}

  private SceneFiles() {}

  /** Starts a scene from its agents. {@code copy} keeps their rows, to be written again. */
  public static Scene readAgents(TextInput input, @Nullable AgentRows copy) throws IOException {
    Scene scene = new Scene(input.name());
    TableReader table = new TableReader(input, X, Y, RADIUS, TOP_SPEED);
    boolean numbered = false;
    while (next(table)) {
      numbered = scene.agents.isEmpty() ? table.has(ID) : numbered;
      if (!numbered && table.has(ID)) {
        throw input.error(scene.agents.get(0).line(), "id has no value");
      }
      boolean hasGoal = table.has(GOAL_X) || table.has(GOAL_Y);
      if (hasGoal == (table.has(WISH_X) || table.has(WISH_Y))) {
        throw table.error(
            "give an agent either pref_vx and pref_vy, or goal_x and goal_y; this one has "
                + (hasGoal ? "both" : "neither"));
      }
      boolean moving = table.has(VX) || table.has(VY);
      scene.agents.add(
          new Agent(
              numbered ? table.getInt(ID) : scene.agents.size(),
              table.getFloat(X),
              table.getFloat(Y),
              moving ? table.getFloat(VX) : 0,
              moving ? table.getFloat(VY) : 0,
              hasGoal,
              table.getFloat(hasGoal ? GOAL_X : WISH_X),
              table.getFloat(hasGoal ? GOAL_Y : WISH_Y),
              table.getFloat(RADIUS),
              table.getFloat(TOP_SPEED),
              table.line()));
      if (copy != null) {
        copy.keep(table);
      }
    }
    return scene;
  }

  /** Reads the one row of settings. {@code notes} hears of a count of agents that is not met. */
  public static void readSettings(TextInput input, Scene scene, Consumer<String> notes)
      throws IOException {
    TableReader table = new TableReader(input, TIME_STEP, RANGE, NEIGHBOURS, HORIZON);
    if (!next(table)) {
      throw new IllegalArgumentException(input.name() + " has no row of values");
    }
    float timeStep = table.getFloat(TIME_STEP);
    float range = table.getFloat(RANGE);
    int neighbours = table.getInt(NEIGHBOURS);
    float horizon = table.getFloat(HORIZON);
    float wallHorizon = table.has(WALL_HORIZON) ? table.getFloat(WALL_HORIZON) : horizon;
    try {
      scene.settings.timeStep(timeStep).neighbourDistance(range).neighbours(neighbours);
      scene.settings.horizon(horizon).obstacleHorizon(wallHorizon);
    } catch (IllegalArgumentException e) {
      throw table.error(String.valueOf(e.getMessage()));
    }
    if (table.has("agents") && table.getInt("agents") != scene.size()) {
      notes.accept(
          "%s counts %d agents, but %s has %d"
              .formatted(input.name(), table.getInt("agents"), scene.name, scene.size()));
    }
    if (next(table)) {
      throw table.error("the settings are one row, and this is a second");
    }
  }

  /**
   * Reads polygons. A clockwise one around all the agents encloses them, and any other is solid.
   */
  public static void readObstacles(TextInput input, Scene scene) throws IOException {
    TableReader table = new TableReader(input, POLYGON, "x", "y");
    Map<String, TreeMap<Integer, Vertex>> polygons = new TreeMap<>();
    Boolean numbered = null;
    while (next(table)) {
      numbered = numbered == null ? table.has("vertex") : numbered;
      if (!table.has(POLYGON)) {
        throw table.error("polygon has no value");
      }
      if (!numbered && table.has("vertex")) {
        throw table.error("this vertex has a number, but the first has none");
      }
      TreeMap<Integer, Vertex> vertices =
          polygons.computeIfAbsent(nameOf(table), name -> new TreeMap<>());
      int number = numbered ? table.getInt("vertex") : vertices.size();
      Vertex vertex = new Vertex(table.getFloat("x"), table.getFloat("y"), table.line());
      Vertex earlier = vertices.put(number, vertex);
      if (earlier != null) {
        throw table.error("this polygon has a vertex " + number + " on line " + earlier.line);
      }
    }
    for (Map.Entry<String, TreeMap<Integer, Vertex>> polygon : polygons.entrySet()) {
      Vertex[] vertices = polygon.getValue().values().toArray(Vertex[]::new);
      float[] xy = new float[2 * vertices.length];
      for (int i = 0; i < vertices.length; i++) {
        xy[2 * i] = vertices[i].x;
        xy[2 * i + 1] = vertices[i].y;
      }
      try {
        scene.addOutline(encloses(xy, scene), xy);
      } catch (IllegalArgumentException e) {
        throw input.error(vertices[0].line, "polygon " + polygon.getKey() + ": " + e.getMessage());
      }
    }
  }

  private static boolean next(TableReader table) throws IOException {
    boolean found = table.next();
    if (found && table.has(FORMAT) && table.getInt(FORMAT) != VERSION) {
      throw table.error(
          "this is format " + table.text(FORMAT) + ", and this release reads " + VERSION);
    }
    return found;
  }

  /** Takes 1, 01 and 1.0 for the same polygon. */
  private static String nameOf(TableReader table) {
    try {
      return Integer.toString(table.getInt(POLYGON));
    } catch (IllegalArgumentException notNumber) {
      return table.text(POLYGON);
    }
  }

  private static boolean encloses(float[] xy, Scene scene) {
    return xy.length >= 6
        && !scene.agents.isEmpty()
        && scene.agents.stream().allMatch(agent -> winding(xy, agent.x(), agent.y()) < 0);
  }

  /** Returns how often an outline runs anticlockwise around a point. */
  private static int winding(float[] xy, double x, double y) {
    int winding = 0;
    for (int a = 0; a < xy.length; a += 2) {
      int b = (a + 2) % xy.length;
      double turn = (xy[a] - x) * (xy[b + 1] - y) - (xy[a + 1] - y) * (xy[b] - x);
      if (xy[a + 1] <= y && xy[b + 1] > y && turn > 0) {
        winding++;
      } else if (xy[a + 1] > y && xy[b + 1] <= y && turn < 0) {
        winding--;
      }
    }
    return winding;
  }
}
