package dev.manyplay.cli.options;

import dev.manyplay.Game;
import dev.manyplay.cli.loading.GameConstructor;
import dev.manyplay.cli.loading.GameLoader;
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
          "connect4, othello, hex, hex-swap, yinsh, clans, pig, hearts or bazaar; a .java file; or a class name.")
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

  /** Loads the game once, and returns a start for each further {@code NAME=VALUE}. */
  public List<Game> starts(List<String> alternatives) throws IOException {
    Class<? extends Game> type = GameLoader.load(name, setup.classPath);
    List<Game> starts = new ArrayList<>();
    for (String parameter : alternatives) {
      List<String> parameters = new ArrayList<>(setup.parameters);
      parameters.add(parameter);
      starts.add(GameConstructor.construct(type, parameters));
    }
    return starts;
  }

  /** Returns the arguments that give another command the same game. */
  public List<String> words() {
    List<String> words = new ArrayList<>(List.of(name));
    setup.parameters.forEach(parameter -> words.addAll(List.of("-P", parameter)));
    words.addAll(setup.classPath.isEmpty() ? List.of() : List.of("-cp", setup.classPath));
    return words;
  }
}
