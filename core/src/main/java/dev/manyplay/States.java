package dev.manyplay;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.state.Positions;
import dev.manyplay.internal.state.SavedStates;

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

  /**
   * Returns a position as versioned bytes, which {@link #load} opens with an equal {@code start}.
   * The start of the game fixes their layout, such as the room for objects that come and go.
   *
   * @throws UnsupportedGameException if the fields do not make a state that devices can hold
   * @throws IllegalArgumentException if the position is past a bound, or not of that start's game
   */
  public static <G extends Game> byte[] save(G start, G position) {
    // Loading fills a copy, so a start that cannot be copied is refused here already.
    return SavedStates.save(copy(start), position);
  }

  /**
   * Returns the position that {@link #save} wrote, as a copy of {@code start}. That gives it what
   * is not saved: {@link Shared} objects and transient fields.
   *
   * @throws IllegalArgumentException if the bytes are damaged, or are of a game with another class,
   *     other fields, other array lengths or other shared numbers
   */
  public static <G extends Game> G load(G start, byte[] bytes) {
    G position = copy(start);
    SavedStates.load(bytes, position);
    return position;
  }

  /** Returns the legal moves in the order that the game lists them; none once it is over. */
  public static int[] legalMoves(Game position) {
    return Simulator.legalMoves(position);
  }
}
