package dev.manyplay.cli.diagnose;

import dev.manyplay.Report;
import dev.manyplay.Report.Share;
import dev.manyplay.learn.Round;
import dev.manyplay.learn.Round.Phase;
import java.util.Comparator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/**
 * What limits each phase of a round. Time that grows with the work is the work's; time that does
 * not is latency.
 *
 * @param games those of the round's self-play
 * @param compared the same round with another number of games
 */
public record TrainingDiagnosis(
    Round round, int games, Round compared, int comparedGames, boolean gpu) {
  /** What holds a phase back. */
  public enum Bound {
    DEVICE,
    LATENCY,
    CPU
  }

  /**
   * The seconds of a phase on its busiest device, in parts that add up to it.
   *
   * @param device in kernels, growing with the work
   * @param unfilled in kernels, however little work they have
   * @param launching around launches, however little work they have
   * @param cpu around launches and growing with the work, or with the device idle
   */
  public record Parts(double device, double unfilled, double launching, double cpu) {
    public double seconds() {
      return device + latency() + cpu;
    }

    double latency() {
      return unfilled + launching;
    }

    public Bound bound() {
      if (device >= Math.max(latency(), cpu)) {
        return Bound.DEVICE;
      }
      return latency() >= cpu ? Bound.LATENCY : Bound.CPU;
    }
  }

  public Parts parts(Phase phase) {
    Share own = busiest(round, phase);
    double device = growing(phase, Share::kernelSeconds);
    double host = growing(phase, TrainingDiagnosis::aroundLaunches);
    return new Parts(
        device, own.kernelSeconds() - device, aroundLaunches(own) - host, host + own.waitSeconds());
  }

  public Stream<Report> reports() {
    return Stream.of(round, compared).flatMap(one -> Stream.of(Phase.values()).map(one::report));
  }

  static Share busiest(Round round, Phase phase) {
    return round.report(phase).devices().stream()
        .min(Comparator.comparingDouble(Share::waitSeconds))
        .orElseThrow();
  }

  String verdict(Phase phase) {
    Parts parts = parts(phase);
    return switch (parts.bound()) {
      case DEVICE -> "device-bound: kernels work for " + percent(parts.device, parts);
      case CPU ->
          "CPU-bound: the device waits for the host's work for " + percent(parts.cpu, parts);
      case LATENCY ->
          parts.unfilled >= parts.launching
              ? "latency-bound: too few %s to fill the device, which costs %s"
                  .formatted(
                      phase == Phase.TRAINING ? "samples in a batch" : "games",
                      percent(parts.unfilled, parts))
              : "latency-bound: starting many small launches takes "
                  + percent(parts.launching, parts);
    };
  }

  String advice(Phase phase) {
    return switch (parts(phase).bound()) {
      case DEVICE ->
          (gpu ? "Add a device" : "The device is this machine's CPU. Use a GPU")
              + ", or lower --width"
              + (phase == Phase.TRAINING ? " or --depth." : ", --depth or --sims.");
      case CPU -> "Give the host more or faster cores (--threads), and keep other load off them.";
      case LATENCY ->
          switch (phase) {
            case SELF_PLAY -> "Raise --games: more of them take little more time.";
            case TRAINING -> "Raise --batch, for fewer and larger updates.";
            case GATE -> "Raise --games, so that the gate is a smaller part of each round.";
          };
    };
  }

  /** Returns how many of a phase's seconds of some kind grow with its work. */
  private double growing(Phase phase, ToDoubleFunction<Share> seconds) {
    double all = seconds.applyAsDouble(busiest(round, phase));
    if (phase == Phase.GATE) {
      // A sequential test decides its length, so two gates cannot be compared. Its time divides as
      // self-play's would with so few games.
      double selfPlay = growing(Phase.SELF_PLAY, seconds);
      double fixed = seconds.applyAsDouble(busiest(round, Phase.SELF_PLAY)) - selfPlay;
      long played = round.report(phase).devices().stream().mapToLong(Share::work).sum();
      double scaled = selfPlay * Math.max(played, round.gate().games()) / games;
      return scaled > 0 ? all * scaled / (scaled + fixed) : 0;
    }
    // A round of few games may also have fewer moves in each.
    double longer =
        (double) (round.positions() * comparedGames) / (double) (compared.positions() * games);
    double each =
        (all - longer * seconds.applyAsDouble(busiest(compared, phase))) / (games - comparedGames);
    return Math.max(0, Math.min(each * games, all));
  }

  private static double aroundLaunches(Share share) {
    return share.hostSeconds() + share.transferSeconds();
  }

  private static String percent(double seconds, Parts parts) {
    return Math.round(100 * seconds / parts.seconds()) + "% of its time.";
  }
}
