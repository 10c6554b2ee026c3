package dev.manyplay.games;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** YINSH read straight from its rules, on a map of names, to hold the fast one against. */
final class PlainYinsh {
  private static final List<String> COLUMNS =
      List.of("2-5", "1-7", "1-8", "1-9", "1-10", "2-10", "2-11", "3-11", "4-11", "5-11", "7-10");
  private static final int[][] STEPS = {{0, 1}, {1, 0}, {1, 1}, {0, -1}, {-1, 0}, {-1, -1}};

  private final Map<String, Character> board = new HashMap<>();
  final int[] removed = new int[2];
  private int turns;
  private int passes;
  private int owesRing = -1;

  PlainYinsh() {
    for (int column = 0; column < 11; column++) {
      String[] ends = COLUMNS.get(column).split("-", -1);
      for (int row = Integer.parseInt(ends[0]); row <= Integer.parseInt(ends[1]); row++) {
        board.put(Character.toString('A' + column) + row, '.');
      }
    }
  }

  private static String go(String point, int[] step, int times) {
    int row = Integer.parseInt(point.substring(1)) + times * step[1];
    return Character.toString(point.charAt(0) + times * step[0]) + row;
  }

  private char at(String point) {
    return board.getOrDefault(point, '#');
  }

  private List<String> holding(char piece) {
    return board.keySet().stream().filter(point -> at(point) == piece).toList();
  }

  private List<String> rows(int player) {
    List<String> rows = new ArrayList<>();
    for (String from : holding("wb".charAt(player))) {
      for (int[] step : List.of(STEPS).subList(0, 3)) {
        if (IntStream.range(1, 5).allMatch(i -> at(go(from, step, i)) == at(from))) {
          rows.add("x" + from + "-" + go(from, step, 4));
        }
      }
    }
    return rows;
  }

  int player() {
    int next = turns % 2;
    return owesRing >= 0 ? owesRing : rows(1 - next).isEmpty() ? next : 1 - next;
  }

  /** Returns no moves once the game is over. */
  List<String> moves() {
    int player = player();
    List<String> rings = holding("WB".charAt(player));
    if (turns < 10) {
      return holding('.');
    } else if (removed[0] == 3 || removed[1] == 3) {
      return List.of();
    } else if (owesRing >= 0) {
      return rings.stream().map(ring -> "r" + ring).toList();
    } else if (!rows(player).isEmpty()) {
      return rows(player);
    } else if (passes == 2 || holding('w').size() + holding('b').size() == 51) {
      return List.of();
    }
    List<String> moves = new ArrayList<>();
    for (String ring : rings) {
      for (int[] step : STEPS) {
        int distance = 1;
        while (at(go(ring, step, distance)) == '.') {
          moves.add(ring + "-" + go(ring, step, distance++));
        }
        while (Character.isLowerCase(at(go(ring, step, distance)))) {
          distance++;
        }
        if (at(go(ring, step, distance)) == '.') {
          moves.add(ring + "-" + go(ring, step, distance));
        }
      }
    }
    return moves.isEmpty() ? List.of("pass") : moves;
  }

  void play(String move) {
    int player = player();
    if (move.startsWith("x")) {
      span(move.substring(1)).forEach(point -> board.put(point, '.'));
      owesRing = player;
    } else if (move.startsWith("r")) {
      board.put(move.substring(1), '.');
      removed[player]++;
      owesRing = -1;
    } else {
      turns++;
      passes = move.equals("pass") ? passes + 1 : 0;
      if (turns <= 10) {
        board.put(move, "WB".charAt(player));
      } else if (passes == 0) {
        List<String> span = span(move);
        span.forEach(
            point -> board.put(point, at(point) == '.' ? '.' : at(point) == 'w' ? 'b' : 'w'));
        board.put(span.get(0), "wb".charAt(player));
        board.put(span.get(span.size() - 1), "WB".charAt(player));
      }
    }
  }

  private static List<String> span(String ends) {
    String[] points = ends.split("-", -1);
    for (int[] step : STEPS) {
      List<String> ray = IntStream.range(0, 10).mapToObj(i -> go(points[0], step, i)).toList();
      if (ray.contains(points[1])) {
        return ray.subList(0, ray.indexOf(points[1]) + 1);
      }
    }
    throw new AssertionError(ends + " is no line");
  }
}
