package dev.manyplay.compiler;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Subroutine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A short subroutine of two floats, with branches and loops, whose values skirt the denormals. */
final class RandomFloatCode {
  private static final float[] EDGES = {
    0, 0, 1, Float.MIN_VALUE, Float.MIN_NORMAL, Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NaN
  };
  private static final Op[] BINARY = {Op.ADD, Op.ADD, Op.SUB, Op.MUL, Op.MUL, Op.MUL, Op.DIV};
  private static final Op[] UNARY = {Op.MOVE, Op.NEG, Op.ABS, Op.SQRT};
  private static final Op[] COMPARISONS = {Op.LT, Op.LE, Op.LT, Op.LE, Op.EQ, Op.NE};
  private static final Variable X = new Variable(0, Kind.FLOAT);
  private static final Variable Y = new Variable(1, Kind.FLOAT);
  private static final Memory TABLE = new Memory("table", Memory.Space.TABLE, Kind.FLOAT, 2, 1);

  final Program program;
  final Subroutine code;

  private final SplittableRandom random;
  private final List<Block> blocks = new ArrayList<>();
  private final List<Float> constants = new ArrayList<>(List.of(0f));
  private List<Statement> run = new ArrayList<>();
  private int nextId = 2;

  RandomFloatCode(long seed) {
    random = new SplittableRandom(seed);
    for (Variable variable : List.of(X, Y)) {
      if (random.nextBoolean()) {
        bound(variable);
      }
    }
    steps(1 + random.nextInt(5));
    Variable result =
        switch (random.nextInt(5)) {
          case 0 -> X;
          case 1 -> comparison();
          case 2 -> integer(Op.CONVERT, X);
          default -> assign(X, Op.ADD, X, constant());
        };
    end(new Block.Return());
    code = new Subroutine("code", List.of(X, Y), List.of(result), blocks);
    Map<Kind, Object> tables = Map.of(Kind.FLOAT, new float[] {1, value(), value()});
    program = new Program("none", X, List.of(), List.of(TABLE), tables, List.of(), -1);
  }

  /** Returns the bits of an argument, which often lies at or beside one of the constants. */
  long argument() {
    int near = Float.floatToIntBits(constants.get(random.nextInt(constants.size())));
    return random.nextInt(3) > 0
        ? Float.floatToIntBits(value())
        : (near + random.nextInt(-1, 2)) ^ (random.nextInt(2) << 31);
  }

  private float value() {
    float fraction =
        switch (random.nextInt(4)) {
          case 0 -> 1 + random.nextFloat();
          case 1 -> Math.nextDown(2f);
          default -> 1;
        };
    float size =
        switch (random.nextInt(8)) {
          case 0 -> EDGES[random.nextInt(EDGES.length)];
          case 1 -> Math.scalb(fraction, random.nextInt(-130, -124));
          case 2 -> Math.scalb(fraction, random.nextInt(-106, -96));
          case 3 -> Math.scalb(fraction, random.nextInt(-150, 128));
          case 4 -> Math.scalb(fraction, random.nextInt(-80, -55));
          case 5 -> Math.scalb(fraction, random.nextInt(-3, 4));
          case 6 -> Math.scalb(fraction, random.nextInt(-150, -100));
          default -> Math.scalb(fraction, random.nextInt(-30, 30));
        };
    return random.nextBoolean() ? size : -size;
  }

  private Constant constant() {
    constants.add(value());
    return Constant.of(constants.get(constants.size() - 1).floatValue());
  }

  private Variable variable() {
    return random.nextInt(3) > 0 ? X : Y;
  }

  private Operand operand() {
    return random.nextBoolean() ? variable() : constant();
  }

  private Op oneOf(Op[] ops) {
    return ops[random.nextInt(ops.length)];
  }

  private Variable assign(Variable target, Op op, Operand... operands) {
    run.add(new Statement.Assign(target, op, List.of(operands)));
    return target;
  }

  private Variable eitherWay(Variable target, Op op, Operand a, Operand b) {
    return random.nextBoolean() ? assign(target, op, a, b) : assign(target, op, b, a);
  }

  private Variable integer(Op op, Operand... operands) {
    return assign(new Variable(nextId++, Kind.INT), op, operands);
  }

  private Variable comparison() {
    Variable test =
        eitherWay(new Variable(nextId++, Kind.INT), oneOf(COMPARISONS), variable(), operand());
    return random.nextBoolean() ? test : assign(test, Op.EQ, test, Constant.of(0));
  }

  /** Confines a variable to the values between two constants, and perhaps NaN. */
  private void bound(Variable variable) {
    Constant one = constant();
    Constant other = constant();
    Constant least = one.asFloat() < other.asFloat() ? one : other;
    Constant most = one.asFloat() < other.asFloat() ? other : one;
    assign(variable, Op.SELECT, integer(Op.LT, variable, least), least, variable);
    if (random.nextBoolean()) {
      assign(variable, Op.SELECT, integer(Op.LE, variable, most), variable, most);
    } else {
      assign(variable, Op.SELECT, integer(Op.LT, most, variable), most, variable);
    }
  }

  private void steps(int count) {
    for (int i = 0; i < count; i++) {
      switch (random.nextInt(16)) {
        case 0 -> assign(variable(), oneOf(UNARY), variable());
        case 1 -> assign(variable(), Op.SELECT, comparison(), operand(), operand());
        case 2 -> throughInts();
        case 3 -> {
          Variable bit = integer(Op.AND, integer(Op.REINTERPRET, Y), Constant.of(1));
          run.add(new Statement.Load(variable(), TABLE, bit));
        }
        case 4, 5 -> branch();
        case 6 -> loop();
        default -> eitherWay(variable(), oneOf(BINARY), variable(), operand());
      }
    }
  }

  private void throughInts() {
    Variable whole = integer(random.nextInt(4) > 0 ? Op.CONVERT : Op.REINTERPRET, variable());
    if (random.nextBoolean()) {
      assign(whole, Op.ADD, whole, Constant.of(random.nextInt(128)));
      assign(whole, Op.SHL, whole, Constant.of(random.nextInt(21, 24)));
    }
    assign(variable(), random.nextBoolean() ? Op.CONVERT : Op.REINTERPRET, whole);
  }

  private void branch() {
    Variable test = comparison();
    if (random.nextInt(4) == 0) {
      // What the test has shown may no longer hold.
      assign(variable(), Op.MUL, variable(), operand());
    }
    int head = end(new Block.Return());
    steps(1 + random.nextInt(2));
    int after = end(new Block.Jump(blocks.size() + 1)) + 1;
    blocks.set(
        head, new Block(blocks.get(head).statements(), new Block.Branch(test, head + 1, after)));
  }

  private void loop() {
    Variable turns = integer(Op.MOVE, Constant.of(random.nextInt(2, 8)));
    int header = end(new Block.Jump(blocks.size() + 1)) + 1;
    steps(1 + random.nextInt(2));
    assign(turns, Op.SUB, turns, Constant.of(1));
    end(new Block.Branch(turns, header, blocks.size() + 1));
  }

  private int end(Block.Exit exit) {
    blocks.add(new Block(run, exit));
    run = new ArrayList<>();
    return blocks.size() - 1;
  }
}
