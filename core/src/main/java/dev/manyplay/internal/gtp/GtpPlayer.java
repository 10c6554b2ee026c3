package dev.manyplay.internal.gtp;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.States;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Another program's engine as a player of one game after another. It is started when first needed,
 * and again after a forfeit. One thread at a time.
 */
public final class GtpPlayer implements AutoCloseable {
  private static final int NO_GAME = -1;

  private final GtpConfig config;
  private final GtpBoard board;
  private @Nullable GtpProcess process;
  private int game = NO_GAME;

  /** The position that the engine has, after so many moves. */
  private Game position;

  private int plies;

  public GtpPlayer(GtpConfig config, GtpBoard board) {
    this.config = config;
    this.board = board;
    position = board.start();
  }

  /**
   * Returns the engine's move after these moves of a game, or nothing if it resigns.
   *
   * @throws Forfeit if it hangs, dies, refuses a legal move or makes an illegal one
   * @throws UnusableEngine if it cannot be started, or does not play on this board
   */
  public OptionalInt choose(int game, int[] moves) {
    GtpProcess engine = process == null ? new GtpProcess(config) : process;
    process = engine;
    try {
      if (game != this.game) {
        begin(engine);
        this.game = game;
      }
      while (plies < moves.length) {
        tell(engine, moves[plies]);
      }
      return generate(engine);
    } catch (Forfeit forfeit) {
      close();
      throw new Forfeit(config + " " + forfeit.getMessage());
    }
  }

  private void begin(GtpProcess engine) {
    GtpProcess.Answer sized = engine.ask("boardsize " + board.size());
    engine.noteDescendants();
    if (!sized.success()) {
      throw new UnusableEngine(
          config, "refuses \"boardsize %s\": %s".formatted(board.size(), sized.text()));
    }
    demand(engine, "clear_board");
    position = States.copy(board.start());
    plies = 0;
  }

  private void tell(GtpProcess engine, int move) {
    String command = "play " + color() + " " + position.moveName(move);
    if (GtpBoard.mustPass(position)) {
      // Othello's engines may pass by themselves, and then refuse to be told.
      engine.ask(command);
    } else {
      demand(engine, command);
    }
    advance(move);
  }

  private OptionalInt generate(GtpProcess engine) {
    String name = demand(engine, "genmove " + color());
    if (name.equalsIgnoreCase("resign")) {
      return OptionalInt.empty();
    }
    int move;
    try {
      move = Notation.parse(position, name);
    } catch (IllegalArgumentException illegal) {
      throw new Forfeit("played the illegal move \"" + name + "\" as move " + (plies + 1));
    }
    advance(move);
    return OptionalInt.of(move);
  }

  private void advance(int move) {
    position.play(move);
    plies++;
  }

  private String color() {
    return GtpBoard.COLORS.get(position.player());
  }

  private static String demand(GtpProcess engine, String command) {
    GtpProcess.Answer answer = engine.ask(command);
    if (!answer.success()) {
      throw new Forfeit("refused \"" + command + "\": " + answer.text());
    }
    return answer.text();
  }

  @Override
  public void close() {
    if (process != null) {
      process.close();
    }
    process = null;
    game = NO_GAME;
  }
}
