package dev.manyplay.internal.tornado;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import java.lang.reflect.Array;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** Programs that between them use every workaround. A result's label names what it tests. */
final class Samples {
  static final String ALL = "dev.manyplay.internal.tornado.Samples#all";

  private static final long[] INTEGERS = {
    0,
    1,
    -1,
    2,
    31,
    32,
    63,
    64,
    -7,
    Integer.MAX_VALUE,
    Integer.MIN_VALUE,
    0xFFFF_FFFFL,
    Long.MAX_VALUE,
    Long.MIN_VALUE
  };
  private static final double[] REALS = {
    0,
    -0.0,
    0.5,
    -0.5,
    1,
    1.5,
    -2.5,
    0x1p23 - 0.5,
    0x1p52 - 0.5,
    0x1p31,
    -0x1p31,
    0x1p31 - 0.5,
    0x1p63,
    -0x1p63,
    0x1.fffffep62,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    Float.MAX_VALUE,
    Double.MIN_VALUE,
    Double.MIN_NORMAL,
    Double.MAX_VALUE,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY,
    Double.NaN
  };
  private static final int LANES = 1500;
  private static final List<Kind> VALUES = List.of(Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE);

  private Samples() {}

  static Stream<Named<Sample>> all() {
    return Stream.of(
        Named.of("integers", operations(Kind.INT, Kind.LONG)),
        Named.of("floats", operations(Kind.FLOAT, Kind.DOUBLE)),
        Named.of("arrays", arrays()),
        Named.of("control flow", flow(1, 6, 30)),
        Named.of("deep branches", deepBranches(300)));
  }

  private static Sample operations(Kind... kinds) {
    Sample sample = new Sample(LANES);
    SplittableRandom random = new SplittableRandom(1);
    for (Kind kind : kinds) {
      int edges = kind.isFloating() ? REALS.length : INTEGERS.length;
      Variable a =
          sample.input(kind, lane -> value(kind, lane < edges * edges ? lane % edges : -1, random));
      Variable b =
          sample.input(kind, lane -> value(kind, lane < edges * edges ? lane / edges : -1, random));
      for (Op op : List.of(Op.ADD, Op.SUB, Op.MUL)) {
        sample.output(kind + " " + op, sample.compute(kind, op, a, b));
      }
      for (Op op : List.of(Op.EQ, Op.NE, Op.LT, Op.LE)) {
        sample.output(kind + " " + op, sample.compute(Kind.INT, op, a, b));
      }
      sample.output(kind + " NEG", sample.compute(kind, Op.NEG, a));
      for (Kind target : VALUES) {
        sample.output(kind + " to " + target, sample.compute(target, Op.CONVERT, a));
      }
      Kind twin = VALUES.get(VALUES.indexOf(kind) ^ 2);
      sample.output(kind + " bits as " + twin, sample.compute(twin, Op.REINTERPRET, a));
      Variable odd = sample.compute(Op.AND, sample.lane, 1);
      for (int edge = 0; edge < edges; edge++) {
        Constant literal = value(kind, edge, random);
        sample.output("literal " + literal, sample.compute(kind, Op.SELECT, odd, literal, a));
      }
      if (kind.isFloating()) {
        floatOperations(sample, kind, a, b);
      } else {
        integerOperations(sample, kind, a, b);
      }
    }
    return sample;
  }

  /** Returns an edge case, or for -1 a random value that is as often moderate as extreme. */
  private static Constant value(Kind kind, int edge, SplittableRandom random) {
    long bits = edge < 0 ? random.nextLong() >> (random.nextBoolean() ? 0 : random.nextInt(64)) : 0;
    if (!kind.isFloating()) {
      long value = edge < 0 ? bits : INTEGERS[edge];
      return kind == Kind.LONG ? Constant.of(value) : Constant.of((int) value);
    }
    double extreme =
        kind == Kind.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
    double value = edge >= 0 ? REALS[edge] : random.nextBoolean() ? extreme : bits / 4.0;
    return kind == Kind.FLOAT ? Constant.of((float) value) : Constant.of(value);
  }

  private static void floatOperations(Sample sample, Kind kind, Variable a, Variable b) {
    sample.output(kind + " DIV", sample.compute(kind, Op.DIV, a, b));
    sample.output(kind + " REM", sample.compute(kind, Op.REM, a, b));
    if (kind == Kind.FLOAT) {
      sample.output("FMA", sample.compute(kind, Op.FMA, a, b, a));
      // 4097 squared lies halfway between two floats, so the smallest addend decides.
      Constant root = Constant.of(4097f);
      sample.output("FMA at a tie", sample.compute(kind, Op.FMA, root, root, b));
    }
    for (Op op : List.of(Op.ABS, Op.SQRT, Op.FLOOR, Op.CEIL, Op.RINT)) {
      sample.output(kind + " " + op, sample.compute(kind, op, a));
    }
    Kind bits = kind == Kind.FLOAT ? Kind.INT : Kind.LONG;
    Variable copied = sample.compute(kind, Op.REINTERPRET, sample.compute(bits, Op.REINTERPRET, b));
    Constant literal = kind == Kind.FLOAT ? Constant.of(-0.5f) : Constant.of(-0.5);
    sample.set(copied, Op.SELECT, sample.compute(Op.AND, sample.lane, 1), literal, copied);
    sample.output(kind + " known bits", sample.compute(bits, Op.REINTERPRET, copied));
    Variable mixed =
        sample.compute(kind, Op.SELECT, sample.compute(Op.AND, sample.lane, 2), a, copied);
    sample.output(kind + " partly known bits", sample.compute(bits, Op.REINTERPRET, mixed));
    Variable product = sample.compute(kind, Op.MUL, a, a);
    sample.output(kind + " unfused product", sample.compute(kind, Op.ADD, product, b));
  }

  private static void integerOperations(Sample sample, Kind kind, Variable a, Variable b) {
    for (Op op : List.of(Op.AND, Op.OR, Op.XOR, Op.MIN, Op.MAX)) {
      sample.output(kind + " " + op, sample.compute(kind, op, a, b));
    }
    for (Op op : List.of(Op.SHL, Op.SHR, Op.USHR)) {
      Variable distance = sample.compute(Kind.INT, Op.CONVERT, b);
      sample.output(kind + " " + op, sample.compute(kind, op, a, distance));
    }
    Constant one = new Constant(kind, 1);
    Variable zero = sample.compute(Kind.INT, Op.EQ, b, new Constant(kind, 0));
    Variable nonZero = sample.compute(kind, Op.SELECT, zero, one, b);
    Variable minusOne = sample.compute(Kind.INT, Op.EQ, b, new Constant(kind, -1));
    Variable safe = sample.compute(kind, Op.SELECT, minusOne, one, nonZero);
    for (Op op : List.of(Op.DIV, Op.REM)) {
      sample.output(kind + " " + op, sample.compute(kind, op, a, safe));
    }
    for (Op op : List.of(Op.UNSIGNED_DIV, Op.UNSIGNED_REM)) {
      sample.output(kind + " " + op, sample.compute(kind, op, a, nonZero));
    }
    sample.output(kind + " UNSIGNED_LT", sample.compute(Kind.INT, Op.UNSIGNED_LT, a, b));
    for (Op op : List.of(Op.BIT_COUNT, Op.LEADING_ZEROS)) {
      sample.output(kind + " " + op, sample.compute(Kind.INT, op, a));
    }
    if (kind == Kind.LONG) {
      sample.output("MUL_HIGH", sample.compute(kind, Op.MUL_HIGH, a, b));
    }
    // C compilers fold each of these to a constant if the arithmetic is signed.
    for (Op op : List.of(Op.ADD, Op.SUB)) {
      Variable next = sample.compute(kind, op, a, one);
      sample.output(kind + " wraps on " + op, sample.compute(Kind.INT, Op.LT, a, next));
    }
    Variable square = sample.compute(kind, Op.MUL, a, a);
    sample.output(
        kind + " wraps on MUL", sample.compute(Kind.INT, Op.LT, square, new Constant(kind, 0)));
  }

  /** Moves values of every kind through buffers, private arrays and tables. */
  private static Sample arrays() {
    Sample sample = new Sample(100);
    SplittableRandom random = new SplittableRandom(2);
    Variable index = sample.compute(Op.AND, sample.lane, 3);
    Variable wide = sample.input(Kind.INT, lane -> Constant.of(random.nextInt()));
    sample.output("buffer length", sample.lengthOfLastBuffer());
    for (Kind kind : Kind.values()) {
      Operand value = kind == Kind.BOOLEAN ? sample.compute(Op.AND, wide, 1) : wide;
      value = sample.compute(kind.widened(), Op.CONVERT, value);
      Memory own = sample.privateArray(kind, 4);
      sample.add(new Statement.Store(own, index, value));
      sample.output("private " + kind, sample.load(own, index));
      sample.output("buffer of " + kind, kind, value);
      Object table = Array.newInstance(kind.type(), 5);
      for (int i = 0; i < 5; i++) {
        Array.set(table, i, Interpreter.box(kind, value(kind.widened(), -1, random)));
      }
      sample.output("table of " + kind, sample.load(sample.table(kind, table), index));
    }
    return sample;
  }

  /** Chains random reducible graphs. A hash records each lane's path, and steers it. */
  static Sample flow(long seed, int graphs, int blocks) {
    Sample sample = new Sample(200);
    SplittableRandom random = new SplittableRandom(seed);
    Variable hash = sample.compute(Op.ADD, sample.lane, 1);
    Variable older = sample.variable(Kind.INT);
    Variable turns = sample.variable(Kind.INT);
    for (int graph = 0; graph < graphs; graph++) {
      int first = sample.block();
      BitSet[] dominators = new BitSet[blocks + 1];
      dominators[0] = new BitSet();
      for (int i = 0; i < blocks; i++) {
        dominators[i].set(i);
        // The two variables swap on every path, as they would in a loop that TornadoVM gets wrong.
        Variable mixed =
            sample.compute(Op.MUL, sample.compute(Op.XOR, older, first + i), 0x2C1B3C6D);
        sample.set(older, Op.MOVE, hash);
        sample.set(hash, Op.ADD, mixed, sample.compute(Op.USHR, hash, 7));
        maybeFault(sample, hash, random);
        int near = dominators[i + 1] == null ? i + 1 : Math.min(blocks, i + 1 + random.nextInt(3));
        int other = Math.min(blocks, i + 1 + random.nextInt(6));
        Variable taken = sample.compute(Op.LT, hash, 0);
        if (random.nextInt(4) == 0) {
          int[] headers = dominators[i].stream().toArray();
          other = headers[Math.max(0, headers.length - 1 - random.nextInt(4))];
          sample.set(turns, Op.ADD, turns, taken);
          sample.set(taken, Op.AND, taken, sample.compute(Op.LT, turns, 100));
        } else if (random.nextInt(3) == 0) {
          other = near;
        }
        for (int target : List.of(near, other)) {
          if (target > i && dominators[target] == null) {
            dominators[target] = (BitSet) dominators[i].clone();
          } else if (target > i) {
            dominators[target].and(dominators[i]);
          }
        }
        sample.end(
            other == near
                ? new Block.Jump(first + near)
                : new Block.Branch(taken, first + other, first + near));
      }
      sample.output("path through graph " + graph, hash);
    }
    int last = sample.block();
    sample.end(new Block.Branch(sample.compute(Op.AND, hash, 7), last + 2, last + 1));
    sample.end(new Block.Fault());
    sample.output("after the throw", older);
    return sample;
  }

  private static void maybeFault(Sample sample, Variable hash, SplittableRandom random) {
    if (random.nextInt(12) == 0) {
      sample.add(new Statement.Check(sample.compute(Op.NE, sample.compute(Op.AND, hash, 63), 0)));
    }
    if (random.nextInt(12) == 0) {
      sample.add(new Statement.StopIfFaulted());
    }
  }

  /** Nests branches deeper than a C compiler allows, each with an early way out. */
  static Sample deepBranches(int depth) {
    Sample sample = new Sample(depth + 1);
    Variable reached = sample.variable(Kind.INT);
    for (int i = 0; i < depth; i++) {
      sample.set(reached, Op.ADD, reached, Constant.of(3));
      sample.end(new Block.Branch(sample.compute(Op.NE, sample.lane, i), i + 1, depth));
    }
    sample.output("depth reached", reached);
    return sample;
  }
}
