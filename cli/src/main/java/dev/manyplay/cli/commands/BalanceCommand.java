package dev.manyplay.cli.commands;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.arena.Balance;
import dev.manyplay.arena.BalanceResult;
import dev.manyplay.cli.balance.BalancePage;
import dev.manyplay.cli.balance.Variant;
import dev.manyplay.cli.io.AtomicFile;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.Progress;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.ClusterOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.cli.options.PlayoutOptions;
import dev.manyplay.cli.positions.PositionReader;
import dev.manyplay.search.Strategy;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description =
        "Has one player take every seat, and reports the seats' scores, the games' lengths, the"
            + " use of each move and the game's own counters.",
    footer = "%nExample: manyplay balance hex --games 2000 --sweep size=5,7,9 --html hex.html")
final class BalanceCommand extends Subcommand {
  private static final int MOVES_LISTED = 30;

  @Mixin GameOptions game;

  @Option(
      names = "--player",
      paramLabel = "SPEC",
      order = 0,
      description = "The player, written as for match (default: uct:sims=100).")
  String spec = "uct:sims=100";

  @Option(
      names = {"-n", "--games"},
      paramLabel = "N",
      order = 1,
      description = "The games to play, for each value of a sweep (default: 1000).")
  int games = 1000;

  @Option(
      names = "--sweep",
      paramLabel = "NAME=A,B,C",
      order = 2,
      description = "Compare these values of an argument of the game's constructor.")
  @Nullable String sweep;

  @Option(
      names = {"-m", "--moves"},
      paramLabel = "MOVES",
      order = 110,
      description = "Begin every game after these moves.")
  String opening = "";

  @Option(
      names = "--random-moves",
      paramLabel = "N",
      order = 113,
      description =
          "Random moves that begin each game (default: 0; with a network, enough to vary).")
  @Nullable Integer randomMoves;

  @Mixin PlayoutOptions playouts;
  @Mixin ClusterOptions devices;
  @Mixin JsonOption json;

  @Option(
      names = "--html",
      paramLabel = "FILE",
      order = 310,
      description = "Also write a page with charts.")
  @Nullable Path html;

  @Override
  int run(Console console) throws IOException {
    Strategy player = Strategy.parse(spec);
    List<String> labels = sweep == null ? List.of("") : parameters(sweep);
    // A bad value is refused before any game is played.
    List<Balance> studies = new ArrayList<>();
    for (Game start : sweep == null ? List.of(game.start()) : game.starts(labels)) {
      studies.add(study(PositionReader.after(start, opening), player));
    }
    try (AtomicFile page = html == null ? null : AtomicFile.create(html)) {
      List<Variant> variants = new ArrayList<>();
      Report report = ReportOutput.NONE;
      try (Engine engine = devices.open(console)) {
        for (Balance study : studies) {
          BalanceResult result = Progress.await(console, "games", games, engine.balance(study));
          variants.add(new Variant(labels.get(variants.size()), result));
          report = ReportOutput.sum(report, result.report());
        }
      }
      ReportOutput.warn(report, console);
      String settings =
          "%s in every seat; seed %s, checksum %s"
              .formatted(player, playouts.seed, checksum(variants));
      if (json.enabled) {
        json.print(console, fields(player, variants, report));
      } else {
        print(variants, report, settings, console.out());
      }
      if (page != null) {
        String table = ReportOutput.table(report, unit(variants));
        page.writer()
            .write(BalancePage.render(String.join(" ", game.words()), settings, variants, table));
        page.commit();
      }
    }
    return DONE;
  }

  private static List<String> parameters(String sweep) {
    String[] parts = sweep.split("=", 2);
    if (parts.length < 2
        || parts[0].isBlank()
        || Stream.of(parts[1].split(",", -1)).anyMatch(String::isBlank)) {
      throw new IllegalArgumentException("--sweep takes NAME=A,B,C, not \"" + sweep + "\"");
    }
    return Stream.of(parts[1].split(",", -1))
        .map(value -> parts[0].strip() + "=" + value.strip())
        .toList();
  }

  private Balance study(Game start, Strategy player) {
    Balance study = Balance.of(start, player).games(games).seed(playouts.seed);
    study = randomMoves == null ? study : study.randomMoves(randomMoves);
    return playouts.horizon == null ? study : study.horizon(playouts.horizon);
  }

  private static String checksum(List<Variant> variants) {
    long checksum = 0;
    for (Variant variant : variants) {
      checksum = 31 * checksum + variant.result().checksum();
    }
    return ReportOutput.checksum(checksum);
  }

  private static String unit(List<Variant> variants) {
    return variants.get(0).result().wholeGamesOnDevices() ? "games" : "rollouts";
  }

  private NamedValues fields(Strategy player, List<Variant> variants, Report report) {
    NamedValues fields = variants.get(0).fields();
    if (sweep != null) {
      fields = new NamedValues().put("sweep", variants.stream().map(this::swept).toList());
    }
    fields
        .put("player", player.toString())
        .put("wholeGamesOnDevices", variants.get(0).result().wholeGamesOnDevices())
        .put("seed", playouts.seed)
        .put("checksum", checksum(variants));
    return ReportOutput.addTo(fields, report, unit(variants));
  }

  private NamedValues swept(Variant variant) {
    String[] parameter = variant.label().split("=", 2);
    return variant
        .fields()
        .put("name", parameter[0])
        .put("value", parameter[1])
        .put("checksum", checksum(List.of(variant)));
  }

  private void print(List<Variant> variants, Report report, String settings, PrintWriter out)
      throws IOException {
    for (Variant variant : variants) {
      if (sweep != null) {
        out.println(variant.label());
      }
      variant.paragraphs(MOVES_LISTED).forEach(text -> out.printf("%s%n%n", text));
    }
    if (sweep != null) {
      out.printf("%s%n%n", Variant.comparison(variants));
    }
    out.println(ReportOutput.table(report, unit(variants)));
    out.println(TextTable.time(report.seconds()) + "; " + settings);
  }
}
