package dev.manyplay.internal.gtp;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.search.Searcher;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers a controller's commands with a searcher's moves. */
public final class GtpServer {
  private static final int LONGEST_LINE = 1 << 16;

  /** A command has failed, and the session goes on. */
  private static final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message);
    }
  }

  private final GtpBoard board;
  private final Searcher searcher;
  private final Map<String, Function<List<String>, String>> commands = new LinkedHashMap<>();

  /** The positions before each {@code play} and {@code genmove}. A position is never changed. */
  private final Deque<Game> history = new ArrayDeque<>();

  private Game position;
  private boolean quit;

  public GtpServer(GtpBoard board, Searcher searcher) {
    this.board = board;
    this.searcher = searcher;
    position = board.start();
    String game = position.getClass().getSimpleName();
    String version = GtpServer.class.getPackage().getImplementationVersion();
    commands.put("protocol_version", words -> "2");
    commands.put("name", words -> "Manyplay");
    commands.put("version", words -> Objects.requireNonNullElse(version, ""));
    commands.put("known_command", words -> String.valueOf(commands.containsKey(word(words, 0))));
    commands.put("list_commands", words -> String.join("\n", commands.keySet()));
    commands.put("quit", words -> quit());
    commands.put("boardsize", this::boardSize);
    commands.put("clear_board", words -> clear());
    commands.put(
        "komi", words -> require(word(words, 0).matches("[-+]?\\d*\\.?\\d+"), "syntax error"));
    commands.put("play", words -> play(seat(words), word(words, 1)));
    commands.put("genmove", words -> generate(seat(words)));
    commands.put("undo", words -> undo());
    commands.put("showboard", words -> "\n" + picture());
    commands.put("final_score", words -> finalScore());
    commands.put("list_games", words -> game);
    commands.put(
        "set_game", words -> require(game.equalsIgnoreCase(word(words, 0)), "unsupported game"));
  }

  /** Answers until {@code quit} or the end of the input. */
  public void serve(Reader in, Writer out) throws IOException {
    while (!quit) {
      String line = readLine(in);
      if (line == null) {
        return;
      }
      String text = line.replaceFirst("(?s)#.*", "").replaceAll("[\\p{Cntrl}\\uFEFF&&[^\\t]]", "");
      if (!text.isBlank()) {
        out.write(answer(List.of(text.strip().toLowerCase(Locale.ROOT).split("\\s+"))) + "\n\n");
        out.flush();
      }
    }
  }

  private static @Nullable String readLine(Reader in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        return line.isEmpty() ? null : line.toString();
      }
      if (line.append((char) next).length() > LONGEST_LINE) {
        throw new IllegalArgumentException("a GTP command is over " + LONGEST_LINE + " characters");
      }
    }
    return line.toString();
  }

  private String answer(List<String> words) {
    String id = words.get(0).matches("\\d+") ? words.get(0) : "";
    int name = id.isEmpty() ? 0 : 1;
    try {
      Function<List<String>, String> command = commands.get(word(words, name));
      if (command == null) {
        throw new Refusal("unknown command");
      }
      return "=" + id + " " + command.apply(words.subList(name + 1, words.size()));
    } catch (Refusal refusal) {
      return "?" + id + " " + refusal.getMessage();
    }
  }

  private static String require(boolean condition, String complaint) {
    if (!condition) {
      throw new Refusal(complaint);
    }
    return "";
  }

  private static String word(List<String> words, int index) {
    require(index < words.size(), "syntax error");
    return words.get(index);
  }

  private static int seat(List<String> words) {
    require(word(words, 0).matches("b|black|w|white"), "syntax error");
    return words.get(0).startsWith("b") ? 0 : 1;
  }

  private String quit() {
    quit = true;
    return "";
  }

  /** Hex's controllers give columns and rows. */
  private String boardSize(List<String> words) {
    String columns = word(words, 0);
    String rows = words.get(words.size() - 1);
    require((columns + rows).matches("\\d+"), "syntax error");
    require(
        (columns + " " + rows).equals(board.columns() + " " + board.rows()), "unacceptable size");
    return clear();
  }

  private String clear() {
    history.clear();
    position = board.start();
    return "";
  }

  private String undo() {
    require(!history.isEmpty(), "cannot undo");
    position = history.pop();
    return "";
  }

  /** Returns the position in which a seat moves. A controller may leave a forced pass unsaid. */
  private Game turnOf(int seat) {
    if (position.player() == seat) {
      return position;
    }
    require(
        GtpBoard.mustPass(position),
        "illegal move: " + GtpBoard.COLORS.get(1 - seat) + " is to move");
    Game turn = Notation.play(position, GtpBoard.PASS);
    require(!turn.isOver() && turn.player() == seat, "illegal move");
    return turn;
  }

  private String play(int seat, String name) {
    if (position.isOver()) {
      require(name.equals(GtpBoard.PASS), "illegal move: the game is over");
      history.push(position);
      return "";
    }
    Game turn = turnOf(seat);
    int index =
        Notation.legalMoves(turn).stream()
            .map(each -> each.toLowerCase(Locale.ROOT))
            .toList()
            .indexOf(name);
    require(index >= 0, "illegal move");
    commit(turn, States.legalMoves(turn)[index]);
    return "";
  }

  private String generate(int seat) {
    if (position.isOver()) {
      history.push(position);
      return GtpBoard.PASS;
    }
    Game turn = turnOf(seat);
    int[] legal = States.legalMoves(turn);
    int move = legal.length == 1 ? legal[0] : searcher.search(turn).move();
    commit(turn, move);
    return turn.moveName(move);
  }

  private void commit(Game turn, int move) {
    history.push(position);
    position = States.copy(turn);
    position.play(move);
    searcher.played(move);
  }

  /** An empty line would end the answer. */
  private String picture() {
    return String.join("\n", position.toString().lines().filter(line -> !line.isBlank()).toList());
  }

  /** The rules tell who has won, and not by how much. */
  private String finalScore() {
    require(position.isOver(), "cannot score");
    float lead = position.score(0) - position.score(1);
    return lead > 0 ? "B+" : lead < 0 ? "W+" : "0";
  }
}
