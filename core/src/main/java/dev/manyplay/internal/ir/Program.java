package dev.manyplay.internal.ir;

import dev.manyplay.internal.ir.Operand.Variable;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A lowered kernel: code on primitives, with every check, throw, zeroing, table and loop limit
 * explicit. It is plain data, so it can cross to another process.
 *
 * @param name an identifier for the kernel
 * @param lane holds the lane number on entry
 * @param memories the private arrays and tables in use
 * @param tables for each kind, one primitive array with the contents of all tables of that kind
 * @param blocks a reducible graph in reverse post-order, entry first: a jump to the same or an
 *     earlier block is a loop's back edge
 * @param subroutines none until a large program is optimized
 * @param faultFlag the buffer whose element 0 a faulted lane sets to 1, or -1
 * @param registerHeavy whether the kernel's method is marked so
 * @param handWritten the variants that stand in for blocks, the best first; mostly none
 */
public record Program(
    String name,
    Variable lane,
    List<Buffer> buffers,
    List<Memory> memories,
    Map<Kind, Object> tables,
    List<Block> blocks,
    List<Subroutine> subroutines,
    int faultFlag,
    boolean registerHeavy,
    List<HandWritten> handWritten)
    implements Serializable {

  public Program(
      String name,
      Variable lane,
      List<Buffer> buffers,
      List<Memory> memories,
      Map<Kind, Object> tables,
      List<Block> blocks,
      int faultFlag) {
    this(name, lane, buffers, memories, tables, blocks, List.of(), faultFlag, false, List.of());
  }

  /** Returns a program that has buffers of these kinds, and no code but its variants. */
  public static Program ofVariants(String name, List<Kind> kinds, List<HandWritten> variants) {
    List<Buffer> buffers = new ArrayList<>();
    for (int i = 0; i < kinds.size(); i++) {
      Memory memory = new Memory("buffer" + i, Memory.Space.BUFFER, kinds.get(i), 0, i);
      buffers.add(new Buffer(memory, new Variable(i + 1, Kind.INT), true));
    }
    return new Program(
        name,
        new Variable(0, Kind.INT),
        List.copyOf(buffers),
        List.of(),
        Map.of(),
        List.of(),
        List.of(),
        -1,
        false,
        variants);
  }

  public boolean isHandWritten() {
    return !handWritten.isEmpty();
  }

  /**
   * A buffer argument.
   *
   * @param length holds the number of elements on entry
   */
  public record Buffer(Memory memory, Variable length, boolean written) implements Serializable {}

  /** Returns the kind of each buffer argument. */
  public List<Kind> parameters() {
    return buffers.stream().map(buffer -> buffer.memory().kind()).toList();
  }

  /** Returns the statements of the kernel and of its subroutines. */
  public List<Statement> statements() {
    return statementsOf(blocks, subroutines);
  }

  private static List<Statement> statementsOf(List<Block> blocks, List<Subroutine> subroutines) {
    List<Statement> all = new ArrayList<>();
    blocks.forEach(block -> all.addAll(block.statements()));
    subroutines.forEach(each -> all.addAll(statementsOf(each.blocks(), List.of())));
    return all;
  }

  /** Returns the blocks as a subroutine of the lane and the buffers' lengths. */
  public Subroutine kernel() {
    List<Variable> parameters = new ArrayList<>(List.of(lane));
    buffers.forEach(buffer -> parameters.add(buffer.length()));
    return new Subroutine(name, parameters, List.of(), blocks);
  }

  public Program withBlocks(List<Block> code) {
    return withCode(code, subroutines);
  }

  /** Returns the same kernel with other code, and the private arrays and tables that it uses. */
  public Program withCode(List<Block> code, List<Subroutine> called) {
    Map<String, Memory> used = new LinkedHashMap<>();
    for (Statement statement : statementsOf(code, called)) {
      if (statement instanceof Statement.Access access
          && access.memory().space() != Memory.Space.BUFFER) {
        used.put(access.memory().name(), access.memory());
      }
    }
    return new Program(
        name,
        lane,
        buffers,
        List.copyOf(used.values()),
        tables,
        code,
        List.copyOf(called),
        faultFlag,
        registerHeavy,
        List.of());
  }

  /**
   * Returns whether the bounds of inlined calls are marked, as they are in all of a user's code.
   */
  public boolean marksCalls() {
    return statements().stream().anyMatch(Statement.CallStart.class::isInstance);
  }

  /** Returns an id above those of all variables. */
  public int unusedVariableId() {
    List<Subroutine> code = new ArrayList<>(subroutines);
    code.add(kernel());
    int highest = 0;
    for (Subroutine each : code) {
      List<Variable> variables = new ArrayList<>(each.parameters());
      each.blocks().forEach(block -> variables.addAll(block.variables()));
      for (Variable variable : variables) {
        highest = Math.max(highest, variable.id());
      }
    }
    return highest + 1;
  }

  public List<Memory> privateArrays() {
    return memories.stream().filter(memory -> memory.space() == Memory.Space.PRIVATE).toList();
  }

  /** Returns the size of one lane's arrays. */
  public long privateBytes() {
    return privateArrays().stream()
        .mapToLong(memory -> (long) memory.length() * memory.kind().bytes())
        .sum();
  }

  public boolean needsDoubles() {
    return statements().stream().anyMatch(statement -> touches(statement, Kind.DOUBLE));
  }

  /** Returns whether a result could change on a device that flushes denormal floats to zero. */
  public boolean needsDenormals() {
    return statements().stream()
        .anyMatch(statement -> statement instanceof Statement.Assign assign && computes(assign));
  }

  private static boolean computes(Statement.Assign assign) {
    return switch (assign.op()) {
      case MOVE, SELECT, REINTERPRET -> false;
      case CONVERT -> touches(assign, Kind.FLOAT) && touches(assign, Kind.DOUBLE);
      default -> touches(assign, Kind.FLOAT);
    };
  }

  private static boolean touches(Statement statement, Kind kind) {
    return (statement instanceof Statement.Assign assign && assign.target().kind() == kind)
        || (statement instanceof Statement.Load load && load.target().kind() == kind)
        || statement.operands().stream().anyMatch(operand -> operand.kind() == kind);
  }
}
