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
import java.util.stream.Stream;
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

  /** The number of random moves where the user has set none. */
  public static final int UNSET = -1;

  final List<Game> openings;
  final SearchConfig challenger;
  final SearchConfig champion;
  public int games = 1000;
  public long seed;
  public int randomMoves = UNSET;

  /** What {@link #UNSET} means between players whose own randomness varies their games. */
  public int usualRandomMoves;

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

  /** Returns how many of the two players are functions of the position, or nearly so. */
  int deterministicPlayers() {
    return (int) Stream.of(challenger, champion).filter(MatchConfig::isDeterministic).count();
  }

  private static boolean isDeterministic(SearchConfig player) {
    return player.guided();
  }
}
