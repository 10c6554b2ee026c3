package dev.manyplay.cli.positions;

import dev.manyplay.Game;
import dev.manyplay.States;

/** Sizes the chunks in which a file of positions is worked through. */
public final class ChunkSize {
  private static final int BYTES = 8 << 20;

  /** The moves, the totals and the bookkeeping that go with each position. */
  private static final int OVERHEAD_BYTES = 256;

  private ChunkSize() {}

  /** Returns how many positions of this game fit in a few megabytes. */
  public static int sizeFor(Game position) {
    return (int) Math.max(1, BYTES / (OVERHEAD_BYTES + States.estimateBytes(position)));
  }
}
