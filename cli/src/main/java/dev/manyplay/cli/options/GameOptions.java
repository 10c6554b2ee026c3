package dev.manyplay.cli.options;

import dev.manyplay.Game;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The GAME argument and the options that go with it. */
public final class GameOptions {
  @Parameters(
      index = "0",
      paramLabel = "GAME",
      description =
          "connect4, othello, hex, hex-swap, yinsh, clans, pig or hearts; a .java file; or a class name.")
  public String name;

  @Mixin GameClassOptions setup;

  /** Loads the game and returns its starting position. Each call loads a user's class anew. */
  public Game start() throws IOException {
    return setup.start(name);
  }

  /** Loads another game with the same options. */
  public Game startOf(String other) throws IOException {
    return setup.start(other);
  }

  /** Returns the arguments that give another command the same game. */
  public List<String> words() {
    List<String> words = new ArrayList<>(List.of(name));
    setup.parameters.forEach(parameter -> words.addAll(List.of("-P", parameter)));
    words.addAll(setup.classPath.isEmpty() ? List.of() : List.of("-cp", setup.classPath));
    return words;
  }
}
