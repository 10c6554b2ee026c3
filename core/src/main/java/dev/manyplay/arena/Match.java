package dev.manyplay.arena;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.arena.MatchConfig;
import dev.manyplay.internal.engine.Arguments;
import dev.manyplay.internal.engine.Wrapper;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.search.Strategy;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * A challenger, a champion, and the games between them. Immutable; each setting returns a new
 * match.
 *
 * <p>Games come in rounds of one for each seat. The games of a round have the same opening and the
 * same luck, and the challenger takes each seat in turn. A game for one is played in pairs, once by
 * each side, and the higher score wins both games.
 */
public final class Match extends Wrapper<MatchConfig> {
  private final MatchConfig config;

  private Match(MatchConfig config) {
    super(config);
    this.config = config;
  }

  /** Returns a match of 1,000 games from a copy of one position, after {@link #randomMoves}. */
  public static Match of(Game start, Strategy challenger, Strategy champion) {
    return of(List.of(start), challenger, champion).with(next -> next.usualRandomMoves = 2);
  }

  /** Returns a match of 1,000 games whose rounds take copies of these openings in turn. */
  public static Match of(List<? extends Game> openings, Strategy challenger, Strategy champion) {
    if (openings.isEmpty()) {
      throw new IllegalArgumentException("a match needs a position to begin in");
    }
    return new Match(
        new MatchConfig(
            openings.stream().<Game>map(States::copy).toList(),
            Wrappers.unwrap(challenger),
            Wrappers.unwrap(champion)));
  }

  /** Returns a match against another program, whose cleared board must be {@code start}. */
  public static Match of(Game start, Strategy challenger, GtpEngine champion) {
    return new Match(of(start, challenger, challenger).config.seat(1, Wrappers.unwrap(champion)));
  }

  /** Returns a match in which another program challenges, from its cleared board. */
  public static Match of(Game start, GtpEngine challenger, Strategy champion) {
    return new Match(of(start, champion, champion).config.seat(0, Wrappers.unwrap(challenger)));
  }

  /** Returns a match between two other programs, from their cleared board. */
  public static Match of(Game start, GtpEngine challenger, GtpEngine champion) {
    return new Match(
        of(start, Strategy.random(), champion).config.seat(0, Wrappers.unwrap(challenger)));
  }

  /** Sets how many games to play; with a sequential test, the most. */
  public Match games(int games) {
    Arguments.checkRange("games", games, 1, 1 << 30);
    return with(next -> next.games = games);
  }

  public Match seed(long seed) {
    return with(next -> next.seed = seed);
  }

  /**
   * Begins each round with this many uniformly random players' moves. Between rollout players the
   * default is 2, or 0 after a list of openings. With a player that is a function of the position,
   * it is as many as make openings rarely repeat.
   */
  public Match randomMoves(int moves) {
    Arguments.checkRange("random moves", moves, 0, 1 << 20);
    return with(next -> next.randomMoves = moves);
  }

  /** Ends each game after this many players' moves, and takes its scores there. */
  public Match horizon(int moves) {
    Arguments.checkRange("the horizon", moves, 1, Integer.MAX_VALUE);
    return with(next -> next.horizon = moves);
  }

  /** Stops after the first round that decides a test of the rounds' scores (pentanomial). */
  public Match sprt(Sprt test) {
    if (test.model() == Sprt.Model.BAYESIAN) {
      throw new IllegalArgumentException("the bayesian model counts single games (trinomial) only");
    }
    return with(next -> next.test = new MatchConfig.Test(test, false));
  }

  /** Stops after the first round that decides a test of single games' results (trinomial). */
  public Match trinomialSprt(Sprt test) {
    Objects.requireNonNull(test);
    return with(next -> next.test = new MatchConfig.Test(test, true));
  }

  /** Writes each game to a file as it is tallied, and resumes from the games already there. */
  public Match journal(Path file) {
    Objects.requireNonNull(file);
    return with(next -> next.journal = file);
  }

  /** Keeps every game's moves for {@link MatchResult#records}. */
  public Match keepRecords() {
    return with(next -> next.keepRecords = true);
  }

  /** Sets how many games the host plays at once, where devices cannot play them whole. */
  public Match gamesInFlight(int games) {
    Arguments.checkRange("games in flight", games, 1, 1024);
    return with(next -> next.gamesInFlight = games);
  }

  /** Gives the standing to a listener as games are tallied, on the thread that runs the match. */
  public Match onProgress(Consumer<Standing> listener) {
    Objects.requireNonNull(listener);
    return with(next -> next.listener = listener);
  }

  private Match with(Consumer<MatchConfig> change) {
    return new Match(config.with(change));
  }
}
