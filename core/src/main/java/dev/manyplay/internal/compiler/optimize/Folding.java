package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Statement.Assign;
import dev.manyplay.internal.ir.Subroutine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Removes the checks, choices and branches that ranges decide, and the code that nothing reads. */
final class Folding {
  private Folding() {}

  static List<Block> fold(RangeAnalysis ranges) {
    List<Block> blocks = new ArrayList<>(ranges.blocks);
    for (int i = 0; i < blocks.size(); i++) {
      if (ranges.reaches(i)) {
        blocks.set(i, fold(blocks.get(i), ranges.enter(i)));
      }
    }
    return ControlFlow.straighten(blocks);
  }

  static Block fold(Block block, BlockRanges walk) {
    List<Statement> kept = new ArrayList<>();
    for (Statement statement : block.statements()) {
      List<Operand> operands = new ArrayList<>();
      for (Operand operand : statement.operands()) {
        operands.add(known(operand, walk));
      }
      boolean decided = !operands.isEmpty() && walk.of(operands.get(0)).excludesZero();
      walk.step(statement);
      if (!walk.isPossible()) {
        return new Block(kept, new Block.Fault());
      }
      if (statement instanceof Assign || statement instanceof Statement.Load) {
        kept.add(simplest(statement.with(operands, statement.results()), decided, walk));
      } else if (!(statement instanceof Statement.Check && decided)) {
        kept.add(statement.with(operands, statement.results()));
      }
    }
    List<Integer> open = new ArrayList<>(block.exit().targets());
    open.removeIf(target -> !walk.towards(block.exit(), target).isPossible());
    if (open.size() == block.exit().targets().size()) {
      return new Block(kept, block.exit());
    }
    return new Block(kept, open.isEmpty() ? new Block.Fault() : new Block.Jump(open.get(0)));
  }

  private static Operand known(Operand operand, BlockRanges walk) {
    Range range = walk.of(operand);
    return range.isSingle() ? Constant.of((int) range.least()) : operand;
  }

  private static Statement simplest(Statement statement, boolean firstIsTrue, BlockRanges after) {
    Variable target = statement.results().get(0);
    Operand value = known(target, after);
    if (value instanceof Constant) {
      return new Assign(target, Op.MOVE, List.of(value));
    }
    if (statement instanceof Assign assign
        && assign.op() == Op.SELECT
        && (firstIsTrue || assign.operands().get(0) instanceof Constant)) {
      return new Assign(target, Op.MOVE, List.of(assign.operands().get(firstIsTrue ? 1 : 2)));
    }
    return statement;
  }

  static List<Block> withoutDeadCode(Subroutine code) {
    Liveness liveness = Liveness.ofVariables(code);
    List<Block> blocks = new ArrayList<>();
    for (Block block : code.blocks()) {
      Set<Integer> live = liveness.atEnd(blocks.size());
      need(code.readBy(block.exit()), live);
      List<Statement> kept = new ArrayList<>();
      boolean lineIsNeeded = false;
      for (int i = block.statements().size() - 1; i >= 0; i--) {
        Statement statement = block.statements().get(i);
        boolean isLine = statement instanceof Statement.SourceLine;
        boolean needed =
            isLine
                ? lineIsNeeded
                : !(statement instanceof Assign || statement instanceof Statement.Load);
        for (Variable result : statement.results()) {
          needed |= live.remove(result.id());
        }
        if (needed) {
          need(statement.operands(), live);
          kept.add(statement);
          lineIsNeeded = !isLine;
        }
      }
      Collections.reverse(kept);
      blocks.add(new Block(kept, block.exit()));
    }
    return ControlFlow.straighten(blocks);
  }

  private static void need(List<? extends Operand> operands, Set<Integer> live) {
    for (Operand operand : operands) {
      if (operand instanceof Variable variable) {
        live.add(variable.id());
      }
    }
  }
}
