package dev.manyplay.cli.commands;

import dev.manyplay.arena.Elo;
import dev.manyplay.arena.Sprt;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.cli.options.SprtOptions;
import java.io.IOException;
import java.util.Arrays;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = "Turns a match's counts into Elo and the state of a sequential test.",
    footer = "%nExample: manyplay elo --counts 40,20,60 --model logistic --elo0 0 --elo1 5")
final class EloCommand extends Subcommand {
  @Option(
      names = "--counts",
      paramLabel = "COUNTS",
      required = true,
      order = 0,
      description = "Worst first: losses,draws,wins, or the pairs that scored 0,0.5,1,1.5,2.")
  String counts = "";

  @Mixin SprtOptions test;
  @Mixin JsonOption json;

  @Override
  int run(Console console) throws IOException {
    long[] values =
        Arrays.stream(counts.strip().split("\\s*[,;]\\s*|\\s+", -1))
            .mapToLong(EloCommand::count)
            .toArray();
    Elo elo = Elo.of(values);
    Sprt sprt = test.sprt();
    double llr = sprt.llr(values);
    if (json.enabled) {
      NamedValues result = RatingOutput.addTo(new NamedValues(), elo);
      json.print(console, RatingOutput.addTo(result, sprt, llr).put("verdict", sprt.verdict(llr)));
    } else {
      console.out().println(RatingOutput.describe(elo));
      console.out().println(RatingOutput.describe(sprt, llr));
      console.out().println("Verdict: " + RatingOutput.name(sprt.verdict(llr)));
    }
    return DONE;
  }

  private static long count(String text) {
    try {
      return Long.parseLong(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("--counts: \"" + text + "\" is not a whole number", e);
    }
  }
}
