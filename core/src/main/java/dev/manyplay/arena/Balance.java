package dev.manyplay.arena;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.arena.MatchConfig;
import dev.manyplay.internal.arena.Study;
import dev.manyplay.internal.engine.Arguments;
import dev.manyplay.internal.engine.BackgroundWork;
import dev.manyplay.internal.engine.Wrapper;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.search.SearchConfig;
import dev.manyplay.search.Strategy;
import java.util.List;

/**
 * A study of a game's design, in which one player takes every seat and each game has its own luck.
 * Immutable; each setting returns a new study.
 */
public final class Balance extends Wrapper<BackgroundWork<BalanceResult>> {
  private final MatchConfig config;

  private Balance(MatchConfig config) {
    super((core, progress) -> new BalanceResult(Study.run(core, config, progress)));
    this.config = config;
  }

  /** Returns a study of 1,000 games from a copy of this position. */
  public static Balance of(Game start, Strategy player) {
    SearchConfig search = Wrappers.unwrap(player);
    return new Balance(new MatchConfig(List.of(States.copy(start)), search, search));
  }

  public Balance games(int games) {
    Arguments.checkRange("games", games, 1, 1 << 30);
    return new Balance(config.with(next -> next.games = games));
  }

  public Balance seed(long seed) {
    return new Balance(config.with(next -> next.seed = seed));
  }

  /**
   * Begins each game with this many uniformly random players' moves. The default is none, or with a
   * player that is a function of the position, as many as make openings rarely repeat.
   */
  public Balance randomMoves(int moves) {
    Arguments.checkRange("random moves", moves, 0, 1 << 20);
    return new Balance(config.with(next -> next.randomMoves = moves));
  }

  /** Ends each game after this many players' moves, and takes its scores there. */
  public Balance horizon(int moves) {
    Arguments.checkRange("the horizon", moves, 1, Integer.MAX_VALUE);
    return new Balance(config.with(next -> next.horizon = moves));
  }
}
