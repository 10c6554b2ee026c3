package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Subroutine;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What is live at the start of each block: the ids of variables, or the places of arrays. */
final class Liveness {
  private final List<Block> blocks;
  private final List<List<Integer>> live = new ArrayList<>();
  private final Map<Integer, List<Integer>> readFirstIn = new TreeMap<>();
  private final List<Set<Integer>> replacedIn = new ArrayList<>();

  private Liveness(List<Block> blocks) {
    this.blocks = blocks;
    for (int i = 0; i < blocks.size(); i++) {
      live.add(new ArrayList<>());
      replacedIn.add(new HashSet<>());
    }
  }

  static Liveness ofVariables(Subroutine code) {
    Liveness liveness = new Liveness(code.blocks());
    for (int i = 0; i < code.blocks().size(); i++) {
      Block block = code.blocks().get(i);
      for (Statement statement : block.statements()) {
        liveness.read(i, statement.operands());
        for (Variable result : statement.results()) {
          liveness.replacedIn.get(i).add(result.id());
        }
      }
      liveness.read(i, code.readBy(block.exit()));
    }
    return liveness.spread();
  }

  /** An array's life starts where it is cleared. */
  static Liveness ofArrays(List<Block> blocks, List<Memory> arrays) {
    Map<String, Integer> places = places(arrays);
    Liveness liveness = new Liveness(blocks);
    for (int i = 0; i < blocks.size(); i++) {
      for (Statement statement : blocks.get(i).statements()) {
        Integer place =
            statement instanceof Statement.Access access
                ? places.get(access.memory().name())
                : null;
        if (place != null && statement instanceof Statement.Clear) {
          liveness.replacedIn.get(i).add(place);
        } else if (place != null && statement instanceof Statement.Load) {
          liveness.read(i, place);
        }
      }
    }
    return liveness.spread();
  }

  static Map<String, Integer> places(List<Memory> arrays) {
    Map<String, Integer> places = new HashMap<>();
    arrays.forEach(array -> places.put(array.name(), places.size()));
    return places;
  }

  private void read(int block, List<? extends Operand> operands) {
    for (Operand operand : operands) {
      if (operand instanceof Variable variable) {
        read(block, variable.id());
      }
    }
  }

  private void read(int block, int id) {
    if (!replacedIn.get(block).contains(id)) {
      readFirstIn.computeIfAbsent(id, key -> new ArrayList<>()).add(block);
    }
  }

  /** Walks back from the reads of one id at a time, so the work is as large as the answer. */
  private Liveness spread() {
    List<List<Integer>> predecessors = ControlFlow.predecessors(blocks);
    Deque<Integer> open = new ArrayDeque<>();
    readFirstIn.forEach(
        (id, readers) -> {
          open.addAll(readers);
          while (!open.isEmpty()) {
            int block = open.pop();
            List<Integer> ids = live.get(block);
            if (ids.isEmpty() || !ids.get(ids.size() - 1).equals(id)) {
              ids.add(id);
              for (Integer from : predecessors.get(block)) {
                if (!replacedIn.get(from).contains(id)) {
                  open.push(from);
                }
              }
            }
          }
        });
    return this;
  }

  /** Returns the ids in ascending order. */
  List<Integer> atStart(int block) {
    return live.get(block);
  }

  boolean isLive(int block, int id) {
    return Collections.binarySearch(live.get(block), id) >= 0;
  }

  /** Returns a new set of what the block's successors need. */
  Set<Integer> atEnd(int block) {
    Set<Integer> ids = new HashSet<>();
    blocks.get(block).exit().targets().forEach(target -> ids.addAll(live.get(target)));
    return ids;
  }
}
