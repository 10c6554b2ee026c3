package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Blocks;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Statement;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * Skips the zeroing of an array whose elements are all written before they are read. It follows the
 * array's <i>written prefix</i>, which covers stacks, queues, lists and arrays filled in order.
 */
final class UnreadZeroing {
  /** Between blocks, only margins from -1 to this are kept, so that the analysis soon ends. */
  private static final long WIDEST_MARGIN = 2;

  /**
   * What is known of the written prefix: it is at least {@code length}, and at least each variable
   * plus its margin.
   */
  private record Prefix(long length, Map<Integer, Long> margins) {
    Prefix meet(Prefix other) {
      Map<Integer, Long> both = new HashMap<>(margins);
      both.keySet().retainAll(other.margins.keySet());
      both.replaceAll((id, margin) -> Math.min(margin, other.margins.getOrDefault(id, margin)));
      return new Prefix(Math.min(length, other.length), both);
    }
  }

  private static final Prefix UNWRITTEN = new Prefix(0, Map.of());

  private final RangeAnalysis ranges;
  private final String array;
  private final IntPredicate isLive;
  private final Map<Integer, Prefix> atStart = new HashMap<>();
  private final BitSet stale = new BitSet();

  private long length;
  private final Map<BlockRanges.Symbol, Long> margins = new HashMap<>();

  private UnreadZeroing(RangeAnalysis ranges, String array, IntPredicate isLive) {
    this.ranges = ranges;
    this.array = array;
    this.isLive = isLive;
  }

  static List<Block> skip(RangeAnalysis ranges, List<Memory> arrays) {
    Liveness liveness = Liveness.ofArrays(ranges.blocks, arrays);
    Map<String, BitSet> clearedIn = new HashMap<>();
    for (int i = 0; i < ranges.blocks.size(); i++) {
      for (Statement statement : ranges.blocks.get(i).statements()) {
        if (statement instanceof Statement.Clear clear && ranges.reaches(i)) {
          clearedIn.computeIfAbsent(clear.memory().name(), name -> new BitSet()).set(i);
        }
      }
    }
    Set<String> unread = new HashSet<>();
    Liveness.places(arrays)
        .forEach(
            (name, place) -> {
              BitSet starts = clearedIn.get(name);
              if (starts != null
                  && new UnreadZeroing(ranges, name, block -> liveness.isLive(block, place))
                      .readsOnlyThePrefix(starts)) {
                unread.add(name);
              }
            });
    return Blocks.rewrite(
        ranges.blocks,
        statement ->
            List.of(
                statement instanceof Statement.Clear clear && unread.contains(clear.memory().name())
                    ? new Statement.Clear(clear.memory(), 0)
                    : statement));
  }

  private boolean readsOnlyThePrefix(BitSet starts) {
    stale.or(starts);
    while (!stale.isEmpty()) {
      for (int block = stale.nextSetBit(0); block >= 0; block = stale.nextSetBit(block + 1)) {
        stale.clear(block);
        if (!visit(block)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean visit(int index) {
    Block block = ranges.blocks.get(index);
    BlockRanges walk = ranges.enter(index);
    Prefix known = atStart.getOrDefault(index, UNWRITTEN);
    length = known.length;
    margins.clear();
    known.margins.forEach((id, margin) -> margins.put(walk.term(id).symbol(), margin));
    for (Statement statement : block.statements()) {
      if (walk.isPossible()
          && statement instanceof Statement.Access access
          && access.memory().name().equals(array)
          && !follow(access, walk)) {
        return false;
      }
      walk.step(statement);
    }
    for (int target : block.exit().targets()) {
      BlockRanges edge = walk.towards(block.exit(), target);
      if (edge.isPossible() && isLive.test(target) && ranges.reaches(target)) {
        Prefix arriving = carried(edge, target);
        Prefix old = atStart.get(target);
        Prefix met = old == null ? arriving : old.meet(arriving);
        if (!met.equals(old)) {
          atStart.put(target, met);
          stale.set(target);
        }
      }
    }
    return true;
  }

  /** Returns false for a read that may lie beyond the prefix. */
  private boolean follow(Statement.Access access, BlockRanges walk) {
    if (access instanceof Statement.Clear) {
      length = 0;
      margins.clear();
      return true;
    }
    BlockRanges.Term index = walk.term(access.operands().get(0));
    long margin = margin(index, walk);
    if (access instanceof Statement.Store && margin >= 0) {
      margins.merge(index.symbol(), index.offset() + 1, Math::max);
      length = Math.max(length, walk.of(index).least() + 1);
    }
    return access instanceof Statement.Store || margin > 0 || length >= access.memory().length();
  }

  /** Returns by how much the prefix is at least longer than a value. */
  private long margin(BlockRanges.Term term, BlockRanges walk) {
    long margin = ownMargin(term, walk);
    for (BlockRanges.Order order : walk.orders()) {
      if (order.lesser().symbol() == term.symbol()) {
        long below = order.gap() + order.lesser().offset() - term.offset();
        margin = Math.max(margin, ownMargin(order.greater(), walk) + below);
      }
    }
    return margin;
  }

  private long ownMargin(BlockRanges.Term term, BlockRanges walk) {
    long byRange = length - walk.of(term).most();
    Long known = margins.get(term.symbol());
    return known == null ? byRange : Math.max(byRange, known - term.offset());
  }

  private Prefix carried(BlockRanges edge, int target) {
    long least = length;
    for (Map.Entry<BlockRanges.Symbol, Long> each : margins.entrySet()) {
      long value = edge.of(new BlockRanges.Term(each.getKey(), 0)).least();
      least = Math.max(least, value + each.getValue());
    }
    Map<Integer, Long> kept = new HashMap<>();
    for (Integer id : ranges.liveness.atStart(target)) {
      long margin = margin(edge.term(id), edge);
      if (margin >= -1) {
        kept.put(id, Math.min(margin, WIDEST_MARGIN));
      }
    }
    return new Prefix(least, kept);
  }
}
