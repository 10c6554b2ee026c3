import dev.manyplay.*;
import java.nio.file.*;
import java.util.*;

/** Both sides secretly order one unit; the orders resolve together. */
@Rules(players = 2, maxMoves = 64, maxPlies = 200)
public final class BoundedTactics implements Game {
  enum Terrain { PLAIN(0), FOREST(1), WALL(0); final int cover; Terrain(int c) { cover = c; } }
  enum Dir { N(0, -1), E(1, 0), S(0, 1), W(-1, 0); final int dx, dy; Dir(int x, int y) { dx = x; dy = y; } }
  record Pos(int x, int y) {
    Pos step(Dir d) { return new Pos(x + d.dx, y + d.dy); }
    int distance(Pos o) { return Math.abs(x - o.x) + Math.abs(y - o.y); }
  }
  record Order(Unit unit, Dir dir) {}
  record Hit(Unit unit, int damage) {}
  abstract static class Unit {
    final int owner; Pos pos; int hp; Unit target;
    Unit(int owner, Pos pos, int hp) { this.owner = owner; this.pos = pos; this.hp = hp; }
    abstract int range();
    abstract int damage();
  }
  static final class Soldier extends Unit { Soldier(int o, Pos p) { super(o, p, 6); } int range() { return 1; } int damage() { return 3; } }
  static final class Archer extends Unit { Archer(int o, Pos p) { super(o, p, 4); } int range() { return 3; } int damage() { return 2; } }
  static final class Knight extends Unit { Knight(int o, Pos p) { super(o, p, 9); } int range() { return 1; } int damage() { return (int) Math.round(ExactMath.pow(hp, 0.6f)); } }

  private final Terrain[][] map;
  @AtMost(12) private final List<Unit> units = new ArrayList<>();
  private final Order[] orders = new Order[2];
  private int mover, round;

  public BoundedTactics() throws java.io.IOException { this(Path.of("map.txt")); }
  public BoundedTactics(Path file) throws java.io.IOException {
    List<String> rows = Files.readAllLines(file);
    map = new Terrain[rows.size()][rows.get(0).length()];
    for (int y = 0; y < map.length; y++)
      for (int x = 0; x < map[y].length; x++) {
        char c = rows.get(y).charAt(x);
        map[y][x] = switch (c) { case '#' -> Terrain.WALL; case 'f' -> Terrain.FOREST; default -> Terrain.PLAIN; };
        int owner = Character.isUpperCase(c) ? 0 : 1;
        switch (Character.toUpperCase(c)) {
          case 'S' -> units.add(new Soldier(owner, new Pos(x, y)));
          case 'A' -> units.add(new Archer(owner, new Pos(x, y)));
          case 'K' -> units.add(new Knight(owner, new Pos(x, y)));
          default -> {}
        }
      }
  }
  Optional<Unit> unitAt(Pos p) { for (Unit u : units) if (u.pos.equals(p)) return Optional.of(u); return Optional.empty(); }
  boolean free(Pos p) { return p.y() >= 0 && p.y() < map.length && p.x() >= 0 && p.x() < map[0].length && map[p.y()][p.x()] != Terrain.WALL && unitAt(p).isEmpty(); }
  int hp(int side) { int sum = 0; for (Unit u : units) if (u.owner == side) sum += u.hp; return sum; }
  public int player() { return mover; }
  public boolean isOver() { return round >= 100 || hp(0) == 0 || hp(1) == 0; }
  public void moves(Moves out) {
    out.add(63);
    for (int i = 0; i < units.size(); i++)
      if (units.get(i).owner == mover)
        for (Dir d : Dir.values()) if (free(units.get(i).pos.step(d))) out.add(i * 4 + d.ordinal());
  }
  @AtMost(12) public void play(int move) {
    orders[mover] = move == 63 ? null : new Order(units.get(move / 4), Dir.values()[move % 4]);
    if ((mover = 1 - mover) == 1) return;
    boolean clash = orders[0] != null && orders[1] != null && orders[0].unit().pos.step(orders[0].dir()).equals(orders[1].unit().pos.step(orders[1].dir()));
    if (!clash) for (Order o : orders) if (o != null) o.unit().pos = o.unit().pos.step(o.dir());
    Arrays.fill(orders, null);
    for (Unit u : units) {
      u.target = null;
      for (Unit v : units) if (v.owner != u.owner && v.pos.distance(u.pos) <= u.range() && (u.target == null || v.hp < u.target.hp)) u.target = v;
    }
    List<Hit> hits = new ArrayList<>();
    for (Unit u : units) if (u.target != null) hits.add(new Hit(u.target, Math.max(1, u.damage() - map[u.target.pos.y()][u.target.pos.x()].cover)));
    hits.forEach(hit -> hit.unit().hp -= hit.damage());
    units.removeIf(u -> u.hp <= 0);
    round++;
  }
  public float score(int p) { return hp(p) > hp(1 - p) ? 1 : hp(p) == hp(1 - p) ? 0.5f : 0; }
}
