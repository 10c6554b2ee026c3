package dev.manyplay.cli.positions;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import dev.manyplay.cli.positions.SgfTrees.MainLine;
import dev.manyplay.cli.positions.SgfTrees.Property;
import dev.manyplay.games.Hex;
import dev.manyplay.games.HexWithSwap;
import dev.manyplay.games.Othello;
import java.io.IOException;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The games of Hex in an SGF file, or those of Othello in a GGF file. */
final class SgfGames implements MoveLines {
  private static final Pattern START =
      Pattern.compile("\\h*(\\d+\\h+)?\\(\\h*(;\\h*([A-Za-z]+\\h*\\[.*)?)?");
  private static final Set<String> OTHELLO = Set.of("othello", "reversi");
  private static final Set<String> ENDINGS = Set.of("resign", "forfeit");

  private final TextInput input;
  private final SgfTrees trees;
  private final Game start;
  private final Console console;

  private StringJoiner moves = new StringJoiner(" ");
  private boolean othello;
  private boolean blackMoves;

  /** Whether the players have exchanged colours, which is a swap of pieces seen in a mirror. */
  private boolean mirrored;

  SgfGames(TextInput input, Game start, Console console) {
    this.input = input;
    this.start = start;
    this.console = console;
    trees = new SgfTrees(input);
  }

  static boolean isStart(String line) {
    return START.matcher(line).matches();
  }

  @Override
  public @Nullable Line next() throws IOException {
    MainLine game = trees.next();
    if (game == null) {
      return null;
    }
    moves = new StringJoiner(" ");
    othello =
        start instanceof Othello
            || game.properties().stream()
                .anyMatch(one -> one.name().equals("GM") && OTHELLO.contains(lower(one)));
    blackMoves = true;
    mirrored = false;
    for (Property property : game.properties()) {
      try {
        take(property);
      } catch (IllegalArgumentException e) {
        throw input.error(
            property.line(),
            "%s[%s]: %s".formatted(property.name(), property.value(), e.getMessage()));
      }
    }
    return new Line(game.line(), moves.toString());
  }

  private static String lower(Property property) {
    return property.value().toLowerCase(Locale.ROOT);
  }

  private void take(Property property) {
    String value = lower(property);
    switch (property.name()) {
      case "GM" -> checkGame(value);
      case "TY" -> require(!othello || value.matches("s?8[^a]*"), "only usual Othello is read");
      case "SZ" -> checkSize(value);
      case "BO" -> begin(property.value());
      case "AB", "AW", "AE" -> require(false, "stones that are set up are not read; play them");
      case "PL" -> require(value.startsWith("b") == blackMoves, "it is the other's turn");
      case "B", "W" -> {
        if (othello) {
          playOthello(property.name().equals("B"), value.split("/", 2)[0].strip());
        } else if (!ENDINGS.contains(value)) {
          playHex(property.name().equals("B"), value, property.line());
        }
      }
      default -> {}
    }
  }

  private void checkGame(String game) {
    boolean hex = game.equals("11") || game.equals("hex");
    require(hex || OTHELLO.contains(game), "SGF is read for Hex, and GGF for Othello");
    require(
        hex ? !othello : !(start instanceof Hex || start instanceof HexWithSwap),
        "this is a game of " + (hex ? "Hex" : "Othello"));
  }

  private void checkSize(String value) {
    require(value.matches("(\\d+)(:\\1)?"), "the board must be square");
    String size = value.split(":", 2)[0];
    long ours = othello ? 8 : Math.round(Math.sqrt(States.legalMoves(start).length));
    require(
        size.equals(Long.toString(ours)),
        "the game's board has size " + ours + (othello ? "" : "; give -P size=" + size));
  }

  private void begin(String board) {
    require(board.matches("(?s)8\\s.*"), "the board must have size 8");
    require(moves.length() == 0, "the board must come before the moves");
    String opening = OthelloBoards.opening(start, board.substring(1));
    if (!opening.isEmpty()) {
      moves.add(opening);
    }
    blackMoves = !opening.toUpperCase(Locale.ROOT).endsWith("O");
  }

  private void playOthello(boolean black, String move) {
    if (black != blackMoves) {
      moves.add("pass");
    }
    moves.add(move.equals("pa") || move.isEmpty() ? "pass" : move);
    blackMoves = !black;
  }

  private void playHex(boolean black, String move, long line) {
    require(black == blackMoves, "it is the other's turn");
    if (move.matches("swap(-pieces|-sides)?")) {
      require(!(start instanceof Hex), "hex has no swap rule; use the game hex-swap");
      moves.add("swap");
      mirrored = move.equals("swap-sides");
      blackMoves = !mirrored;
      if (mirrored) {
        console.note(
            "%s, line %d: swap-sides is read as a swap of pieces, so the board is mirrored"
                .formatted(input.name(), line));
      }
      return;
    }
    require(move.matches("[a-z]([a-z]|[1-9]\\d?)"), "this is no cell");
    int column = move.charAt(0) - 'a';
    int row =
        move.charAt(1) >= 'a' ? move.charAt(1) - 'a' : Integer.parseInt(move.substring(1)) - 1;
    moves.add(mirrored ? cell(row, column) : cell(column, row));
    blackMoves = !black;
  }

  private static String cell(int across, int down) {
    return Character.toString('a' + across) + (down + 1);
  }

  private static void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(problem);
    }
  }
}
