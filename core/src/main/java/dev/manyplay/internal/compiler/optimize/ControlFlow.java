package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Blocks;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Statement.Assign;
import dev.manyplay.internal.ir.Subroutine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;

/** The shape and size of a list of blocks. */
final class ControlFlow {
  private ControlFlow() {}

  static List<List<Integer>> predecessors(List<Block> blocks) {
    List<List<Integer>> predecessors = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      predecessors.add(new ArrayList<>());
    }
    for (int i = 0; i < blocks.size(); i++) {
      for (int target : blocks.get(i).exit().targets()) {
        predecessors.get(target).add(i);
      }
    }
    return predecessors;
  }

  /** Returns the blocks of each loop, inner loops first. A loop's lowest block is its header. */
  static List<BitSet> loops(List<Block> blocks) {
    List<List<Integer>> predecessors = predecessors(blocks);
    List<BitSet> loops = new ArrayList<>();
    for (int header = blocks.size() - 1; header > 0; header--) {
      Deque<Integer> open = new ArrayDeque<>();
      for (int from : predecessors.get(header)) {
        if (from >= header) {
          open.add(from);
        }
      }
      if (!open.isEmpty()) {
        BitSet members = new BitSet();
        members.set(header);
        while (!open.isEmpty()) {
          int member = open.pop();
          if (!members.get(member)) {
            members.set(member);
            open.addAll(predecessors.get(member));
          }
        }
        if (members.nextSetBit(0) == header) {
          loops.add(members);
        }
      }
    }
    return loops;
  }

  /** Compacts the blocks, and joins each to the only block that leads to it by a jump. */
  static List<Block> straighten(List<Block> loose) {
    List<Block> blocks = Blocks.compact(loose);
    List<List<Integer>> predecessors = predecessors(blocks);
    BitSet joined = new BitSet();
    for (int i = 0; i < blocks.size(); i = joined.nextClearBit(i + 1)) {
      List<Statement> statements = new ArrayList<>(blocks.get(i).statements());
      Block.Exit exit = blocks.get(i).exit();
      while (exit instanceof Block.Jump jump
          && jump.target() > i
          && predecessors.get(jump.target()).size() == 1) {
        joined.set(jump.target());
        statements.addAll(blocks.get(jump.target()).statements());
        exit = blocks.get(jump.target()).exit();
      }
      blocks.set(i, new Block(statements, exit));
    }
    return Blocks.compact(blocks);
  }

  static int costOfAll(List<Subroutine> code) {
    return code.stream().mapToInt(each -> cost(each.blocks())).sum();
  }

  static int cost(List<Block> blocks) {
    int cost = 0;
    for (Block block : blocks) {
      cost += cost(block);
    }
    return cost;
  }

  static int cost(Block block) {
    int cost = block.exit() instanceof Block.Branch ? 1 : 0;
    for (Statement statement : block.statements()) {
      cost += cost(statement);
    }
    return cost;
  }

  static int cost(Statement statement) {
    if (statement instanceof Statement.Call call) {
      return 1 + call.operands().size() + call.results().size();
    }
    boolean moves = statement instanceof Assign assign && assign.op() == Op.MOVE;
    boolean implied = statement instanceof Statement.Check check && check.implied();
    return moves || implied || statement instanceof Statement.Remark ? 0 : 1;
  }
}
