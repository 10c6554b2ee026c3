package dev.manyplay.cli.commands;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.arena.GtpEngine;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.options.EngineOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.StrategyOptions;
import dev.manyplay.search.Strategy;
import java.io.IOException;
import java.io.InputStreamReader;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = {
      "Answers the Go Text Protocol on standard input, so that a GUI can use the search.",
      "The game's moves must have names such as c4. A move takes 500 ms unless told otherwise."
    },
    footer = "%nExample: manyplay gtp othello --strategy uct:time=200ms")
final class GtpCommand extends Subcommand {
  @Mixin GameOptions game;
  @Mixin StrategyOptions search;
  @Mixin EngineOptions devices;

  @Override
  int run(Console console) throws IOException {
    Game start = game.start();
    Strategy strategy = PlayCommand.strategy(search, start, console);
    try (Engine engine = devices.open(console)) {
      GtpEngine.serve(
          start,
          search.searcher(engine, strategy, start, fitted -> {}),
          new InputStreamReader(console.in(), UTF_8),
          console.out());
    }
    return DONE;
  }
}
