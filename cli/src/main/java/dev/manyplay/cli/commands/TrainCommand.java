package dev.manyplay.cli.commands;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.arena.Standing;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.NamedValues;
import dev.manyplay.cli.io.TextTable;
import dev.manyplay.cli.options.ClusterOptions;
import dev.manyplay.cli.options.GameOptions;
import dev.manyplay.cli.options.JsonOption;
import dev.manyplay.cli.options.TrainingOptions;
import dev.manyplay.cli.positions.PositionReader;
import dev.manyplay.cli.train.RoundTable;
import dev.manyplay.cli.train.TrainingWatcher;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Round.Phase;
import dev.manyplay.learn.Training;
import dev.manyplay.learn.TrainingResult;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    description = {
      "Learns a network by self-play, with the same result on any devices.",
      "The folder keeps each round, so the same command resumes a run that was stopped."
    },
    footer = "%nExample: manyplay train connect4 --out run --preset laptop --time 5m")
final class TrainCommand extends Subcommand {
  private static final String CHAMPION = "champion.safetensors";
  private static final String PAGE = "index.html";

  /** The phases count different things, so a device's part of one is just its work. */
  private static final String UNIT = "work";

  @Mixin GameOptions game;

  @Option(
      names = {"-o", "--out"},
      paramLabel = "DIR",
      required = true,
      order = 0,
      description = "The run's folder, which gets " + CHAMPION + " and " + PAGE + ".")
  Path folder = Path.of("");

  @Option(
      names = "--rounds",
      paramLabel = "N",
      order = 1,
      description = "End after this round; those in the folder count (default: 30).")
  @Nullable Integer rounds;

  @Option(
      names = {"-t", "--time"},
      paramLabel = "TIME",
      order = 2,
      description = "Run whole rounds for about this long, such as 10m, in place of --rounds.")
  @Nullable Duration time;

  @Mixin TrainingOptions sizes;

  @Option(
      names = {"-m", "--moves"},
      paramLabel = "MOVES",
      order = 110,
      description = "Begin every game after these moves.")
  String opening = "";

  @Option(names = "--seed", paramLabel = "S", order = 120, description = "The seed (default: 0).")
  long seed;

  @Mixin ClusterOptions devices;
  @Mixin JsonOption json;

  @Override
  int run(Console console) throws IOException {
    if (rounds != null && time != null) {
      throw new IllegalArgumentException("give --rounds or --time, not both");
    }
    Training training =
        sizes.training(PositionReader.after(game.start(), opening)).seed(seed).folder(folder);
    training = rounds == null ? training : training.rounds(rounds);
    training = time == null ? training : training.time(time);
    // With --json, standard output holds the result alone.
    PrintWriter lines = json.enabled ? console.err() : console.out();
    TrainingResult result;
    try (Engine engine = devices.open(console)) {
      result =
          new TrainingWatcher(console, lines, game.name, training, folder.resolve(PAGE))
              .run(engine, time != null);
    }
    List<Round> played = result.rounds().stream().filter(round -> !round.resumed()).toList();
    ReportOutput.warn(report(played, Phase.values()), console);
    if (json.enabled) {
      json.print(console, fields(result, played));
    } else {
      print(result, played, console.out());
    }
    return DONE;
  }

  private static Report report(List<Round> rounds, Phase... phases) {
    return rounds.stream()
        .flatMap(round -> List.of(phases).stream().map(round::report))
        .reduce(ReportOutput.NONE, ReportOutput::sum);
  }

  private NamedValues fields(TrainingResult result, List<Round> played) {
    NamedValues fields =
        new NamedValues()
            .put("network", folder.resolve(CHAMPION).toString())
            .put("page", folder.resolve(PAGE).toString())
            .put("checksum", ReportOutput.checksum(result.champion().checksum()))
            .put("rounds", result.rounds().size())
            .put("resumedRounds", result.rounds().size() - played.size())
            .put("positions", result.positions())
            .put("promotions", result.promotions())
            .put("seed", seed)
            .put("version", result.version())
            .put("phases", phases(played))
            .put("history", result.rounds().stream().map(TrainCommand::fields).toList());
    return ReportOutput.addTo(fields, report(played, Phase.values()), UNIT);
  }

  private static NamedValues fields(Round round) {
    Standing gate = round.gate();
    return new NamedValues()
        .put("round", round.number())
        .put("positions", round.positions())
        .put("simulations", round.simulations())
        .put("policyLoss", round.policyLoss())
        .put("valueLoss", round.valueLoss())
        .put("wins", gate.wins())
        .put("draws", gate.draws())
        .put("losses", gate.losses())
        .put("promoted", round.promoted())
        .put("elo", round.elo())
        .put("checksum", ReportOutput.checksum(round.checksum()))
        .put("phases", phases(List.of(round)));
  }

  private static NamedValues phases(List<Round> rounds) {
    NamedValues phases = new NamedValues();
    for (Phase phase : Phase.values()) {
      phases.put(
          RoundTable.key(phase),
          ReportOutput.addTo(new NamedValues(), report(rounds, phase), UNIT));
    }
    return phases;
  }

  private void print(TrainingResult result, List<Round> played, PrintWriter out)
      throws IOException {
    out.println();
    out.println(
        played.isEmpty()
            ? "The folder already has these rounds; a larger --rounds, or --time, adds more."
            : deviceTable(played));
    out.printf(
        "%s positions to round %s, %s promoted; seed %s, the champion's checksum %s%n",
        TextTable.format(result.positions()),
        result.rounds().size(),
        result.promotions(),
        seed,
        ReportOutput.checksum(result.champion().checksum()));
    if (result.promotions() == 0) {
      out.println("No network has passed the gate yet, so the champion is untrained.");
    }
    if (time != null) {
      out.printf(
          "Repeat:  --rounds %s in place of --time gives this network on any devices%n",
          result.rounds().size());
    }
    out.println("Charts:  " + folder.resolve(PAGE));
    List<String> words = new ArrayList<>(List.of("manyplay", "play"));
    words.addAll(game.words());
    words.addAll(opening.isBlank() ? List.of() : List.of("--moves", opening));
    words.addAll(List.of("--strategy", "uct:time=100ms,net=" + folder.resolve(CHAMPION)));
    out.println("Play it: " + String.join(" ", words.stream().map(TrainCommand::quoted).toList()));
  }

  private static String deviceTable(List<Round> played) throws IOException {
    List<NamedValues> rows = new ArrayList<>();
    for (Phase phase : Phase.values()) {
      Report report = report(played, phase);
      for (Report.Share share : report.devices()) {
        rows.add(
            new NamedValues()
                .put("phase", RoundTable.name(phase))
                .put("time", TextTable.time(report.seconds()))
                .put("device", share.id())
                .put("name", share.name())
                .put("in kernels", TextTable.percent(share.kernelSeconds() / report.seconds())));
      }
    }
    return TextTable.of(rows);
  }

  private static String quoted(String word) {
    return word.matches("[\\w./:=,+@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
