package dev.manyplay.cli.commands;

import dev.manyplay.Batch;
import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.options.BatchOptions;
import dev.manyplay.cli.options.EngineOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.JsonOption;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Tests a game's rules move by move, lists all that devices cannot run, compares each device"
            + " with the JVM, and warns of what will be slow. Exits with 1 if it finds a problem.",
    footer = "%nExample: manyplay check MyGame.java")
final class CheckCommand extends Subcommand {
  @Mixin GameOptions game;

  @Option(
      names = {"-n", "--rollouts"},
      paramLabel = "N",
      order = 0,
      description = "Playouts to test (default: ${DEFAULT-VALUE}).")
  long rollouts = 1_000;

  @Option(
      names = "--against",
      paramLabel = "OTHER",
      order = 1,
      description =
          "Also play in step with another game, such as the original of a port. It gets the same -P and -cp.")
  @Nullable String against;

  @Mixin BatchOptions playouts;
  @Mixin EngineOptions devices = new EngineOptions("all");
  @Mixin JsonOption json;

  @Override
  int run(Console console) throws IOException {
    if (rollouts < 1) {
      throw new IllegalArgumentException("--rollouts must be at least 1, not " + rollouts);
    }
    Game start = game.start();
    // A game may open with chance, and then has no player to move who could observe.
    if (playouts.observer == null && !playouts.omniscient) {
      playouts.observer = 0;
    }
    Batch batch = playouts.batch(start, console).rolloutsEach(rollouts);
    GameCheck check =
        against == null
            ? GameCheck.run(batch, devices::builder)
            : GameCheck.runAgainst(batch, game.startOf(against), devices::builder);
    boolean passed = check.problems().isEmpty();
    if (json.enabled) {
      NamedValues fields =
          new NamedValues()
              .put("passed", passed)
              .put("problems", check.problems())
              .put("warnings", check.warnings())
              .put("agreeing", check.devices());
      json.print(
          console, check.jvmOnly().isEmpty() ? fields : fields.put("jvmOnly", check.jvmOnly()));
    } else {
      console.out().println(check);
    }
    return passed ? DONE : CHECK_FAILED;
  }
}
