package dev.manyplay.compiler;

import dev.manyplay.Shared;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.state.StateSlot;
import java.util.Arrays;
import java.util.Objects;
import java.util.Random;

/** Objects, arrays, enums and tables, as natural Java uses them. */
@SuppressWarnings({
  "EnumOrdinal",
  "ImmutableEnumChecker",
  "ReferenceEquality",
  "AssignmentExpression",
  "IntLongMath"
})
final class ObjectKernels {
  static final int CASES = 20;

  // Unseeded on purpose: running this initialiser a second time would give other values.
  private static final long[] ZOBRIST = new Random().longs(12).toArray();
  private static final int[] DIRECTIONS = {1, -1, 8, -8, 9, -9, 7, -7};
  private static final int[] STEPS = {5, 8, 11, 14};
  private static final int[] EXTREMES = {Integer.MIN_VALUE, Integer.MAX_VALUE};
  private static final byte[][] JAGGED = {{1, -2, 3}, {}, {-128}, null, {}};
  private static final char[] LETTERS = "manyplay\uffff and more letters".toCharArray();
  private static final float[] WEIGHTS = {0.5f, -0f, Float.NaN, 3e-41f};
  private static final Shape[] SHAPES = {new Square(3), new Box(2, 5), null, new Square(4)};
  private static final Ring RING = Ring.of(5);
  private static final boolean COMPUTED_FLAG = ZOBRIST.length > 3;

  private ObjectKernels() {}

  enum Piece {
    PAWN(1),
    ROOK(5) {
      @Override
      int bonus(int rank) {
        return rank * 2;
      }
    },
    QUEEN(9),
    KING(0);

    final int worth;
    final int[] reach = {ordinal(), 7};

    Piece(int worth) {
      this.worth = worth;
    }

    int bonus(int rank) {
      return rank + worth;
    }
  }

  interface Shape {
    int area();

    default int doubled() {
      return 2 * area();
    }
  }

  record Square(int side) implements Shape {
    @Override
    public int area() {
      return side * side;
    }
  }

  record Box(int width, int height) implements Shape {
    @Override
    public int area() {
      return width * height;
    }

    @Override
    public int doubled() {
      return Shape.super.doubled() + 1;
    }
  }

  static final class Ring {
    Ring next;
    int label;

    static Ring of(int size) {
      Ring first = new Ring();
      Ring last = first;
      for (int i = 1; i < size; i++) {
        last.next = new Ring();
        last = last.next;
        last.label = i * i;
      }
      last.next = first;
      return first;
    }
  }

  static final class Stack {
    final int[] items;
    int size;
    boolean overflowed;
    Shape top;

    Stack(int capacity) {
      items = new int[capacity];
    }

    void push(int item) {
      if (size == items.length) {
        overflowed = true;
      } else {
        items[size++] = item;
      }
    }
  }

  abstract static class Base {
    protected short morale = -3;
    private long hidden = 1L << 40;

    long total() {
      return hidden += morale;
    }
  }

  static class Unit extends Base {
    final int id;
    final byte[] cargo = {1, 2, 3};
    byte health = 100;
    char mark = '\ufffe';
    boolean moved;
    float speed = 1.5f;
    Piece kind = Piece.QUEEN;

    Unit(int id) {
      this.id = id;
    }
  }

  static final class Hero extends Unit {
    double fame = 0.1;

    Hero(int id) {
      super(id);
    }

    @Override
    long total() {
      return super.total() * 3 + (long) (fame * 100);
    }
  }

  static final class World {
    @Shared final int size = DIRECTIONS.length - 3;
    @Shared final short[][] terrain = {{1, 2, 3}, {-4, 5, 600}};
    final Unit[] units = {new Unit(0), new Hero(1), new Unit(2), new Unit(3)};
    final int[][] grid = new int[3][20];
    final long[][] uneven = {new long[2], {7, -8, Long.MIN_VALUE}, {}};
    final int[] white = {1, 2, 3, 4, 5};
    final int[] black = {9, 8, 7};
    final boolean[] seen = new boolean[21];
    final short[] shorts = new short[7];
    final Piece[] board = {Piece.ROOK, null, Piece.KING};
    final Cursor cursor = new Cursor();
    long hash = -5;

    final class Cursor {
      int at = 2;

      int advance(int by) {
        at += by;
        return white[at];
      }
    }
  }

  static final class Stage {
    final StateSlot<World> slot = new StateSlot<>(new World());
    @Shared final int[] start = slot.layout().pack(slot.state);
    final int[] packed = new int[slot.words];
  }

  /** Folds the whole state, as stored after each case, into the result. */
  @Kernel
  static void objects(int lane, Stage stage, long[] in, long[] out) {
    stage.slot.load(stage.start, 0);
    int which = (int) in[4 * lane];
    int a = (int) in[4 * lane + 1];
    int b = (int) in[4 * lane + 2];
    long result = which < 10 ? state(stage.slot.state, which, a, b) : local(which, a, b);
    stage.slot.store(stage.packed, 0);
    for (int word : stage.packed) {
      result = result * 31 + word;
    }
    out[lane] = result;
  }

  private static long state(World world, int which, int a, int b) {
    switch (which) {
      case 0 -> {
        Unit unit = world.units[a];
        unit.health += (byte) (b * 50);
        unit.mark += (char) b;
        unit.moved = !unit.moved;
        unit.speed /= (float) b;
        return unit.cargo[b]-- + unit.total() + unit.id;
      }
      case 1 -> {
        int[] side = a % 2 == 0 ? world.white : world.black;
        int[] other = side == world.white ? DIRECTIONS : world.white;
        return (side[b] += other[a]) + (long) side.length;
      }
      case 2 -> {
        world.grid[a][b] = world.terrain[a][b];
        return world.hash = world.uneven[a][b] ^= ZOBRIST[b];
      }
      case 3 -> {
        world.board[a] = b < 0 ? null : Piece.values()[b];
        world.units[1].kind = world.board[1];
        return world.board[0].bonus(b) + (long) world.board[2].reach[a & 1];
      }
      case 4 -> {
        return world.units[a] instanceof Hero hero
            ? (long) (hero.fame *= b)
            : ((Hero) world.units[b]).id;
      }
      case 5 -> {
        System.arraycopy(world.white, a, world.white, b, 3);
        System.arraycopy(DIRECTIONS, b, world.grid[1], 15 + a, 4);
        return world.cursor.advance(a - b);
      }
      case 6 -> {
        Arrays.fill(world.seen, a, b, true);
        Arrays.fill(world.shorts, (short) (a * 20_000));
        world.seen[20] ^= world.seen[3];
        for (int i = 0; i < 20; i++) {
          world.grid[0][i] = (i * a + b) * 7 % 13;
          world.shorts[i % 5] -= (short) (i * b * 999);
        }
        Arrays.sort(world.grid[0], b, 20 - a * 3);
        Arrays.sort(world.shorts);
        return world.shorts[6];
      }
      case 7 -> {
        int[] copy = world.white.clone();
        int[] longer = Arrays.copyOf(world.black, world.size);
        copy[a] = longer[b];
        return Arrays.equals(copy, world.white) ? -1 : copy[4];
      }
      case 8 -> {
        Unit best = null;
        for (Unit unit : world.units) {
          if (unit.id > a && unit.id < b) {
            best = unit;
          }
        }
        return Objects.requireNonNull(best, "no unit").morale++;
      }
      default -> {
        int[] from = world.white;
        int[] to = world.black;
        for (int i = 0; i < (a & 7); i++) {
          to[i % 3] += from[b];
          int[] swap = from;
          from = to;
          to = swap;
        }
        return from.length;
      }
    }
  }

  private static long local(int which, int a, int b) {
    switch (which) {
      case 10 -> {
        return DIRECTIONS[a] + STEPS[b] + (long) EXTREMES[b & 1] + LETTERS[a + 1];
      }
      case 11 -> {
        return JAGGED[a].length == 0 ? Float.floatToIntBits(WEIGHTS[b]) : JAGGED[a][b];
      }
      case 12 -> {
        Shape shape = b > 2 ? new Box(a, b) : SHAPES[a];
        return shape instanceof Square ? shape.area() : shape.doubled();
      }
      case 13 -> {
        Piece piece = Piece.values()[a];
        return switch (piece) {
          case PAWN, KING -> piece.ordinal();
          case ROOK -> piece.compareTo(Piece.values()[b]);
          case QUEEN -> piece.equals(Piece.values()[b]) ? 70 : 80;
        };
      }
      case 14 -> {
        long sum = 0;
        for (int turn = 0; turn < (a & 3); turn++) {
          int[] counts = new int[20];
          Stack stack = new Stack(2);
          for (int i = 0; i < turn + b; i += 1 + i / 2) {
            stack.push(++counts[i]);
            stack.top = i > 1 ? SHAPES[0] : stack.top;
          }
          sum += counts[0] + stack.size + (stack.overflowed ? stack.top.area() : 0);
        }
        return sum;
      }
      case 15 -> {
        long[][] table = new long[3][4];
        table[a][b]++;
        table[0] = table[2];
        return table[0][1] + table[1][b] * 2 + table[a].length;
      }
      case 16 -> {
        Ring ring = RING;
        for (int i = 0; i < (a & 15); i++) {
          ring = ring.next;
        }
        return ring.label + (COMPUTED_FLAG ? b : 0);
      }
      case 17 -> {
        Shape[] shapes = a > 1 ? new Square[2] : new Shape[3];
        shapes[1] = SHAPES[b];
        return shapes[1] == null ? shapes.length : shapes[1].area();
      }
      case 18 -> {
        require(a != 2, "a is two");
        if (b == 3) {
          fail("b is " + b);
        }
        return a + b;
      }
      default -> {
        return switch (a * 1000) {
          case -1000 -> 1;
          case 0, 5000 -> 2;
          case 2000 -> throw new IllegalStateException("case " + a);
          default -> 4 + b;
        };
      }
    }
  }

  private static void require(boolean condition, String message) {
    if (!condition) {
      throw new IllegalArgumentException(message);
    }
  }

  private static void fail(String message) {
    throw new IllegalStateException(message);
  }

  /** Arrays too large for a device's private memory. */
  @Kernel
  static void large(int lane, long[] in, long[] out) {
    byte[] bytes = new byte[40_001];
    long[] longs = new long[3_000];
    int a = (int) in[4 * lane + 1];
    for (int i = 0; i < bytes.length; i += 97) {
      bytes[i] = (byte) (i * a + lane);
      longs[i % longs.length] += bytes[i / 2];
    }
    out[lane] = longs[97 * a] * 256 + bytes[97 * (int) in[4 * lane + 2]];
  }

  /** Goes round a loop as often as its first value says. */
  @Kernel
  static void turns(int lane, long[] in, long[] out) {
    long turns = 0;
    while (turns != in[4 * lane + 1]) {
      turns++;
    }
    out[lane] = turns;
  }
}
