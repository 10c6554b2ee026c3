package dev.manyplay;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.state.Positions;

/**
 * Copies and inspects positions by their fields. Any thread may call these while no other changes
 * the position.
 */
public final class States {
  private States() {}

  /**
   * Returns an independent position. {@link Shared} and transient fields refer to the same objects,
   * except that shared data which refers back to the state, or which the rules may write, is copied
   * with it.
   *
   * @throws UnsupportedGameException if it holds an object that cannot be copied; see {@link
   *     Copyable}
   */
  public static <G extends Game> G copy(G position) {
    return Positions.copy(position);
  }

  /**
   * Overwrites the state of {@code to}, leaving its {@link Shared} and transient fields alone.
   *
   * @throws IllegalArgumentException if the two differ in class, or if devices can hold them and
   *     they differ in an array's length
   */
  public static <G extends Game> void copyInto(G from, G to) {
    Positions.copyInto(from, to);
  }

  /** Returns a hash of the state that is the same on every JVM, for the same game class. */
  public static long hash(Game position) {
    return Positions.hash(position);
  }

  /**
   * Returns roughly how much heap a {@link #copy} takes, for deciding how many positions to hold at
   * once. The figure may change between releases.
   */
  public static long estimateBytes(Game position) {
    return Positions.estimateBytes(position);
  }

  /** Returns the legal moves in the order that the game lists them; none once it is over. */
  public static int[] legalMoves(Game position) {
    return Simulator.legalMoves(position);
  }
}
