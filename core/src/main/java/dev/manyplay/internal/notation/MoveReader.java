package dev.manyplay.internal.notation;

import dev.manyplay.Game;
import dev.manyplay.internal.game.Simulator;
import java.util.Arrays;

/** Matches a text against the names of the legal moves, one position after another. */
public final class MoveReader {
  private static final int NONE = -1;
  private static final int MOST_NAMES_LISTED = 128;
  private static final int LONGEST_QUOTE = 40;
  private static final String SEED = "seed=";

  private final Simulator simulator;
  private final Game game;
  private final String text;
  private int offset;
  private int movesRead;

  /** Once a name has two digits in a row, "12" must not pass for the moves 1 and 2. */
  private boolean longNumbers;

  private String[] names = {};

  /** Reads {@code text} in {@code game} itself, which {@link #playAll} changes. */
  public MoveReader(Game game, String text) {
    this.simulator = Simulator.onHost(game);
    this.game = game;
    this.text = text;
  }

  public void playAll() {
    simulator.random.family(readSeed(), 0);
    simulator.random.start(0);
    int passesLeftOut = 0;
    while (skipSeparators()) {
      nameLegalMoves();
      int index = longestMatch();
      if (index != NONE) {
        offset += names[index].length();
        movesRead++;
        passesLeftOut = 0;
      } else if (mustPass() && passesLeftOut++ < simulator.maxPlies) {
        index = 0;
      } else {
        throw illegal("move " + (movesRead + 1) + ", " + quote(nextWord()) + ",");
      }
      simulator.play(simulator.list.move(index));
    }
  }

  public int single() {
    skipSeparators();
    nameLegalMoves();
    int index = longestMatch();
    if (index != NONE) {
      offset += names[index].length();
    }
    if (index == NONE || skipSeparators()) {
      throw illegal(quote(text.strip()));
    }
    return simulator.list.move(index);
  }

  private long readSeed() {
    skipSeparators();
    if (!text.regionMatches(true, offset, SEED, 0, SEED.length())) {
      return 0;
    }
    String word = nextWord();
    offset += word.length();
    try {
      return Long.parseLong(word.substring(SEED.length()));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(quote(word) + " needs a whole number of 64 bits", e);
    }
  }

  private boolean mustPass() {
    return names.length == 1 && names[0].equalsIgnoreCase("pass");
  }

  /** Returns whether any text is left. */
  private boolean skipSeparators() {
    while (offset < text.length() && isSeparator(text.charAt(offset))) {
      offset++;
    }
    return offset < text.length();
  }

  private void nameLegalMoves() {
    names = new String[game.isOver() ? 0 : simulator.listMoves()];
    for (int i = 0; i < names.length; i++) {
      String name = game.moveName(simulator.list.move(i));
      for (int at = 1; at < name.length() && !longNumbers; at++) {
        longNumbers = betweenDigits(name, at);
      }
      names[i] = name;
    }
  }

  /** Returns the index of the longest name here; of equal lengths, one in the same case wins. */
  private int longestMatch() {
    int best = NONE;
    int rival = NONE;
    int bestRank = 0;
    for (int i = 0; i < names.length; i++) {
      String name = names[i];
      if (name.isEmpty()
          || !text.regionMatches(true, offset, name, 0, name.length())
          || (longNumbers && betweenDigits(text, offset + name.length()))) {
        continue;
      }
      int rank = 2 * name.length() + (text.startsWith(name, offset) ? 1 : 0);
      if (rank > bestRank) {
        best = i;
        rival = NONE;
        bestRank = rank;
      } else if (rank == bestRank && simulator.list.move(i) != simulator.list.move(best)) {
        rival = i;
      }
    }
    if (rival != NONE) {
      throw new IllegalArgumentException(
          "move %d is ambiguous: two legal moves are named %s and %s"
              .formatted(movesRead + 1, quote(names[best]), quote(names[rival])));
    }
    return best;
  }

  /** Guesses where the move that matched no name ends, for the message. */
  private String nextWord() {
    int end = offset;
    while (end < text.length() && !isSeparator(text.charAt(end))) {
      end++;
    }
    int longest = Arrays.stream(names).mapToInt(String::length).max().orElse(0);
    boolean runTogether =
        (offset > 0 && !isSeparator(text.charAt(offset - 1)))
            || (longest == 1 && !longNumbers && text.substring(offset, end).matches("\\d+"));
    if (longest > 0 && runTogether && end > offset + longest) {
      end = offset + longest;
      while (longNumbers && betweenDigits(text, end)) {
        end++;
      }
    }
    return text.substring(offset, end);
  }

  private IllegalArgumentException illegal(String what) {
    if (names.length == 0) {
      return new IllegalArgumentException(what + " is not legal: the game is over");
    }
    String legal =
        String.join(", ", Arrays.copyOf(names, Math.min(names.length, MOST_NAMES_LISTED)));
    if (names.length > MOST_NAMES_LISTED) {
      legal += ", and " + (names.length - MOST_NAMES_LISTED) + " more";
    }
    return new IllegalArgumentException(what + " is not legal; the legal moves are " + legal);
  }

  private static String quote(String word) {
    return '"'
        + (word.length() > LONGEST_QUOTE ? word.substring(0, LONGEST_QUOTE) + "..." : word)
        + '"';
  }

  private static boolean betweenDigits(String text, int at) {
    return at < text.length()
        && Character.isDigit(text.charAt(at - 1))
        && Character.isDigit(text.charAt(at));
  }

  private static boolean isSeparator(char c) {
    return c == ',' || c == ';' || Character.isWhitespace(c) || Character.isSpaceChar(c);
  }
}
