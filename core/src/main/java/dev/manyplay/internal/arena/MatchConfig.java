package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.arena.Sprt;
import dev.manyplay.arena.Standing;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.gtp.GtpBoard;
import dev.manyplay.internal.gtp.GtpConfig;
import dev.manyplay.internal.schedule.Settings;
import dev.manyplay.internal.search.SearchConfig;
import dev.manyplay.internal.tree.Algorithm;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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

  record Seated(GtpConfig engine, GtpBoard board) {}

  /** The number of random moves where the user has set none. */
  public static final int UNSET = -1;

  final List<Game> openings;
  SearchConfig challenger;
  SearchConfig champion;

  /** By player, the other programs that take part. */
  Map<Integer, Seated> engines = Map.of();

  public int games = 1000;
  public long seed;
  public int randomMoves = UNSET;

  /** What {@link #UNSET} means between players whose own randomness varies their games. */
  public int usualRandomMoves;

  public int horizon = Simulator.NO_HORIZON;
  public @Nullable Test test;
  public @Nullable Path journal;
  public boolean keepRecords;

  /** Whether a round is one game, so that each game has its own opening and luck. */
  boolean singleGames;

  /** 0 leaves it to the referee. */
  public int gamesInFlight;

  public transient Consumer<Standing> listener = standing -> {};

  public MatchConfig(List<Game> openings, SearchConfig challenger, SearchConfig champion) {
    this.openings = openings;
    this.challenger = challenger;
    this.champion = champion;
  }

  /** Returns a copy in which an engine is the challenger (0) or the champion (1). */
  public MatchConfig seat(int player, GtpConfig engine) {
    GtpBoard measured = GtpBoard.of(openings.get(0));
    // A player with a clock makes the kernel ask the host for its moves.
    SearchConfig clock = new SearchConfig(Algorithm.UCT);
    clock.nanos = engine.timeLimit().toNanos();
    return with(
        next -> {
          next.challenger = player == 0 ? clock : challenger;
          next.champion = player == 1 ? clock : champion;
          next.engines = new HashMap<>(engines);
          next.engines.put(player, new Seated(engine, measured));
        });
  }

  /** Returns a copy whose players search as this version does. */
  MatchConfig inVersion(int version) {
    return with(
        next -> {
          next.challenger = challenger.with(search -> search.version = version);
          next.champion = champion.with(search -> search.version = version);
        });
  }

  SearchConfig search(int player) {
    return player == 0 ? challenger : champion;
  }

  String describe(int player) {
    Seated seated = engines.get(player);
    return seated == null ? search(player).identity() : seated.engine.toString();
  }

  /** Returns how many of the two players are functions of the position, or may be. */
  int deterministicPlayers() {
    return engines.size() + (challenger.guided() ? 1 : 0) + (champion.guided() ? 1 : 0);
  }
}
