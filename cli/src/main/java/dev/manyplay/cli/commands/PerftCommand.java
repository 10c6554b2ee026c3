package dev.manyplay.cli.commands;

import dev.manyplay.Game;
import dev.manyplay.GameInfo;
import dev.manyplay.States;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.cli.io.RowWriter;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.OutputOptions;
import dev.manyplay.cli.options.PositionOptions;
import dev.manyplay.cli.positions.Position;
import dev.manyplay.cli.positions.PositionReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Counts the move sequences of exactly the given length, on JVM threads, to test a game's"
          + " rules against published counts. A finished game is not extended; passes and chance"
          + " moves count."
    },
    footer = "%nExample: manyplay perft othello --depth 8")
final class PerftCommand extends Subcommand {
  private static final int DEEPEST = 1000;
  private static final int PIECES = 256;

  @Mixin GameOptions game;

  @Option(
      names = "--depth",
      paramLabel = "D",
      required = true,
      order = 0,
      description = "The length of the sequences.")
  int depth;

  @Option(names = "--divide", order = 1, description = "Give a count for each first move.")
  boolean divide;

  @Mixin PositionOptions positions;
  @Mixin OutputOptions output;

  @Override
  int run(Console console) throws IOException {
    int least = divide ? 1 : 0;
    if (depth < least || depth > DEEPEST) {
      throw new IllegalArgumentException(
          "--depth must be from %d to %d, not %d".formatted(least, DEEPEST, depth));
    }
    Game start = game.start();
    if (GameInfo.of(start).hasImplicitChance()) {
      throw new IllegalArgumentException(
          "perft cannot count %s: its play(int, Playout) shuffles or rolls inside a move"
              .formatted(start.getClass().getSimpleName()));
    }
    try (PositionReader source = positions.open(start, console);
        RowWriter out = output.open(console, "positions")) {
      long total = 0;
      for (Position position = source.next(); position != null; position = source.next()) {
        total += write(position, out, console);
      }
      out.text("%s nodes at depth %d".formatted(TextTable.format(total), depth));
      out.finish(new NamedValues().put("depth", depth).put("nodes", total));
    }
    return DONE;
  }

  private long write(Position position, RowWriter out, Console console) throws IOException {
    Game state = position.game();
    if (!divide) {
      long nodes = countInParallel(state, depth, console);
      if (positions.fromFile() || !out.isTable()) {
        out.row(new NamedValues().put("moves", position.moves()).put("nodes", nodes));
      }
      return nodes;
    }
    long total = 0;
    for (int move : States.legalMoves(state)) {
      long nodes = countInParallel(after(state, move), depth - 1, console);
      String moves = (position.moves() + " " + state.moveName(move)).strip();
      out.row(new NamedValues().put("moves", moves).put("nodes", nodes));
      total += nodes;
    }
    return total;
  }

  private static long countInParallel(Game root, int depth, Console console) {
    List<Game> pieces = List.of(root);
    int left = depth;
    for (; left > 3 && pieces.size() < PIECES; left--) {
      List<Game> next = new ArrayList<>();
      for (Game piece : pieces) {
        for (int move : States.legalMoves(piece)) {
          next.add(after(piece, move));
        }
      }
      pieces = next;
    }
    int rest = left;
    AtomicLong done = new AtomicLong();
    try (Progress ignored = new Progress(console, "perft", pieces.size(), done::get)) {
      return pieces.parallelStream()
          .mapToLong(
              piece -> {
                long nodes = count(piece, rest);
                done.incrementAndGet();
                return nodes;
              })
          .sum();
    }
  }

  private static long count(Game position, int depth) {
    if (depth == 0) {
      return 1;
    }
    int[] moves = States.legalMoves(position);
    if (depth == 1) {
      return moves.length;
    }
    long nodes = 0;
    for (int move : moves) {
      nodes += count(after(position, move), depth - 1);
    }
    return nodes;
  }

  private static Game after(Game position, int move) {
    Game next = States.copy(position);
    next.play(move);
    return next;
  }
}
