package dev.manyplay.internal.ir;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/** Work on a list of blocks in which only back edges point backwards. The order is kept. */
public final class Blocks {
  private Blocks() {}

  /** Replaces each statement by any number of others. */
  public static List<Block> rewrite(
      List<Block> blocks, Function<Statement, List<Statement>> replacement) {
    List<Block> rewritten = new ArrayList<>();
    for (Block block : blocks) {
      List<Statement> statements = new ArrayList<>();
      block.statements().forEach(statement -> statements.addAll(replacement.apply(statement)));
      rewritten.add(new Block(statements, block.exit()));
    }
    return rewritten;
  }

  /**
   * Replaces each block by one or more, of which the first takes over the jumps to it. In those, a
   * target of 0 or more is an old block, and {@link #sibling} names one of the same replacement.
   */
  public static List<Block> splice(List<List<Block>> replacements) {
    int[] starts = new int[replacements.size()];
    for (int i = 1; i < starts.length; i++) {
      starts[i] = starts[i - 1] + replacements.get(i - 1).size();
    }
    List<Block> spliced = new ArrayList<>();
    for (List<Block> replacement : replacements) {
      int start = spliced.size();
      for (Block block : replacement) {
        Block.Exit exit = block.exit().retarget(to -> to < 0 ? start + ~to : starts[to]);
        spliced.add(new Block(block.statements(), exit));
      }
    }
    return spliced;
  }

  /** Returns the target that stands for a place in the same replacement. */
  public static int sibling(int place) {
    return ~place;
  }

  /** Drops the blocks that nothing reaches, and those that only jump forwards. */
  public static List<Block> compact(List<Block> blocks) {
    int[] beyondEmpty = new int[blocks.size()];
    for (int i = blocks.size() - 1; i >= 0; i--) {
      Block block = blocks.get(i);
      beyondEmpty[i] =
          block.statements().isEmpty()
                  && block.exit() instanceof Block.Jump jump
                  && jump.target() > i
              ? beyondEmpty[jump.target()]
              : i;
    }
    BitSet reached = new BitSet();
    reached.set(0);
    int[] places = new int[blocks.size()];
    List<Block> kept = new ArrayList<>();
    for (int i = 0; i >= 0; i = reached.nextSetBit(i + 1)) {
      places[i] = kept.size();
      kept.add(blocks.get(i));
      blocks.get(i).exit().targets().forEach(to -> reached.set(beyondEmpty[to]));
    }
    kept.replaceAll(
        block ->
            new Block(block.statements(), block.exit().retarget(to -> places[beyondEmpty[to]])));
    return kept;
  }
}
