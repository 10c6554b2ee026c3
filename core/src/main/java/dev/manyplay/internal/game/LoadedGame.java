package dev.manyplay.internal.game;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Symmetries;
import dev.manyplay.internal.state.SnapshotCodec;
import dev.manyplay.internal.state.StateSlot;

/**
 * Stands in a workspace for a game that is moved as snapshots. Loading one makes a new object, and
 * this passes every call on to the latest.
 */
public final class LoadedGame implements Game {
  private Game position;

  public LoadedGame(Game position) {
    this.position = position;
  }

  /** Returns the user's own object behind a simulator's game, until the next load. */
  public static Game unwrap(Game game) {
    return game instanceof LoadedGame loaded ? loaded.position : game;
  }

  /** Returns the slot for a game, or for one that stands in. */
  static StateSlot<Game> slotOf(Game game) {
    return game instanceof LoadedGame loaded ? new SnapshotSlot(loaded) : new StateSlot<>(game);
  }

  private static final class SnapshotSlot extends StateSlot<Game> {
    private final LoadedGame game;
    private final SnapshotCodec codec;

    SnapshotSlot(LoadedGame game) {
      super(game, SnapshotCodec.of(game.position).words());
      this.game = game;
      codec = SnapshotCodec.of(game.position);
    }

    @Override
    public void load(int[] from, int at) {
      game.position = (Game) codec.unpack(from, at);
    }

    @Override
    public void store(int[] to, int at) {
      codec.pack(game.position, to, at);
    }
  }

  @Override
  public int player() {
    return position.player();
  }

  @Override
  public void moves(Moves out) {
    position.moves(out);
  }

  @Override
  public void play(int move) {
    position.play(move);
  }

  @Override
  public void play(int move, Playout playout) {
    position.play(move, playout);
  }

  @Override
  public boolean isOver() {
    return position.isOver();
  }

  @Override
  public float score(int player) {
    return position.score(player);
  }

  @Override
  public int pickMove(Playout playout) {
    return position.pickMove(playout);
  }

  @Override
  public void determinize(int observer, Playout playout) {
    position.determinize(observer, playout);
  }

  @Override
  public int players() {
    return position.players();
  }

  @Override
  public boolean canScore() {
    return position.canScore();
  }

  @Override
  public void features(int player, Features out) {
    position.features(player, out);
  }

  @Override
  public void symmetries(Symmetries out) {
    position.symmetries(out);
  }

  @Override
  public String moveName(int move) {
    return position.moveName(move);
  }

  @Override
  public String toString() {
    return position.toString();
  }
}
