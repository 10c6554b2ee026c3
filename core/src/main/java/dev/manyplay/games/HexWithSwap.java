package dev.manyplay.games;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.Shared;
import dev.manyplay.Symmetries;

/**
 * {@link Hex} in which the second move may be {@code swap}, number {@code size * size}: the first
 * stone changes colour and is mirrored in the long diagonal, and player 0 moves again.
 *
 * <p>That is the same game as one in which the players exchange colours, which is how it is kept.
 * So after a swap, a move's number is that of the mirrored cell, and only its name is turned back.
 */
@Rules(players = 2, maxMoves = 361, maxPlies = 362)
public final class HexWithSwap implements Game {
  @Shared private final int size;

  private final Hex board;

  /** Counts up to 2, and no further. */
  private int ply;

  private int swapped;

  /** Creates an empty board of 11 by 11. */
  public HexWithSwap() {
    this(11);
  }

  /** Creates an empty board of 2 to 19 cells a side. */
  public HexWithSwap(int size) {
    this.size = size;
    board = new Hex(size);
  }

  private int swap() {
    return size * size;
  }

  @Override
  public int player() {
    return board.player() ^ swapped;
  }

  @Override
  public void moves(Moves out) {
    board.moves(out);
    if (ply == 1) {
      out.add(swap());
    }
  }

  @Override
  public int pickMove(Playout playout) {
    return ply == 1 && playout.nextInt(size * size) == 0 ? swap() : board.pickMove(playout);
  }

  @Override
  public void play(int move) {
    if (move == swap()) {
      swapped = 1;
    } else {
      board.play(move);
    }
    ply = Math.min(ply + 1, 2);
  }

  @Override
  public boolean isOver() {
    return board.isOver();
  }

  @Override
  public float score(int player) {
    return board.score(player ^ swapped);
  }

  @Override
  public void features(int player, Features out) {
    board.features(player ^ swapped, out);
    out.oneOf(ply, 3);
  }

  @Override
  public void symmetries(Symmetries out) {
    out.add(move -> move == swap() ? move : size * size - 1 - move);
  }

  @Override
  public String moveName(int move) {
    return move == swap() ? "swap" : board.moveName(seen(move));
  }

  private int seen(int cell) {
    return swapped == 0 ? cell : cell % size * size + cell / size;
  }

  @Override
  public String toString() {
    return board.picture((player, cell) -> board.holds(player ^ swapped, seen(cell)));
  }
}
