package dev.manyplay.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameInfo;
import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.arena.Dealer;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.options.EngineOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.cli.options.StrategyOptions;
import dev.manyplay.cli.positions.PositionReader;
import dev.manyplay.cli.positions.PriorsReader;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Searcher;
import dev.manyplay.search.Strategy;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Plays a game against the search, which takes 500 ms a move unless told otherwise.",
      "Type a move's name, or hint, moves or quit."
    },
    footer = "%nExample: manyplay play othello --seat 1 --time 100ms")
final class PlayCommand extends Subcommand {
  @Mixin GameOptions game;
  @Mixin StrategyOptions search;

  @Option(
      names = "--seat",
      paramLabel = "PLAYER",
      order = 10,
      description = "Your seat, from 0 (default: 0).")
  int seat;

  @Option(
      names = {"-m", "--moves"},
      paramLabel = "MOVES",
      order = 110,
      description = "Begin after these moves.")
  String opening = "";

  @Option(names = "--ponder", order = 11, description = "Let the search think in your time too.")
  boolean ponder;

  @Mixin EngineOptions devices;
  @Mixin JsonOption json;

  private final List<String> history = new ArrayList<>();

  @Override
  int run(Console console) throws IOException {
    Game start = game.start();
    Game position = PositionReader.after(start, opening);
    if (seat < 0 || seat >= position.players()) {
      throw new IllegalArgumentException(
          "--seat must be from 0 to " + (position.players() - 1) + ", not " + seat);
    }
    Strategy strategy = strategy(search, start, console);
    // With --json, standard output holds the result alone.
    PrintWriter out = json.enabled ? console.err() : console.out();
    BufferedReader in = new BufferedReader(new InputStreamReader(console.in(), UTF_8));
    try (Engine engine = devices.open(console)) {
      play(position, engine, strategy, in, out);
    }
    if (position.isOver()) {
      out.printf("%n%s%n%s%n", PositionText.describe(position), ending(position));
    }
    if (position.isOver() || !GameInfo.of(position).hasHiddenInformation()) {
      out.println("Moves: " + (opening + " " + String.join(" ", history)).strip());
    }
    out.flush();
    if (json.enabled) {
      double[] scores =
          IntStream.range(0, position.players()).mapToDouble(position::score).toArray();
      json.print(
          console,
          new NamedValues()
              .put("moves", history)
              .put("over", position.isOver())
              .put("score", scores));
    }
    return DONE;
  }

  static Strategy strategy(StrategyOptions search, Game start, Console console) throws IOException {
    if (!search.hasBudget()) {
      search.time = Duration.ofMillis(500);
    }
    try (PriorsReader priors = new PriorsReader(search.priors, start, console)) {
      float[][] rows = priors.next();
      priors.checkUsedUp();
      return rows == null ? search.strategy() : search.strategy().priors(rows);
    }
  }

  private void play(
      Game position, Engine engine, Strategy strategy, BufferedReader in, PrintWriter out)
      throws IOException {
    if (position.isOver()) {
      return;
    }
    Searcher searcher =
        search.searcher(engine, strategy, position, fitted -> out.println("Strategy: " + fitted));
    Dealer dealer = new Dealer(search.seed);
    while (!position.isOver()) {
      int player = position.player();
      int move;
      if (player == Game.CHANCE) {
        move = dealer.draw(position);
        if (!GameInfo.of(position).hasHiddenInformation()) {
          out.println("Chance: " + position.moveName(move));
        }
      } else {
        if (ponder && player == seat) {
          // Only a search whose move is needed reports what the rules throw.
          CompletableFuture<Void> unused = searcher.ponder(position);
        }
        OptionalInt chosen =
            player == seat ? ask(position, searcher, in, out) : think(position, searcher, out);
        if (chosen.isEmpty()) {
          return;
        }
        move = chosen.getAsInt();
      }
      out.flush();
      history.add(position.moveName(move));
      dealer.play(position, move);
      searcher.played(move);
    }
  }

  private static OptionalInt think(Game position, Searcher searcher, PrintWriter out) {
    int[] legal = States.legalMoves(position);
    if (legal.length == 1 && !GameInfo.of(position).hasHiddenInformation()) {
      out.println("Player " + position.player() + " plays " + position.moveName(legal[0]));
      return OptionalInt.of(legal[0]);
    }
    SearchResult result = searcher.search(position);
    // What the search expects would give its hand away.
    String move =
        GameInfo.of(position).hasHiddenInformation()
            ? position.moveName(result.move())
            : SearchCommand.summary(position, result);
    out.println("Player " + position.player() + " plays " + move);
    return OptionalInt.of(result.move());
  }

  /** Returns the person's move, or nothing if they have left. */
  private static OptionalInt ask(
      Game position, Searcher searcher, BufferedReader in, PrintWriter out) throws IOException {
    out.printf("%n%s%n", PositionText.describe(position));
    while (true) {
      out.print("Your move (or hint, moves, quit): ");
      out.flush();
      String line = in.readLine();
      if (line == null) {
        out.println();
        return OptionalInt.empty();
      }
      String typed = line.replace("\uFEFF", "").strip();
      try {
        return OptionalInt.of(Notation.parse(position, typed));
      } catch (IllegalArgumentException notAMove) {
        switch (typed.toLowerCase(Locale.ROOT)) {
          case "quit", "exit", "q" -> {
            return OptionalInt.empty();
          }
          case "hint" -> out.println(SearchCommand.summary(position, searcher.search(position)));
          case "", "moves", "?" -> out.println(String.join(" ", Notation.legalMoves(position)));
          default -> out.println(notAMove.getMessage());
        }
      }
    }
  }

  private String ending(Game position) {
    double best = 0;
    double worst = 1;
    StringBuilder scores = new StringBuilder();
    for (int player = 0; player < position.players(); player++) {
      best = Math.max(best, position.score(player));
      worst = Math.min(worst, position.score(player));
      scores.append(String.format(Locale.ROOT, " %.2f", position.score(player)));
    }
    String verdict =
        best == worst ? "A draw." : position.score(seat) == best ? "You win." : "You lose.";
    return verdict + " Scores:" + scores;
  }
}
