package dev.manyplay.cli.commands;

import java.util.List;

/** The commands by name. Only the one that is invoked gets loaded, which keeps start-up short. */
final class CommandCatalog {
  private record Entry(String name, String summary) {}

  private static final List<Entry> ALL =
      List.of(
          new Entry("devices", "List the devices, and why any is left out"),
          new Entry("rollout", "Play random games from positions and count the outcomes"),
          new Entry("search", "Find the best move by tree search"),
          new Entry("play", "Play a game against the search"),
          new Entry("match", "Play two agents against each other"),
          new Entry("balance", "Find unfair seats and overpowered moves"),
          new Entry("gtp", "Be an engine for a GUI, by the Go Text Protocol"),
          new Entry("train", "Learn a network for a game by self-play"),
          new Entry("elo", "Turn match counts into Elo and a sequential test"),
          new Entry("export", "Write a network as an ONNX model"),
          new Entry("swarm", "Move a crowd of agents around each other"),
          new Entry("distill", "Teach a network to steer a crowd"),
          new Entry("show", "Print positions and their legal moves"),
          new Entry("perft", "Count the move sequences of a given length"),
          new Entry("new", "Write a working game class to start from"),
          new Entry("check", "Test a game's rules, and that devices can run them"),
          new Entry("verify", "Compare every device's results with the JVM's"),
          new Entry("bench", "Measure throughput, round trip and the gain from more devices"),
          new Entry("diagnose", "Find out where the time of a run goes"));

  private CommandCatalog() {}

  static Subcommand create(String name) throws ReflectiveOperationException {
    List<String> names = ALL.stream().map(Entry::name).toList();
    if (!names.contains(name)) {
      throw new IllegalArgumentException(
          "there is no command \"" + name + "\"; the commands are " + String.join(", ", names));
    }
    String type = Character.toUpperCase(name.charAt(0)) + name.substring(1) + "Command";
    return Class.forName(CommandCatalog.class.getPackageName() + "." + type)
        .asSubclass(Subcommand.class)
        .getDeclaredConstructor()
        .newInstance();
  }

  static String overview() {
    StringBuilder text = new StringBuilder("Usage: manyplay COMMAND [OPTIONS]\n\n");
    for (Entry entry : ALL) {
      text.append("  %-10s%s\n".formatted(entry.name(), entry.summary()));
    }
    return text.append(
            """

            Example: manyplay rollout connect4 --moves 4453 --rollouts 1000000 --devices all
            'manyplay COMMAND --help' lists a command's options.
            Exit status: 0 done, 1 a check failed, 2 bad usage or input, 3 could not be done.
            """)
        .toString();
  }
}
