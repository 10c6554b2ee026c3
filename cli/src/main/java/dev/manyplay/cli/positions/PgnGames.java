package dev.manyplay.cli.positions;

import dev.manyplay.Game;
import dev.manyplay.cli.io.TextInput;
import dev.manyplay.cli.io.TextInput.Line;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The main line of each game in Portable Game Notation, as Othello programs write it. */
final class PgnGames implements MoveLines {
  private static final Pattern TAG =
      Pattern.compile("\\h*\\[\\h*(\\w+)\\h+[\"\u201C](.*?)[\"\u201D]\\h*]\\h*");
  private static final Pattern TOKEN =
      Pattern.compile("[{}();]|\\d+\\.+|\\$\\d+|[^\\s\\h{}();!?$]+");
  private static final Pattern NO_MOVE = Pattern.compile("\\d+\\.+|\\.+|\\$\\d+");
  private static final Pattern RESULT = Pattern.compile("\\*|[\\d/]+[-:\u2013][\\d/]+");
  private static final Set<String> PASSES = Set.of("--", "@@@@", "pa", "ps");

  private final TextInput input;
  private final Game start;
  private StringJoiner moves = new StringJoiner(" ");
  private boolean inComment;
  private int variations;
  private boolean ended;

  PgnGames(TextInput input, Game start) {
    this.input = input;
    this.start = start;
  }

  static boolean isTag(String line) {
    return TAG.matcher(line).matches();
  }

  @Override
  public @Nullable Line next() throws IOException {
    List<Line> first = input.peek(1);
    if (first.isEmpty()) {
      return null;
    }
    moves = new StringJoiner(" ");
    ended = false;
    readTags();
    while (!ended && (inComment || (!input.peek(1).isEmpty() && !atTag()))) {
      Line line = inComment ? input.nextRaw() : input.next();
      if (line == null) {
        break;
      }
      readMoves(line);
    }
    if (inComment || variations > 0) {
      throw input.error(first.get(0).number(), "a comment or variation of this game never ends");
    }
    return new Line(first.get(0).number(), moves.toString());
  }

  private boolean atTag() throws IOException {
    return input.peek(1).stream().anyMatch(line -> isTag(line.text()));
  }

  private void readTags() throws IOException {
    Set<String> seen = new HashSet<>();
    while (atTag()) {
      Line line = input.peek(1).get(0);
      for (Matcher tag = TAG.matcher(line.text()); tag.find(); ) {
        // A tag that comes again begins the next game, after one without moves.
        if (!seen.add(tag.group(1)) && tag.start() == 0) {
          return;
        }
        if (tag.group(1).equalsIgnoreCase("FEN")) {
          begin(tag.group(2), line);
        }
      }
      input.next();
    }
  }

  private void begin(String board, Line line) {
    try {
      String opening = OthelloBoards.opening(start, board);
      if (!opening.isEmpty()) {
        moves.add(opening);
      }
    } catch (IllegalArgumentException e) {
      throw input.error(line.number(), "FEN: " + e.getMessage());
    }
  }

  private void readMoves(Line line) {
    if (line.text().startsWith("%") && !inComment) {
      return;
    }
    for (Matcher token = TOKEN.matcher(line.text()); token.find(); ) {
      String word = token.group().toLowerCase(Locale.ROOT);
      if (inComment || word.equals("{")) {
        inComment = !word.equals("}");
      } else if (word.equals(";") || word.startsWith("#")) {
        return;
      } else if (word.equals("(")) {
        variations++;
      } else if (variations > 0) {
        variations -= word.equals(")") ? 1 : 0;
      } else if (ended) {
        throw input.error(line.number(), "\"" + word + "\" follows the game's result");
      } else if (RESULT.matcher(word).matches()) {
        ended = true;
      } else if (!NO_MOVE.matcher(word).matches()) {
        moves.add(PASSES.contains(word) ? "pass" : word);
      }
    }
  }
}
