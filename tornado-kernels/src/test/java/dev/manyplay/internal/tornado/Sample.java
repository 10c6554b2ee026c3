package dev.manyplay.internal.tornado;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** A program under construction, with its inputs and a label for each result of a lane. */
final class Sample {
  final int lanes;
  final Variable lane;

  private final List<Program.Buffer> buffers = new ArrayList<>();
  private final List<Object> contents = new ArrayList<>();
  private final List<Memory> memories = new ArrayList<>();
  private final Map<Kind, Object> tables = new EnumMap<>(Kind.class);
  private final List<Block> blocks = new ArrayList<>();
  private final List<Statement> statements = new ArrayList<>();
  private final Map<Kind, Memory> outputs = new EnumMap<>(Kind.class);
  private final Map<Memory, List<String>> labels = new HashMap<>();
  private int variables;

  Sample(int lanes) {
    this.lanes = lanes;
    lane = variable(Kind.INT);
    buffer(Kind.INT, new int[1]);
  }

  Variable variable(Kind kind) {
    return new Variable(variables++, kind);
  }

  private Memory buffer(Kind kind, Object array) {
    Memory memory = new Memory("b" + buffers.size(), Memory.Space.BUFFER, kind, 0, buffers.size());
    buffers.add(new Program.Buffer(memory, variable(Kind.INT), true));
    contents.add(array);
    return memory;
  }

  /** Adds a buffer with a value for each lane, and loads the lane's own. */
  Variable input(Kind kind, IntFunction<Constant> values) {
    Object array = Array.newInstance(kind.type(), lanes);
    for (int i = 0; i < lanes; i++) {
      Array.set(array, i, Interpreter.box(kind, values.apply(i)));
    }
    return load(buffer(kind, array), lane);
  }

  Variable lengthOfLastBuffer() {
    return buffers.get(buffers.size() - 1).length();
  }

  Memory privateArray(Kind kind, int length) {
    memories.add(new Memory("p" + memories.size(), Memory.Space.PRIVATE, kind, length, 0));
    return memories.get(memories.size() - 1);
  }

  /** Makes a table of all but the first element of an array. */
  Memory table(Kind kind, Object array) {
    tables.put(kind, array);
    int length = Array.getLength(array) - 1;
    memories.add(new Memory("t" + memories.size(), Memory.Space.TABLE, kind, length, 1));
    return memories.get(memories.size() - 1);
  }

  void add(Statement statement) {
    statements.add(statement);
  }

  Variable load(Memory memory, Operand index) {
    Variable target = variable(memory.kind().widened());
    add(new Statement.Load(target, memory, index));
    return target;
  }

  Variable set(Variable target, Op op, Operand... operands) {
    add(new Statement.Assign(target, op, List.of(operands)));
    return target;
  }

  Variable compute(Kind kind, Op op, Operand... operands) {
    return set(variable(kind), op, operands);
  }

  Variable compute(Op op, Operand value, int constant) {
    return compute(Kind.INT, op, value, Constant.of(constant));
  }

  void output(String label, Operand value) {
    output(label, value.kind(), value);
  }

  void output(String label, Kind kind, Operand value) {
    Memory memory = outputs.computeIfAbsent(kind, k -> buffer(k, Array.newInstance(k.type(), 0)));
    List<String> rows = labels.computeIfAbsent(memory, m -> new ArrayList<>());
    add(new Statement.Store(memory, compute(Op.ADD, lane, rows.size() * lanes), value));
    rows.add(label);
    contents.set(memory.position(), Array.newInstance(kind.type(), rows.size() * lanes));
  }

  /** Returns the label of the block being written. */
  int block() {
    return blocks.size();
  }

  void end(Block.Exit exit) {
    blocks.add(new Block(List.copyOf(statements), exit));
    statements.clear();
  }

  Program program() {
    List<Block> all = new ArrayList<>(blocks);
    all.add(new Block(List.copyOf(statements), new Block.Return()));
    return new Program("sample", lane, buffers, memories, tables, all, 0);
  }

  /** Gives a runner the buffers, and checks what it leaves in them against the interpreter. */
  void check(Consumer<Object[]> runner) {
    Object[] expected = copyOfContents();
    Object[] actual = copyOfContents();
    Interpreter.run(program(), lanes, expected);
    runner.accept(actual);
    List<String> differences = new ArrayList<>();
    for (int b = 0; b < expected.length; b++) {
      List<String> rows = labels.getOrDefault(buffers.get(b).memory(), List.of("buffer " + b));
      for (int i = 0; i < Array.getLength(expected[b]); i++) {
        Object want = Array.get(expected[b], i);
        Object got = Array.get(actual[b], i);
        if (!want.equals(got)) {
          differences.add(
              rows.get(i / lanes) + " in lane " + i % lanes + ": " + got + ", not " + want);
          i += lanes - 1 - i % lanes;
        }
      }
    }
    assertThat(differences).isEmpty();
  }

  private Object[] copyOfContents() {
    Object[] copy = new Object[contents.size()];
    for (int i = 0; i < copy.length; i++) {
      int length = Array.getLength(contents.get(i));
      copy[i] = Array.newInstance(contents.get(i).getClass().getComponentType(), length);
      System.arraycopy(contents.get(i), 0, copy[i], 0, length);
    }
    return copy;
  }
}
