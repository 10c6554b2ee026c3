package dev.manyplay.internal.engine;

import dev.manyplay.Game;
import dev.manyplay.internal.device.KernelImage;
import dev.manyplay.internal.state.GraphCopier;
import dev.manyplay.internal.state.StateLayout;

/**
 * A kernel compiled for positions of one class, layout and shared contents.
 *
 * @param prototype a private deep copy of such a position, which nobody may change
 */
public record GameKernel(KernelImage image, StateLayout layout, Game prototype) {
  /** Returns a new position of the user's own classes, from a packed state. */
  public Game unpack(int[] words, int at) {
    Game position = GraphCopier.copyState(prototype);
    layout.unpack(words, at, position);
    return position;
  }
}
