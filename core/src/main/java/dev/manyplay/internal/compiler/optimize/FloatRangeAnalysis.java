package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Subroutine;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The ranges of floats at the start of each block, by abstract interpretation. */
final class FloatRangeAnalysis {
  /** How often the ranges at a loop's header grow exactly before they are widened. */
  private static final int EXACT_IN_LOOPS = 3;

  private final List<Block> blocks;
  private final Map<Kind, Object> tables;
  private final Liveness liveness;
  private final Map<Memory, FloatRange> contents = new HashMap<>();
  private final Map<Integer, Map<Integer, FloatRange>> atStart = new HashMap<>();
  private final int[] growths;
  private final BitSet stale = new BitSet();

  FloatRangeAnalysis(Subroutine code, Map<Kind, Object> tables) {
    this.blocks = code.blocks();
    this.tables = tables;
    liveness = Liveness.ofVariables(code);
    growths = new int[blocks.size()];
    atStart.put(0, new HashMap<>());
    stale.set(0);
    while (!stale.isEmpty()) {
      for (int block = stale.nextSetBit(0); block >= 0; block = stale.nextSetBit(block + 1)) {
        stale.clear(block);
        visit(block);
      }
    }
  }

  boolean reaches(int block) {
    return atStart.containsKey(block);
  }

  /** Starts a walk through a block that is reached. */
  BlockFloats enter(int block) {
    return new BlockFloats(
        Objects.requireNonNull(atStart.get(block)),
        memory -> contents.computeIfAbsent(memory, this::elements));
  }

  private FloatRange elements(Memory memory) {
    if (memory.space() != Memory.Space.TABLE) {
      return FloatRange.ANY;
    }
    float[] all = (float[]) Objects.requireNonNull(tables.get(Kind.FLOAT));
    FloatRange range = FloatRange.of(all[memory.position()]);
    for (int i = 1; i < memory.length(); i++) {
      range = range.union(FloatRange.of(all[memory.position() + i]));
    }
    return range;
  }

  private void visit(int index) {
    Block block = blocks.get(index);
    BlockFloats walk = enter(index);
    block.statements().forEach(walk::step);
    if (block.exit() instanceof Block.Branch branch) {
      flow(walk.where(branch.condition(), true), index, branch.then());
      flow(walk.where(branch.condition(), false), index, branch.otherwise());
    } else {
      block.exit().targets().forEach(target -> flow(walk.all(), index, target));
    }
  }

  private void flow(Map<Integer, FloatRange> edge, int source, int target) {
    if (edge.values().stream().anyMatch(FloatRange::isEmpty)) {
      return;
    }
    Map<Integer, FloatRange> known = atStart.get(target);
    Map<Integer, FloatRange> joined = new HashMap<>(known == null ? edge : known);
    boolean backwards = target <= source;
    boolean widens = backwards && growths[target] >= EXACT_IN_LOOPS;
    joined.keySet().removeIf(id -> !liveness.isLive(target, id));
    joined.replaceAll(
        (id, old) -> {
          FloatRange range = edge.getOrDefault(id, FloatRange.ANY);
          return widens ? old.widen(range) : old.union(range);
        });
    if (!joined.equals(known)) {
      growths[target] += backwards ? 1 : 0;
      atStart.put(target, joined);
      stale.set(target);
    }
  }
}
