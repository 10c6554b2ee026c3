package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A program's blocks with their dominators and loops. Every block ends in a jump or a branch: the
 * two ways to end a lane are the labels {@link #done} and {@link #fault}, which follow all blocks.
 */
final class BlockGraph {
  final int done;
  final int fault;

  private final List<Block> blocks = new ArrayList<>();
  private final List<List<Integer>> predecessors = new ArrayList<>();
  private final Map<Integer, BitSet> loops = new HashMap<>();
  private final int[] dominators;

  BlockGraph(List<Block> original, Variable sound) {
    int[] labels = new int[original.size()];
    int count = 0;
    for (int i = 0; i < labels.length; i++) {
      labels[i] = count;
      count += 1 + (int) original.get(i).statements().stream().filter(BlockGraph::stops).count();
    }
    done = count;
    fault = count + 1;
    for (int i = 1; i < labels.length; i++) {
      labels[i] = onlyFaults(original.get(i)) ? fault : labels[i];
    }
    original.forEach(block -> split(block, labels, sound));
    dominators = new int[count];
    link();
    findLoops();
  }

  private static boolean stops(Statement statement) {
    return statement instanceof Statement.StopIfFaulted;
  }

  private static boolean onlyFaults(Block block) {
    return block.exit() instanceof Block.Fault
        && block.statements().stream()
            .noneMatch(s -> s instanceof Statement.Store || s instanceof Statement.Atomic);
  }

  private void split(Block block, int[] labels, Variable sound) {
    List<Statement> run = new ArrayList<>();
    for (Statement statement : block.statements()) {
      if (stops(statement)) {
        blocks.add(new Block(run, new Block.Branch(sound, blocks.size() + 1, fault)));
        run = new ArrayList<>();
      } else {
        run.add(statement);
      }
    }
    Block.Exit exit = new Block.Jump(block.exit() instanceof Block.Fault ? fault : done);
    if (block.exit() instanceof Block.Jump jump) {
      exit = new Block.Jump(labels[jump.target()]);
    } else if (block.exit() instanceof Block.Branch branch) {
      exit =
          new Block.Branch(branch.condition(), labels[branch.then()], labels[branch.otherwise()]);
    }
    blocks.add(new Block(run, exit));
  }

  /** One pass finds the dominators, since back edges of a reducible graph change none. */
  private void link() {
    blocks.forEach(block -> predecessors.add(new ArrayList<>()));
    Arrays.fill(dominators, -1);
    dominators[0] = 0;
    for (int from = 0; from < done; from++) {
      for (int to : blocks.get(from).exit().targets()) {
        if (dominators[from] >= 0 && to < done) {
          predecessors.get(to).add(from);
          if (to > from) {
            dominators[to] = dominators[to] < 0 ? from : commonDominator(dominators[to], from);
          }
        }
      }
    }
  }

  private int commonDominator(int first, int second) {
    while (first != second) {
      if (first > second) {
        first = dominators[first];
      } else {
        second = dominators[second];
      }
    }
    return first;
  }

  private void findLoops() {
    for (int header = 0; header < done; header++) {
      int top = header;
      Deque<Integer> open = new ArrayDeque<>(predecessors.get(header));
      open.removeIf(from -> from < top);
      if (open.isEmpty()) {
        continue;
      }
      BitSet members = new BitSet();
      members.set(header);
      while (!open.isEmpty()) {
        int member = open.pop();
        if (!members.get(member)) {
          members.set(member);
          open.addAll(predecessors.get(member));
        }
      }
      loops.put(header, members);
    }
  }

  Block block(int label) {
    return blocks.get(label);
  }

  boolean dominates(int dominator, int label) {
    while (label > dominator) {
      label = dominators[label];
    }
    return label == dominator;
  }

  /** Returns whether exactly one edge leads to a block, apart from back edges. */
  boolean hasOneEntry(int label) {
    return predecessors.get(label).stream().filter(from -> from < label).count() == 1;
  }

  /** Returns the blocks of the loop that starts at a label; none if no loop does. */
  BitSet loopAt(int header) {
    return loops.getOrDefault(header, new BitSet());
  }

  long exitsOf(BitSet loop) {
    return loop.stream()
        .mapToObj(member -> blocks.get(member).exit().targets())
        .flatMap(List::stream)
        .filter(target -> !loop.get(target))
        .count();
  }
}
