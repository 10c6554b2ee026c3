package dev.manyplay.cli.commands;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameInfo;
import dev.manyplay.MatchDetails;
import dev.manyplay.arena.GameRecord;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.arena.Standing;
import dev.manyplay.cli.io.AtomicFile;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.ClusterOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.cli.options.PlayerOptions;
import dev.manyplay.cli.options.PlayoutOptions;
import dev.manyplay.cli.options.PositionOptions;
import dev.manyplay.cli.options.SprtOptions;
import dev.manyplay.cli.positions.Position;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Plays a challenger against a champion, and says whether it is stronger.",
      "SPEC is random, uct:sims=200,c=1.4, gumbel:sims=32 or uct:time=20ms. Other settings are"
          + " leaf, horizon, priors=1/0/0.5, considered, width, depth, memory and net=FILE;"
          + " policy:net=FILE is a network without search.",
      "SPEC may also be gtp:COMMAND, another program that speaks the Go Text Protocol."
    },
    footer = "%nExample: manyplay match connect4 --a uct:sims=400 --b uct:sims=200 --games 2000")
final class MatchCommand extends Subcommand {
  private static final int MOST_OPENINGS = 1 << 20;

  @Mixin GameOptions game;

  @Mixin PlayerOptions players;

  @Option(
      names = {"-n", "--games"},
      paramLabel = "N",
      order = 2,
      description = "The games to play; with a sequential test, the most (default: 1000).")
  int games = 1000;

  @Option(
      names = "--sprt",
      order = 50,
      description = "Stop once a sequential test decides. The options below imply this.")
  boolean sprt;

  @Mixin SprtOptions test;

  @Option(
      names = "--trinomial",
      order = 56,
      description = "Test single games, and not the pairs (pentanomial).")
  boolean trinomial;

  @Mixin PositionOptions openings;

  @Option(
      names = "--random-moves",
      paramLabel = "N",
      order = 113,
      description =
          "Random moves that begin each pair (default: 2, or 0 after given openings; with a network or a GTP engine, enough to vary the games).")
  @Nullable Integer randomMoves;

  @Mixin PlayoutOptions playouts;

  @Option(
      names = "--games-in-flight",
      paramLabel = "N",
      order = 230,
      description = "Games that the host plays at once, for timed players and GTP engines.")
  @Nullable Integer gamesInFlight;

  @Mixin ClusterOptions devices;
  @Mixin JsonOption json;

  @Option(
      names = "--journal",
      paramLabel = "FILE",
      order = 310,
      description = "Write each game here as it is tallied, and resume from the games it has.")
  @Nullable Path journal;

  @Option(
      names = "--records",
      paramLabel = "FILE",
      order = 311,
      description = "Write each game's moves, for 'manyplay show GAME --positions FILE'.")
  @Nullable Path records;

  private List<String> names = List.of();
  private volatile long gamesDone;
  private volatile String note = "";

  @Override
  int run(Console console) throws IOException {
    Game start = game.start();
    String tooMany = "a match takes at most " + MOST_OPENINGS + " openings";
    List<Position> book = openings.readAll(start, console, MOST_OPENINGS, tooMany);
    Match match = match(book);
    names = players.names();
    try (AtomicFile file = records == null ? null : AtomicFile.create(records)) {
      MatchDetails details;
      try (Engine engine = devices.open(console);
          Progress ignored = new Progress(console, "games", games, () -> gamesDone, () -> note)) {
        details = engine.matchInDetail(match);
      }
      MatchResult result = details.result();
      if (file != null) {
        for (GameRecord record : result.records()) {
          file.writer().write(line(record, book.get(record.opening())));
        }
        file.commit();
      }
      details.forfeits().forEach(forfeit -> console.note("forfeit in " + forfeit));
      ReportOutput.warn(result.report(), console);
      if (json.enabled) {
        json.print(console, fields(details));
      } else {
        print(details, console.out());
      }
    }
    return DONE;
  }

  private Match match(List<Position> book) throws IOException {
    boolean given = openings.fromFile() || openings.moves != null;
    List<Game> starts = book.stream().map(Position::game).toList();
    Match match =
        (given ? players.fromOpenings(starts) : players.fromStart(starts.get(0)))
            .games(games)
            .seed(playouts.seed)
            .onProgress(this::watch);
    if (sprt || trinomial || test.anyGiven()) {
      match = trinomial ? match.trinomialSprt(test.sprt()) : match.sprt(test.sprt());
    }
    if (records != null) {
      checkRecords(records, book);
      match = match.keepRecords();
    }
    match = randomMoves == null ? match : match.randomMoves(randomMoves);
    match = playouts.horizon == null ? match : match.horizon(playouts.horizon);
    match = gamesInFlight == null ? match : match.gamesInFlight(gamesInFlight);
    return journal == null ? match : match.journal(journal);
  }

  private void checkRecords(Path file, List<Position> book) throws IOException {
    for (Path other : new Path[] {journal, openings.file}) {
      if (other != null && isSame(file, other)) {
        throw new IllegalArgumentException("--records would overwrite " + other);
      }
    }
    if (GameInfo.of(book.get(0).game()).hasImplicitChance()
        && book.stream().anyMatch(at -> !prefix(at).isEmpty())) {
      throw new IllegalArgumentException(
          "this game's moves roll inside, so its records can be replayed only from the start;"
              + " leave out --records or the openings");
    }
  }

  private static boolean isSame(Path one, Path other) throws IOException {
    return (Files.exists(one) && Files.exists(other))
        ? Files.isSameFile(one, other)
        : one.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
  }

  private static String prefix(Position opening) {
    String moves = opening.moves().strip();
    return moves.isEmpty() || moves.equals("-") || moves.equalsIgnoreCase("start")
        ? ""
        : moves + " ";
  }

  private void watch(Standing standing) {
    gamesDone = standing.games();
    String llr =
        standing.llr().isEmpty()
            ? ""
            : String.format(Locale.ROOT, " LLR %.2f", standing.llr().getAsDouble());
    note = RatingOutput.interval(standing.elo()) + llr;
  }

  private static String line(GameRecord record, Position opening) {
    return "%s%s  # game %s: a in seat %s %s against b in seat %s\n"
        .formatted(
            prefix(opening),
            record.moves(),
            record.index(),
            record.challengerSeat(),
            record.result() == 1 ? "wins" : record.result() == 0 ? "loses" : "draws",
            record.rivalSeat());
  }

  private NamedValues fields(MatchDetails details) {
    MatchResult result = details.result();
    Standing standing = result.standing();
    NamedValues fields =
        new NamedValues()
            .put("a", names.get(0))
            .put("b", names.get(1))
            .put("games", standing.games())
            .put("wins", standing.wins())
            .put("draws", standing.draws())
            .put("losses", standing.losses())
            .put("rounds", standing.rounds())
            .put("distinctGames", details.distinctGames())
            .put("repeatedGames", standing.repeatedGames())
            .put("randomMoves", details.randomMoves())
            .put("forfeits", details.forfeits());
    RatingOutput.addTo(fields, standing.elo());
    standing.llr().ifPresent(llr -> RatingOutput.addTo(fields, test.sprt(), llr));
    fields
        .put("verdict", standing.verdict())
        .put("simulations", standing.simulations())
        .put("resumedGames", result.resumedGames())
        .put("wholeGamesOnDevices", result.wholeGamesOnDevices())
        .put("seed", playouts.seed)
        .put("version", result.version())
        .put("checksum", ReportOutput.checksum(standing.checksum()));
    return ReportOutput.addTo(fields, result.report(), unit(result));
  }

  private static String unit(MatchResult result) {
    return result.wholeGamesOnDevices() ? "games" : "rollouts";
  }

  private void print(MatchDetails details, PrintWriter out) throws IOException {
    MatchResult result = details.result();
    Standing standing = result.standing();
    out.printf(
        Locale.ROOT,
        "%s against %s%n%,d games: %,d wins, %,d draws, %,d losses; rounds from worst to best %s%n",
        names.get(0),
        names.get(1),
        standing.games(),
        standing.wins(),
        standing.draws(),
        standing.losses(),
        standing.rounds());
    out.printf(
        Locale.ROOT,
        "%,d distinct games, after %d random moves%n",
        details.distinctGames(),
        details.randomMoves());
    if (!details.forfeits().isEmpty()) {
      out.printf(Locale.ROOT, "%,d games were forfeited%n", details.forfeits().size());
    }
    if (standing.repeatedGames() > 0) {
      out.printf(
          Locale.ROOT,
          "%,d games are left out of Elo and the verdict, because their rounds were repeats%n",
          standing.repeatedGames());
    }
    out.println(RatingOutput.describe(standing.elo()));
    standing.llr().ifPresent(llr -> out.println(RatingOutput.describe(test.sprt(), llr)));
    out.printf("Verdict: %s%n%n", RatingOutput.name(standing.verdict()));
    out.println(ReportOutput.table(result.report(), unit(result)));
    if (result.resumedGames() > 0) {
      out.printf(Locale.ROOT, "%,d games came from the journal.%n", result.resumedGames());
    }
    out.printf(
        Locale.ROOT,
        "%,d simulations, %s in this run; seed %d, checksum %s%n",
        standing.simulations(),
        TextTable.time(result.report().seconds()),
        playouts.seed,
        ReportOutput.checksum(standing.checksum()));
  }
}
