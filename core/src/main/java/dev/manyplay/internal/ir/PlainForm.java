package dev.manyplay.internal.ir;

import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement.Assign;
import java.util.ArrayList;
import java.util.List;

/** Spells out each {@link Statement.Clear} as stores, and drops the bounds of inlined calls. */
public final class PlainForm {
  private static final int UNROLLED = 24;

  private int nextId;

  private PlainForm(Program program) {
    nextId = program.unusedVariableId();
  }

  public static Program of(Program program) {
    if (!program.marksCalls()
        && program.statements().stream().noneMatch(Statement.Clear.class::isInstance)) {
      return program;
    }
    PlainForm form = new PlainForm(program);
    return program.withCode(
        form.expand(program.blocks()),
        program.subroutines().stream()
            .map(each -> each.withBlocks(form.expand(each.blocks())))
            .toList());
  }

  private List<Block> expand(List<Block> blocks) {
    return Blocks.compact(Blocks.splice(blocks.stream().map(this::expand).toList()));
  }

  private List<Block> expand(Block block) {
    List<Block> parts = new ArrayList<>();
    List<Statement> run = new ArrayList<>();
    for (Statement statement : block.statements()) {
      if (statement instanceof Statement.Clear clear && clear.count() > UNROLLED) {
        addLoop(clear, run, parts);
        run = new ArrayList<>();
      } else if (statement instanceof Statement.Clear clear) {
        for (int i = 0; i < clear.count(); i++) {
          run.add(zero(clear.memory(), Constant.of(i)));
        }
      } else if (!(statement instanceof Statement.CallStart
          || statement instanceof Statement.CallEnd)) {
        run.add(statement);
      }
    }
    parts.add(new Block(run, block.exit()));
    return parts;
  }

  private void addLoop(Statement.Clear clear, List<Statement> before, List<Block> parts) {
    Variable counter = new Variable(nextId++, Kind.INT);
    Variable more = new Variable(nextId++, Kind.INT);
    int header = parts.size() + 1;
    Block.Exit toHeader = new Block.Jump(Blocks.sibling(header));
    before.add(new Assign(counter, Op.MOVE, List.of(Constant.of(0))));
    parts.add(new Block(before, toHeader));
    parts.add(
        new Block(
            List.of(new Assign(more, Op.LT, List.of(counter, Constant.of(clear.count())))),
            new Block.Branch(more, Blocks.sibling(header + 1), Blocks.sibling(header + 2))));
    parts.add(
        new Block(
            List.of(
                zero(clear.memory(), counter),
                new Assign(counter, Op.ADD, List.of(counter, Constant.of(1)))),
            toHeader));
  }

  private static Statement zero(Memory memory, Operand index) {
    return new Statement.Store(memory, index, new Constant(memory.kind().widened(), 0));
  }
}
