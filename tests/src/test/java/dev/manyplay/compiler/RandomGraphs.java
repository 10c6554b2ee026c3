package dev.manyplay.compiler;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * Writes games whose fields form a random graph of arrays, objects, inner classes and records, with
 * aliases, back references, statics and shared data. The constructor's flag picks one of two
 * wirings of the same fields. A move writes through some references, and the score mixes what every
 * reference sees and which are the same object.
 */
final class RandomGraphs {
  /** Each type wraps an {@code int[]}: its name, how to make it, and how to get the array back. */
  private static final String[][] WRAPPERS = {
    {"int[]", "%s", "%s"},
    {"Box", "new Box(%s)", "%s.cells"},
    {"Box.Inner", "new Box(%s).new Inner()", "%s.cells()"},
    {"View", "new View(%s)", "%s.cells()"},
    {"Halved", "new Halved(8, %s)", "%s.cells()"},
    {"Guarded", "new Guarded(%s)", "%s.cells()"},
    {"int[][]", "new int[][] {%s}", "%s[0]"},
    {"View[]", "new View[] {new View(%s)}", "%s[0].cells()"},
  };

  static final String TYPES =
      """
      import dev.manyplay.*;
      class Box {
        final int[] cells;
        Box(int[] cells) { this.cells = cells; }
        class Inner { int[] cells() { return cells; } }
      }
      record View(int[] cells) {}
      record Halved(int n, int[] cells) { Halved { n /= 2; } }
      record Guarded(int[] cells) { Guarded { cells = cells.clone(); } }
      """;

  private final Random random;
  private final List<String> arrays = new ArrayList<>();
  private final StringBuilder members = new StringBuilder();
  private final StringBuilder constructor = new StringBuilder();
  private final StringBuilder play = new StringBuilder();
  private final StringBuilder score = new StringBuilder();

  private RandomGraphs(int seed) {
    random = new Random(seed * 7919L);
  }

  /** Returns the source of the class {@code Graph<seed>}. */
  static String game(int seed) {
    return game(seed, false);
  }

  /** Can add a write to an array that only a record holds, which no engine allows. */
  static String game(int seed, boolean writesToRecord) {
    RandomGraphs graph = new RandomGraphs(seed);
    String name = "Graph" + seed;
    graph.addFields(name);
    if (writesToRecord) {
      graph.members.append("  final View held = new View(new int[1]);\n");
      graph.play.append("java.util.Arrays.fill(held.cells(), held.cells()[0] + 1); ");
      graph.mix("held.cells()[0]");
    }
    return """
        @Rules(players = 1, maxMoves = 1, maxPlies = 2)
        class %1$s implements Game {
          static class Back { %2$s final %1$s game; Back(%1$s game) { this.game = game; } }
          record Owner(%1$s game) {}
          int turn;
        %3$s
          %1$s(boolean other) { %4$s }
          public void play(int move) { turn++; %5$s }
          public float score(int player) { int h = 0; %6$s return (h >>> 8) / 16777216f; }
          public int player() { return 0; }
          public void moves(Moves out) { out.add(0); }
          public boolean isOver() { return turn == 2; }
        }
        """
        .formatted(
            name, graph.maybeShared(), graph.members, graph.constructor, graph.play, graph.score);
  }

  private void addFields(String game) {
    for (int i = random.nextInt(3); i > 0; i--) {
      String[] wrapper = WRAPPERS[random.nextInt(WRAPPERS.length)];
      String value = wrapper[1].formatted(anArray());
      members.append("  static final %s S%d = %s;\n".formatted(wrapper[0], i, value));
      observe(wrapper, "S" + i);
    }
    for (int i = 2 + random.nextInt(3); i > 0; i--) {
      String[] wrapper = WRAPPERS[random.nextInt(WRAPPERS.length)];
      String shared = maybeShared();
      String first = wrapper[1].formatted(anArray());
      String second = random.nextInt(3) == 0 ? wrapper[1].formatted(anArray()) : first;
      members.append("  %s final %s f%d;\n".formatted(shared, wrapper[0], i));
      constructor.append("f%d = other ? %s : %s; ".formatted(i, second, first));
      observe(wrapper, "f" + i);
      boolean readOnly = !shared.isEmpty() || wrapper[2].contains("cells()");
      if (random.nextInt(readOnly ? 10 : 2) == 0) {
        play.append("%s[0] += %d; ".formatted(wrapper[2].formatted("f" + i), i));
      }
    }
    if (random.nextBoolean()) {
      String type = random.nextBoolean() ? "Back" : "Owner";
      members.append("  %s final %2$s back = new %2$s(this);\n".formatted(maybeShared(), type));
      mix("back.game.turn");
      mix("((" + game + ") back.game == this ? 1 : 0)");
    }
  }

  private String maybeShared() {
    return random.nextInt(3) == 0 ? "@Shared" : "";
  }

  /** The contents are few, so that many arrays are equal without being the same. */
  private String anArray() {
    return arrays.isEmpty() || random.nextBoolean()
        ? "new int[] {" + random.nextInt(2) + "}"
        : arrays.get(random.nextInt(arrays.size()));
  }

  private void observe(String[] wrapper, String field) {
    String array = wrapper[2].formatted(field);
    mix(array + "[0]");
    arrays.forEach(earlier -> mix("(" + earlier + " == " + array + " ? 1 : 0)"));
    if (wrapper[0].equals("Halved")) {
      mix(field + ".n()");
    }
    arrays.add(array);
  }

  private void mix(String value) {
    score.append("h = (h + ").append(value).append(" + 1) * 0x9E3779B1; ");
  }
}
