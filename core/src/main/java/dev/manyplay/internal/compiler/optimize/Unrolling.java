package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Blocks;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Writes out the turns of a loop that ranges show to be short. That frees it of its counters, and
 * in a loop over objects it settles which object and which class each turn meets.
 */
final class Unrolling {
  private static final int MOST_TURNS = 16;

  /** Up to this cost, a loop is unrolled if its turns shrink to {@link #SHRUNK} of their size. */
  private static final int LARGE = 4000;

  /** A larger loop is not tried. */
  private static final int LARGEST_ROLLED = 1200;

  private static final double SHRUNK = 0.6;

  private final RangeAnalysis ranges;
  private final List<List<Integer>> predecessors;
  private final int smallCost;

  private Unrolling(RangeAnalysis ranges, int smallCost) {
    this.smallCost = smallCost;
    this.ranges = ranges;
    predecessors = ControlFlow.predecessors(ranges.blocks);
  }

  /**
   * Unrolls loops, none within another, that add at most some cost. Returns null for none.
   *
   * @param smallCost up to which a loop is unrolled even if its turns do not shrink
   */
  static @Nullable List<Block> unroll(RangeAnalysis ranges, int allowance, int smallCost) {
    Unrolling unrolling = new Unrolling(ranges, smallCost);
    List<List<Block>> replacements = new ArrayList<>();
    ranges.blocks.forEach(block -> replacements.add(List.of(block)));
    BitSet unrolled = new BitSet();
    int left = allowance;
    for (BitSet loop : ControlFlow.loops(ranges.blocks)) {
      int cost = ControlFlow.cost(loop.stream().mapToObj(ranges.blocks::get).toList());
      List<Block> turns =
          loop.intersects(unrolled) || cost > LARGEST_ROLLED
              ? null
              : unrolling.turns(loop, cost, Math.min(LARGE, cost + left));
      if (turns != null) {
        replacements.set(loop.nextSetBit(0), turns);
        unrolled.or(loop);
        left -= ControlFlow.cost(turns) - cost;
      }
    }
    return unrolled.isEmpty() ? null : ControlFlow.straighten(Blocks.splice(replacements));
  }

  private @Nullable List<Block> turns(BitSet loop, int rolledCost, int mostCost) {
    int header = loop.nextSetBit(0);
    List<Integer> sources = predecessors.get(header);
    Map<Integer, Range> entry =
        ranges.arriving(sources.stream().filter(from -> !loop.get(from)).toList(), header);
    List<Block> copies = new ArrayList<>();
    int turn = 0;
    for (; entry != null; turn++) {
      RangeAnalysis once = ranges.ofTurn(loop, entry);
      addTurn(loop, once, copies);
      int cost = ControlFlow.cost(copies);
      if (turn > MOST_TURNS || cost > mostCost) {
        return null;
      }
      entry = once.arriving(sources, header);
    }
    // The last turn mostly does no more than leave.
    double worthwhile = Math.max(smallCost, SHRUNK * rolledCost * (turn - 1));
    return turn > 0 && ControlFlow.cost(copies) <= worthwhile ? copies : null;
  }

  private static void addTurn(BitSet loop, RangeAnalysis once, List<Block> copies) {
    List<Integer> reached = loop.stream().filter(once::reaches).boxed().toList();
    int first = copies.size();
    for (int index : reached) {
      Block block = Folding.fold(once.blocks.get(index), once.enter(index));
      Block.Exit exit =
          block
              .exit()
              .retarget(
                  target -> {
                    int place = reached.indexOf(target);
                    return place < 0
                        ? target
                        : Blocks.sibling(first + (place == 0 ? reached.size() : place));
                  });
      copies.add(new Block(block.statements(), exit));
    }
  }
}
