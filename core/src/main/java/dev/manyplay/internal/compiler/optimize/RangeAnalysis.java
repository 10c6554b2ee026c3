package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Subroutine;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The ranges of ints at the start of each block, by abstract interpretation. */
final class RangeAnalysis {
  /** How often a range grows exactly before it is widened. */
  private static final int EXACT_IN_LOOPS = 2;

  private static final int EXACT_IN_ARRAYS = 8;

  final List<Block> blocks;
  final Liveness liveness;
  final Contents contents;

  private final int start;
  private final BitSet within;
  private final Map<Integer, Map<Integer, Range>> atStart = new HashMap<>();
  private final Map<Long, Integer> growths = new HashMap<>();
  private final BitSet stale = new BitSet();

  /** For each array whose contents are being found, the blocks that read it. */
  private final Map<String, BitSet> readers = new HashMap<>();

  private final Map<String, Set<Integer>> sweepsWithGrowth = new HashMap<>();
  private int sweep;

  private RangeAnalysis(
      List<Block> blocks, Liveness liveness, Contents contents, int start, BitSet within) {
    this.blocks = blocks;
    this.liveness = liveness;
    this.contents = contents;
    this.start = start;
    this.within = within;
  }

  /**
   * Analyses a kernel or a subroutine.
   *
   * @param arrays private arrays that no other code writes, whose contents are found too
   */
  static RangeAnalysis of(Subroutine code, Map<Kind, Object> tables, List<Memory> arrays) {
    BitSet all = new BitSet();
    all.set(0, code.blocks().size());
    RangeAnalysis analysis =
        new RangeAnalysis(code.blocks(), Liveness.ofVariables(code), new Contents(tables), 0, all);
    for (Memory array : arrays) {
      if (array.kind().widened() == Kind.INT) {
        analysis.contents.set(array, Range.ZERO);
        analysis.readers.put(array.name(), new BitSet());
      }
    }
    Map<Integer, Range> entry = new HashMap<>();
    analysis.liveness.atStart(0).forEach(id -> entry.put(id, Range.ZERO));
    code.parameters().forEach(parameter -> entry.remove(parameter.id()));
    for (Block block : code.blocks()) {
      for (Variable variable : block.variables()) {
        if (variable.kind() != Kind.INT) {
          entry.remove(variable.id());
        }
      }
    }
    return analysis.solve(entry);
  }

  /** Analyses one turn of a loop, without going round. */
  RangeAnalysis ofTurn(BitSet loop, Map<Integer, Range> entry) {
    return new RangeAnalysis(blocks, liveness, contents, loop.nextSetBit(0), loop).solve(entry);
  }

  boolean reaches(int block) {
    return atStart.containsKey(block);
  }

  /** Starts a walk through a block that is reached. */
  BlockRanges enter(int block) {
    return new BlockRanges(Objects.requireNonNull(atStart.get(block)), contents);
  }

  /** Returns the ranges that some blocks hand to a target, or null if no lane goes that way. */
  @Nullable Map<Integer, Range> arriving(List<Integer> sources, int target) {
    Map<Integer, Range> all = null;
    for (int source : sources) {
      if (reaches(source)) {
        BlockRanges walk = enter(source);
        blocks.get(source).statements().forEach(walk::step);
        BlockRanges edge = walk.towards(blocks.get(source).exit(), target);
        if (edge.isPossible() && all == null) {
          all = carried(edge, target);
        } else if (edge.isPossible() && all != null) {
          all.replaceAll((id, range) -> range.union(edge.of(id)));
        }
      }
    }
    return all;
  }

  private RangeAnalysis solve(Map<Integer, Range> entry) {
    atStart.put(start, entry);
    stale.set(start);
    for (; !stale.isEmpty(); sweep++) {
      for (int block = stale.nextSetBit(0); block >= 0; block = stale.nextSetBit(block + 1)) {
        stale.clear(block);
        visit(block);
      }
    }
    return this;
  }

  private void visit(int index) {
    Block block = blocks.get(index);
    BlockRanges walk = enter(index);
    for (Statement statement : block.statements()) {
      BitSet reading =
          statement instanceof Statement.Access access ? readers.get(access.memory().name()) : null;
      if (reading != null && statement instanceof Statement.Load) {
        reading.set(index);
      } else if (reading != null
          && statement instanceof Statement.Store store
          && walk.isPossible()
          && grow(store.memory(), walk.of(store.value()))) {
        stale.or(reading);
      }
      walk.step(statement);
    }
    for (int target : block.exit().targets()) {
      if (target != start && within.get(target)) {
        BlockRanges edge = walk.towards(block.exit(), target);
        if (edge.isPossible()) {
          flow(edge, target, target <= index);
        }
      }
    }
  }

  private boolean grow(Memory array, Range stored) {
    Range known = contents.of(array);
    Range widest = Range.of(array.kind());
    Range kept = stored.isWithin(widest) ? stored : widest;
    if (kept.isWithin(known)) {
      return false;
    }
    Set<Integer> sweeps = sweepsWithGrowth.computeIfAbsent(array.name(), name -> new HashSet<>());
    sweeps.add(sweep);
    boolean exact = sweeps.size() <= EXACT_IN_ARRAYS;
    contents.set(array, exact ? known.union(kept) : known.widen(kept).intersect(widest));
    return true;
  }

  private Map<Integer, Range> carried(BlockRanges edge, int target) {
    Map<Integer, Range> ranges = new HashMap<>();
    for (Integer id : liveness.atStart(target)) {
      Range range = edge.of(id);
      if (!Range.ANY.isWithin(range)) {
        ranges.put(id, range);
      }
    }
    return ranges;
  }

  private void flow(BlockRanges edge, int target, boolean backwards) {
    Map<Integer, Range> known = atStart.get(target);
    if (known == null) {
      atStart.put(target, carried(edge, target));
      stale.set(target);
      return;
    }
    for (Map.Entry<Integer, Range> each : known.entrySet()) {
      Range old = each.getValue();
      Range range = edge.of(each.getKey());
      if (!range.isWithin(old)) {
        long key = (long) target << Integer.SIZE | each.getKey();
        boolean widens = backwards && growths.merge(key, 1, Integer::sum) > EXACT_IN_LOOPS;
        each.setValue(widens ? old.widen(range) : old.union(range));
        stale.set(target);
      }
    }
  }
}
