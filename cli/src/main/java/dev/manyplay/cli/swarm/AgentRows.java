package dev.manyplay.cli.swarm;

import dev.manyplay.cli.io.Cells;
import dev.manyplay.cli.io.CsvWriter;
import dev.manyplay.cli.io.TableReader;
import dev.manyplay.cli.swarm.Scene.Agent;
import dev.manyplay.swarm.Swarm;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/** The agents' table as it was read, to be written again with new positions and velocities. */
public final class AgentRows {
  private static final String SEPARATOR = "\0";
  private static final Pattern PLAIN = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");
  private static final List<String> MOTION =
      List.of(SceneFiles.X, SceneFiles.Y, SceneFiles.VX, SceneFiles.VY);
  private static final List<String> FIXED =
      List.of(
          SceneFiles.WISH_X,
          SceneFiles.WISH_Y,
          SceneFiles.GOAL_X,
          SceneFiles.GOAL_Y,
          SceneFiles.RADIUS,
          SceneFiles.TOP_SPEED);

  private final List<String> columns = new ArrayList<>();

  /** Each row's cells in one string, which takes a fraction of the memory of a list. */
  private final List<String> rows = new ArrayList<>();

  private List<String> names = List.of();
  private List<String> keys = List.of();
  private int[] columnOfCell = {};

  /** Keeps the table's current row. */
  void keep(TableReader table) {
    if (!names.equals(table.names())) {
      adopt(table.names());
    }
    String[] row = new String[columns.size()];
    Arrays.fill(row, "");
    List<String> cells = table.cells();
    for (int i = 0; i < Math.min(cells.size(), names.size()); i++) {
      if (cells.get(i).contains(SEPARATOR)) {
        throw table.error(names.get(i) + " has a NUL character, which CSV cannot hold");
      }
      row[columnOfCell[i]] = CsvWriter.guardCell(cells.get(i));
    }
    // The file that goes out has decimal points, whatever came in.
    for (String column : FIXED) {
      if (table.has(column)) {
        String text = table.text(column);
        float value = table.getFloat(column);
        row[place(column)] = isPlain(text, value) ? text : Float.toString(value);
      }
    }
    if (table.has(SceneFiles.ID)) {
      String text = table.text(SceneFiles.ID);
      row[place(SceneFiles.ID)] =
          PLAIN.matcher(text).matches() ? text : Integer.toString(table.getInt(SceneFiles.ID));
    }
    rows.add(String.join(SEPARATOR, row));
  }

  private int place(String column) {
    return columnOfCell[TableReader.indexOf(keys, column)];
  }

  /** Writes CSV, in the order of the scene. A scene that came from no file gets usual columns. */
  public void write(Scene scene, Swarm swarm, Writer out) throws IOException {
    if (rows.isEmpty()) {
      boolean goals = !scene.agents.isEmpty() && scene.agents.get(0).hasGoal();
      columns.addAll(List.of("id", "px", "py", "vx", "vy"));
      columns.addAll(goals ? List.of("goal_x", "goal_y") : List.of("pref_vx", "pref_vy"));
      columns.addAll(List.of("radius", "max_speed"));
    }
    int[] updated = MOTION.stream().mapToInt(this::findOrAdd).toArray();
    float[] positions = new float[2 * scene.size()];
    float[] velocities = new float[2 * scene.size()];
    swarm.positions(positions);
    swarm.velocities(velocities);
    CsvWriter csv = new CsvWriter(out);
    csv.cells(columns.stream().map(CsvWriter::guardCell).toArray());
    for (int i = 0; i < scene.size(); i++) {
      Object[] cells =
          rows.isEmpty() ? cells(scene.agents.get(i)) : rows.get(i).split(SEPARATOR, -1);
      Object[] row = Arrays.copyOf(cells, columns.size(), Object[].class);
      row[updated[0]] = positions[2 * i];
      row[updated[1]] = positions[2 * i + 1];
      row[updated[2]] = velocities[2 * i];
      row[updated[3]] = velocities[2 * i + 1];
      csv.cells(row);
    }
  }

  private static Object[] cells(Agent agent) {
    return new Object[] {
      agent.id(), "", "", "", "", agent.aimX(), agent.aimY(), agent.radius(), agent.topSpeed()
    };
  }

  private static boolean isPlain(String text, float value) {
    return PLAIN.matcher(text).matches() && Float.parseFloat(text) == value;
  }

  /** Gives each name a column of its own. Objects of JSON may differ in their names. */
  private void adopt(List<String> newNames) {
    names = List.copyOf(newNames);
    keys = names.stream().map(Cells::key).toList();
    columnOfCell = new int[names.size()];
    BitSet taken = new BitSet();
    for (int i = 0; i < names.size(); i++) {
      int column = 0;
      while (column < columns.size()
          && (taken.get(column) || !Cells.key(columns.get(column)).equals(keys.get(i)))) {
        column++;
      }
      if (column == columns.size()) {
        columns.add(names.get(i));
      }
      taken.set(column);
      columnOfCell[i] = column;
    }
  }

  private int findOrAdd(String column) {
    int index = TableReader.indexOf(columns.stream().map(Cells::key).toList(), column);
    if (index >= 0) {
      return index;
    }
    columns.add(column.substring(0, column.indexOf('|')));
    return columns.size() - 1;
  }
}
