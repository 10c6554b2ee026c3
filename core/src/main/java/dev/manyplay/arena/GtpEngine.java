package dev.manyplay.arena;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.Wrapper;
import dev.manyplay.internal.gtp.GtpBoard;
import dev.manyplay.internal.gtp.GtpConfig;
import dev.manyplay.internal.gtp.GtpServer;
import dev.manyplay.search.Searcher;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.time.Duration;
import java.util.List;

/**
 * A program that speaks the Go Text Protocol, as a player of a {@link Match}. Immutable. {@link
 * #serve} makes this program such an engine.
 *
 * <p>The game must be for two, with no chance and nothing hidden, and its moves must have names
 * such as {@code c4} and {@code pass}. Seat 0 is black.
 */
public final class GtpEngine extends Wrapper<GtpConfig> {
  private final GtpConfig config;

  private GtpEngine(GtpConfig config) {
    super(config);
    this.config = config;
  }

  /** Returns the engine that a program and its arguments start, with no shell. */
  public static GtpEngine of(List<String> command) {
    if (command.isEmpty() || command.get(0).isBlank()) {
      throw new IllegalArgumentException("a GTP engine needs a command, as in gtp:gtp-rhino -l 3");
    }
    return new GtpEngine(new GtpConfig(List.copyOf(command), Duration.ofMinutes(1)));
  }

  /** Sets how long an answer may take before the engine forfeits. The default is a minute. */
  public GtpEngine timeLimit(Duration limit) {
    if (limit.toMillis() < 1 || limit.compareTo(Duration.ofDays(1)) > 0) {
      throw new IllegalArgumentException("the time limit must be from 1 ms to a day, not " + limit);
    }
    return new GtpEngine(new GtpConfig(config.command(), limit));
  }

  /**
   * Answers GTP commands on the calling thread, until {@code quit} or the end of the input.
   *
   * @param start the position after {@code clear_board}
   * @throws IllegalArgumentException if the protocol cannot carry the game
   */
  public static void serve(Game start, Searcher searcher, Reader in, Writer out)
      throws IOException {
    new GtpServer(GtpBoard.of(start), searcher).serve(in, out);
  }

  @Override
  public String toString() {
    return config.toString();
  }
}
