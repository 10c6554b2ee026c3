package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.arena.Sprt;
import dev.manyplay.arena.Standing;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.schedule.Settings;
import dev.manyplay.internal.search.SearchConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The settings of a match. */
public final class MatchConfig extends Settings<MatchConfig> {
  /** A sequential test, of single games or else of rounds. */
  public record Test(Sprt sprt, boolean trinomial) {
    String describe() {
      return "%s by %s, elo %s to %s, alpha %s, beta %s"
          .formatted(
              sprt.model(),
              trinomial ? "games" : "rounds",
              sprt.elo0(),
              sprt.elo1(),
              sprt.alpha(),
              sprt.beta());
    }
  }

  final List<Game> openings;
  final SearchConfig challenger;
  final SearchConfig champion;
  public int games = 1000;
  public long seed;
  public int randomMoves;
  public int horizon = Simulator.NO_HORIZON;
  public @Nullable Test test;
  public @Nullable Path journal;
  public boolean keepRecords;

  /** 0 leaves it to the referee. */
  public int gamesInFlight;

  public Consumer<Standing> listener = standing -> {};

  public MatchConfig(List<Game> openings, SearchConfig challenger, SearchConfig champion) {
    this.openings = openings;
    this.challenger = challenger;
    this.champion = champion;
  }
}
