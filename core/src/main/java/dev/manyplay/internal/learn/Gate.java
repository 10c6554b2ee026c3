package dev.manyplay.internal.learn;

import dev.manyplay.arena.MatchResult;
import dev.manyplay.arena.Sprt;
import dev.manyplay.arena.Standing;
import dev.manyplay.internal.arena.MatchConfig;
import dev.manyplay.internal.arena.Referee;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.search.SearchConfig;
import java.util.List;

/** The match that decides whether a round's network replaces the champion. */
final class Gate {
  /**
   * Keeping a weaker champion costs as much as promoting a weaker challenger, so the hypotheses lie
   * on both sides of 0.
   */
  private static final Sprt TEST = Sprt.of(Sprt.Model.LOGISTIC, -10, 10);

  private static final int SIMULATIONS = 8;
  private static final int LEAST_GAMES = 128;
  private static final int MOST_GAMES = 2048;

  /** The self-play games for each game of the gate, which keeps the gate's share small. */
  private static final int GAMES_EACH = 8;

  private Gate() {}

  static MatchResult play(
      EngineCore core, Recipe recipe, int round, Model challenger, Model champion) {
    TrainingConfig training = recipe.config;
    SearchConfig search = Recipe.search(Math.min(SIMULATIONS, training.simulations));
    MatchConfig match =
        new MatchConfig(
            List.of(training.start),
            search.with(next -> next.model = challenger),
            search.with(next -> next.model = champion));
    int seats = Math.max(2, training.start.players());
    match.games =
        Math.max(LEAST_GAMES, Math.min(training.games / GAMES_EACH, MOST_GAMES)) / seats * seats;
    match.seed = RandomStream.mix(RandomStream.mix(training.seed) + round);
    match.test = new MatchConfig.Test(TEST, false);
    if (GameTraits.of(training.start).unbounded()) {
      // Untrained players may stall for as long as the rules allow.
      match.horizon = 2 * recipe.survey.mostTurns();
    }
    return Referee.play(core, match);
  }

  /** A test that reaches its last game undecided goes to the likelier hypothesis. */
  static boolean promotes(Standing standing) {
    return standing.llr().orElseThrow() >= 0;
  }

  /** Returns the challenger's lead in Elo, with one draw added so that a sweep stays finite. */
  static double lead(Standing standing) {
    double games = (double) (standing.games() - standing.repeatedGames());
    double won = standing.elo().score() * games + 0.5;
    return 400 * StrictMath.log10(won / (games + 1 - won));
  }
}
