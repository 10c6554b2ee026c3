package dev.manyplay.cli.swarm;

import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import dev.manyplay.cli.swarm.Scene.Agent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Moving AI map. The cell in column x and row y is the unit square from (x, y). */
public final class GridMap {
  private static final String OPEN = ".GS";
  private static final String BLOCKED = "@OTW";
  private static final int MOST_CELLS = 1 << 22;
  private static final Pattern PADDING = Pattern.compile("[\\h,;:=\"]");
  private static final Pattern SIZE = Pattern.compile("(HEIGHT|WIDTH)(\\d{1,9})");

  /** Shorter than the default, since passages may be one cell wide. */
  private static final float HORIZON = 1;

  final String name;
  final int width;
  final int height;
  private final BitSet blocked;

  private GridMap(String name, int width, int height, BitSet blocked) {
    this.name = name;
    this.width = width;
    this.height = height;
    this.blocked = blocked;
  }

  public static GridMap read(TextInput input) throws IOException {
    int width = 0;
    int height = 0;
    Line line = input.next();
    for (; line != null && !bare(line).equals("MAP"); line = input.next()) {
      Matcher size = SIZE.matcher(bare(line));
      if (size.matches() && size.group(1).equals("WIDTH")) {
        width = Integer.parseInt(size.group(2));
      } else if (size.matches()) {
        height = Integer.parseInt(size.group(2));
      }
    }
    if (line == null || width == 0 || height == 0) {
      throw new IllegalArgumentException(
          input.name()
              + " is no Moving AI map: it must start with lines for height, width and map");
    }
    if ((long) width * height > MOST_CELLS) {
      throw input.error(
          line.number(),
          "a map has at most %d cells, not %d by %d".formatted(MOST_CELLS, width, height));
    }
    BitSet blocked = new BitSet();
    for (int y = 0; y < height; y++) {
      line = input.next();
      if (line == null) {
        throw new IllegalArgumentException(
            "%s ends after %d of its %d rows".formatted(input.name(), y, height));
      }
      String row = bare(line);
      for (int x = 0; x < row.length(); x++) {
        if (BLOCKED.indexOf(row.charAt(x)) >= 0) {
          blocked.set(y * width + x);
        } else if (OPEN.indexOf(row.charAt(x)) < 0) {
          throw input.error(
              line.number(),
              "'%c' is neither open (%s) nor blocked (%s)".formatted(row.charAt(x), OPEN, BLOCKED));
        }
      }
      if (row.length() != width) {
        throw input.error(
            line.number(),
            "this row has %d cells, and the width is %d".formatted(row.length(), width));
      }
    }
    line = input.next();
    if (line != null) {
      throw input.error(line.number(), "the map has more rows than its height of " + height);
    }
    return new GridMap(input.name(), width, height, blocked);
  }

  private static String bare(Line line) {
    return PADDING.matcher(line.text()).replaceAll("").toUpperCase(Locale.ROOT);
  }

  boolean isOpen(int x, int y) {
    return x >= 0 && x < width && y >= 0 && y < height && !blocked.get(y * width + x);
  }

  /** Gives a scene, which has its agents, the walls and the settings to navigate this map. */
  public void addTo(Scene scene) {
    float radius = 0;
    for (Agent agent : scene.agents) {
      radius = Math.max(radius, agent.radius());
      if (!isOpen((int) Math.floor(agent.x()), (int) Math.floor(agent.y()))) {
        throw new IllegalArgumentException(
            "%s, line %d: the agent is not on an open cell of %s"
                .formatted(scene.name, agent.line(), name));
      }
    }
    scene.yDown = true;
    scene.settings.navigation(0, 0, width, height, 1, radius);
    scene.settings.horizon(HORIZON).obstacleHorizon(HORIZON);
    scene.addOutline(true, 0, 0, width, 0, width, height, 0, height);
    rectangles().forEach(xy -> scene.addOutline(false, xy));
  }

  /** Covers the blocked cells with rectangles, each as wide and then as tall as it can be. */
  private List<float[]> rectangles() {
    List<float[]> rectangles = new ArrayList<>();
    BitSet left = (BitSet) blocked.clone();
    for (int cell = left.nextSetBit(0); cell >= 0; cell = left.nextSetBit(cell)) {
      int x = cell % width;
      int y = cell / width;
      int run = Math.min(width - x, left.nextClearBit(cell) - cell);
      int end = y;
      for (int at = cell; left.get(at, at + run).cardinality() == run; at += width) {
        left.clear(at, at + run);
        end++;
      }
      rectangles.add(new float[] {x, y, x + run, y, x + run, end, x, end});
    }
    return rectangles;
  }
}
