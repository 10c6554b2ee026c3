package dev.manyplay.search;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.games.ConnectFour;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Counts the Connect Four positions in which a search keeps the game-theoretic result.
 *
 * <p>Arguments: DEVICE FILE STRATEGY..., where each line of the file has moves and an exact score.
 */
public final class Accuracy {
  private Accuracy() {}

  public static void main(String[] args) throws IOException {
    List<String> lines = Files.readAllLines(Path.of(args[1]));
    try (Engine engine =
        Engine.open(args[0].equals("gpu") ? Devices.gpus() : Devices.of(args[0]))) {
      for (int i = 2; i < args.length; i++) {
        long kept = kept(engine, Strategy.parse(args[i]), lines);
        System.out.println(args[1] + ", " + args[i] + ": " + kept + " of " + lines.size());
      }
    }
  }

  static long kept(Engine engine, Strategy strategy, List<String> lines) {
    ConnectFourSolver solver = new ConnectFourSolver();
    long kept = 0;
    for (String line : lines) {
      String[] fields = line.split(" ", -1);
      int exact = Integer.signum(Integer.parseInt(fields[1]));
      Game position = Notation.play(new ConnectFour(), fields[0]);
      SearchResult result = engine.search(position, strategy);
      if (result.proven() && result.value() != (exact + 1) / 2.0) {
        throw new AssertionError(line + " was proven to be worth " + result.value());
      }
      kept += -solver.value(fields[0] + position.moveName(result.move())) == exact ? 1 : 0;
    }
    return kept;
  }
}
