import dev.manyplay.*;
import java.util.*;

@Rules(players = 2, maxMoves = 82, maxPlies = 300)
public final class BoundedGo implements Game {
  static final int N = 9, PASS = N * N;
  enum Stone { BLACK, WHITE; Stone other() { return this == BLACK ? WHITE : BLACK; } }
  record Point(int x, int y) {
    static Point of(int i) { return new Point(i % N, i / N); }
    int index() { return y * N + x; }
    boolean onBoard() { return x >= 0 && y >= 0 && x < N && y < N; }
    @AtMost(4) List<Point> neighbours() {
      List<Point> found = new ArrayList<>();
      for (Point p : List.of(new Point(x + 1, y), new Point(x - 1, y), new Point(x, y + 1), new Point(x, y - 1))) if (p.onBoard()) found.add(p);
      return found;
    }
  }
  private final Stone[][] board = new Stone[N][N];
  private final EnumMap<Stone, Integer> captures = new EnumMap<>(Stone.class);
  private Stone toMove = Stone.BLACK;
  private Point ko;
  private int passes, ply;
  private final double komi;

  public BoundedGo() { this(7.5); }
  public BoundedGo(double komi) { this.komi = komi; }
  private Stone at(Point p) { return board[p.y()][p.x()]; }
  @AtMost(82) private void flood(Point p, Stone colour, List<Point> group, List<Point> border) {
    if (at(p) != colour) { if (!border.contains(p)) border.add(p); return; }
    if (group.contains(p)) return;
    group.add(p);
    for (Point q : p.neighbours()) flood(q, colour, group, border);
  }
  @AtMost(81) private long liberties(Point p) {
    List<Point> border = new ArrayList<>();
    flood(p, at(p), new ArrayList<>(), border);
    border.removeIf(q -> at(q) != null);
    return border.size();
  }
  private boolean legal(Point p) {
    if (at(p) != null || p.equals(ko)) return false;
    boolean eye = true;
    for (Point q : p.neighbours()) eye = eye && at(q) == toMove && liberties(q) > 1;
    if (eye) return false;
    for (Point q : p.neighbours()) if (at(q) == null || (at(q) == toMove) == (liberties(q) > 1)) return true;
    return false;
  }
  public int player() { return toMove.ordinal(); }
  public boolean isOver() { return passes >= 2 || ply >= 300; }
  public void moves(Moves out) {
    for (int i = 0; i < N * N; i++) if (legal(Point.of(i))) out.add(i);
    out.add(PASS);
  }
  @AtMost(81) public void play(int move) {
    ply++; ko = null;
    if (move == PASS) passes++;
    else {
      passes = 0;
      Point p = Point.of(move);
      board[p.y()][p.x()] = toMove;
      List<Point> taken = new ArrayList<>();
      for (Point q : p.neighbours())
        if (at(q) == toMove.other() && liberties(q) == 0) {
          List<Point> group = new ArrayList<>();
          flood(q, at(q), group, new ArrayList<>());
          group.forEach(g -> board[g.y()][g.x()] = null);
          taken.addAll(group);
        }
      captures.merge(toMove, taken.size(), Integer::sum);
      boolean alone = true;
      for (Point q : p.neighbours()) alone &= at(q) != toMove;
      if (taken.size() == 1 && liberties(p) == 1 && alone) ko = taken.get(0);
    }
    toMove = toMove.other();
  }
  @AtMost(81) public float score(int player) {
    double black = -komi;
    for (int i = 0; i < N * N; i++) {
      Point p = Point.of(i);
      Stone owner = at(p);
      if (owner == null) {
        List<Point> border = new ArrayList<>();
        flood(p, null, new ArrayList<>(), border);
        EnumSet<Stone> colours = EnumSet.noneOf(Stone.class);
        for (Point q : border) colours.add(at(q));
        if (colours.size() == 1) owner = colours.iterator().next();
      }
      if (owner != null) black += owner == Stone.BLACK ? 1 : -1;
    }
    return (black > 0) == (player == 0) ? 1 : 0;
  }
}
