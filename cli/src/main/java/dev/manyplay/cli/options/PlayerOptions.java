package dev.manyplay.cli.options;

import dev.manyplay.Game;
import dev.manyplay.arena.GtpEngine;
import dev.manyplay.arena.Match;
import dev.manyplay.search.Strategy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The two players of a match, each a strategy or another program. */
public final class PlayerOptions {
  private static final String GTP = "gtp:";

  /** A backslash is no escape, so that Windows paths stay as they are. */
  private static final Pattern WORD = Pattern.compile("(?:[^\\s\"']++|\"[^\"]*+\"|'[^']*+')++");

  @Option(
      names = {"--a", "--challenger"},
      paramLabel = "SPEC",
      required = true,
      order = 0,
      description = "The challenger, whose wins are counted.")
  String challenger = "";

  @Option(
      names = {"--b", "--champion"},
      paramLabel = "SPEC",
      required = true,
      order = 1,
      description = "The champion, which takes every other seat.")
  String champion = "";

  @Option(
      names = "--gtp-time-limit",
      paramLabel = "TIME",
      order = 231,
      description = "How long a GTP engine may take to answer before it forfeits (default: 60s).")
  @Nullable Duration timeLimit;

  public Match fromStart(Game start) {
    if (isEngine(challenger)) {
      return isEngine(champion)
          ? Match.of(start, engine(challenger), engine(champion))
          : Match.of(start, engine(challenger), Strategy.parse(champion));
    }
    return isEngine(champion)
        ? Match.of(start, Strategy.parse(challenger), engine(champion))
        : Match.of(start, Strategy.parse(challenger), Strategy.parse(champion));
  }

  public Match fromOpenings(List<Game> openings) {
    if (isEngine(challenger) || isEngine(champion)) {
      throw new IllegalArgumentException(
          "a GTP engine plays from the start; use --random-moves in place of --moves or --positions");
    }
    return Match.of(openings, Strategy.parse(challenger), Strategy.parse(champion));
  }

  /** Returns the challenger's name and the champion's. */
  public List<String> names() {
    return List.of(name(challenger), name(champion));
  }

  private String name(String spec) {
    return isEngine(spec) ? engine(spec).toString() : Strategy.parse(spec).toString();
  }

  private static boolean isEngine(String spec) {
    return spec.strip().regionMatches(true, 0, GTP, 0, GTP.length());
  }

  private GtpEngine engine(String spec) {
    String line = spec.strip().substring(GTP.length());
    if (!WORD.matcher(line).replaceAll("").isBlank()) {
      throw new IllegalArgumentException("a quote is left open in " + spec);
    }
    List<String> command = new ArrayList<>();
    for (Matcher word = WORD.matcher(line); word.find(); ) {
      command.add(word.group().replaceAll("\"([^\"]*)\"|'([^']*)'", "$1$2"));
    }
    return timeLimit == null ? GtpEngine.of(command) : GtpEngine.of(command).timeLimit(timeLimit);
  }
}
