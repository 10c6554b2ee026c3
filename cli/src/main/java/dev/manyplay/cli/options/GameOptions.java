package dev.manyplay.cli.options;

import dev.manyplay.Game;
import java.io.IOException;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The GAME argument and the options that go with it. */
public final class GameOptions {
  @Parameters(
      index = "0",
      paramLabel = "GAME",
      description =
          "connect4, othello, hex, yinsh, clans, pig or hearts; a .java file; or a class name.")
  public String name;

  @Mixin GameClassOptions setup;

  /** Loads the game and returns its starting position. Each call loads a user's class anew. */
  public Game start() throws IOException {
    return setup.start(name);
  }
}
