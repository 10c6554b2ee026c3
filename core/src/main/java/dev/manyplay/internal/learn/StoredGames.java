package dev.manyplay.internal.learn;

import dev.manyplay.internal.game.LoadedGame;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.state.DeepCopier;
import java.util.function.UnaryOperator;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;

/**
 * Turns a checkpoint's games into the form that a file holds, and back. Packed states are stored as
 * they are. Snapshots are stored as each game's plies and then its {@link MoveHistory}.
 */
final class StoredGames {
  private final SelfPlaySetup setup;
  private final int stateWords;

  StoredGames(SelfPlaySetup setup) {
    this.setup = setup;
    stateWords = setup.kernel.layout().words();
  }

  /** Must be called before the next cycle, which drops these snapshots. */
  Checkpoint toStore(Checkpoint checkpoint) {
    return setup.kernel.usesSnapshots() ? convert(checkpoint, this::histories, true) : checkpoint;
  }

  /**
   * Returns the checkpoint with its games as the kernel takes them.
   *
   * @throws IllegalArgumentException if they are not of these rules
   */
  Checkpoint toPlay(Checkpoint stored) {
    if (stored.asMoves()) {
      return convert(stored, this::replayed, false);
    }
    int words = setup.recipe.config.games * setup.gameWords;
    if (setup.kernel.usesSnapshots()
        || stored.games().length != words
        || stored.window().stream().anyMatch(start -> start.games().length != words)) {
      throw refusal("its games have another state");
    }
    return stored;
  }

  private static Checkpoint convert(Checkpoint from, UnaryOperator<int[]> games, boolean asMoves) {
    return new Checkpoint(
        from.champion(),
        from.latest(),
        from.optimiser(),
        games.apply(from.games()),
        from.window().stream()
            .map(start -> new Checkpoint.CycleStart(start.model(), games.apply(start.games())))
            .toList(),
        from.rounds(),
        asMoves);
  }

  private int[] histories(int[] games) {
    IntArrayList words = new IntArrayList();
    for (int at = stateWords; at < games.length; at += setup.gameWords) {
      words.add(games[at]);
      words.addAll((int[]) MoveHistory.CODEC.unpack(games, at + 1));
    }
    return words.toArray();
  }

  private int[] replayed(int[] histories) {
    int[] games = new int[setup.recipe.config.games * setup.gameWords];
    int from = 0;
    for (int game = 0; game < setup.recipe.config.games; game++) {
      Simulator simulator =
          new Simulator(new LoadedGame(DeepCopier.copy(setup.recipe.config.start)));
      MoveHistory history = new MoveHistory(simulator.game);
      int plies = from < histories.length ? histories[from++] : -1;
      if (plies < 0 || plies > (histories.length - from) / history.stride) {
        throw refusal("the moves of its game " + game + " are cut short");
      }
      for (int ply = 0; ply < plies; ply++, from += history.stride) {
        if (!history.replay(simulator, histories, from) || simulator.game.isOver()) {
          throw refusal("its game %d does not go on after ply %d".formatted(game, ply));
        }
      }
      // As self-play does before it stores a position, in case the rules remember their moves.
      simulator.listSomeMoves();
      int at = game * setup.gameWords;
      setup.kernel.layout().pack(LoadedGame.unwrap(simulator.game), games, at);
      games[at + stateWords] = plies;
      if (setup.kernel.usesSnapshots()) {
        history.store(games, at + stateWords + 1);
      }
    }
    return games;
  }

  private IllegalArgumentException refusal(String why) {
    return new IllegalArgumentException(
        "%s is of other rules: %s; use those rules or another folder"
            .formatted(setup.recipe.config.folder, why));
  }
}
