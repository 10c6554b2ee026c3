package dev.manyplay.cli.commands;

import static java.util.stream.Collectors.joining;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.RowWriter;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.OutputOptions;
import dev.manyplay.cli.options.PositionOptions;
import dev.manyplay.cli.positions.Position;
import dev.manyplay.cli.positions.PositionReader;
import java.io.IOException;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = "Prints each position, who is to move, the legal moves and the scores.",
    footer = "%nExample: manyplay show othello --moves f5d6c3")
final class ShowCommand extends Subcommand {
  @Mixin GameOptions game;
  @Mixin PositionOptions positions;
  @Mixin OutputOptions output;

  @Override
  int run(Console console) throws IOException {
    Game start = game.start();
    try (PositionReader source = positions.open(start, console);
        RowWriter out = output.open(console, "positions")) {
      long index = 0;
      for (Position position = source.next(); position != null; position = source.next()) {
        if (out.isTable()) {
          writeText(index++, position, out);
        } else {
          out.row(fields(index++, position, out.isJson()));
        }
      }
      out.finish(new NamedValues());
    }
    return DONE;
  }

  private void writeText(long index, Position position, RowWriter out) throws IOException {
    Game state = position.game();
    if (positions.fromFile()) {
      String gap = index == 0 ? "" : System.lineSeparator();
      out.text(gap + "Position " + index + ": " + TextTable.format(position.moves()));
    }
    out.text(PositionText.describe(state));
    if (state.isOver()) {
      out.text("Scores: " + Stream.of(scores(state)).map(TextTable::format).collect(joining(", ")));
    } else {
      out.text("Legal moves: " + String.join(" ", Notation.legalMoves(state)));
    }
  }

  private static NamedValues fields(long index, Position position, boolean withBoard) {
    Game state = position.game();
    NamedValues row =
        new NamedValues()
            .put("index", index)
            .put("moves", position.moves())
            .put("player", state.player())
            .put("over", state.isOver())
            .put("legal", Notation.legalMoves(state))
            .put("score", scores(state));
    return withBoard ? row.put("board", PositionText.picture(state)) : row;
  }

  /** Returns the scores, which are null in mid-turn, where the game may not be asked. */
  private static Float[] scores(Game state) {
    Float[] scores = new Float[state.players()];
    for (int player = 0; player < scores.length && (state.isOver() || state.canScore()); player++) {
      scores[player] = state.score(player);
    }
    return scores;
  }
}
