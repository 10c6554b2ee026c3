package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.States;
import dev.manyplay.arena.Elo;
import dev.manyplay.arena.Sprt;
import dev.manyplay.arena.Verdict;
import dev.manyplay.cli.loading.GameLoader;
import dev.manyplay.games.Othello;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Searcher;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.RandomMoves;
import dev.manyplay.testing.TestDevices;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;

/**
 * Plays a fitted strategy on a device against the same search on the JVM's threads, one game at a
 * time, in pairs with four random opening moves, until an SPRT decides or the time is up. A game
 * ends once its winner has a proof, or in Go once both sides give one of them over 90%.
 *
 * <p>Arguments: {@code othello} (20 ms a move, +50 against +100 Elo) or {@code go} (9 by 9, 200 ms,
 * -100 against 0), the most seconds to play, and then any of:
 *
 * <ul>
 *   <li>{@code net=FILE}: both sides use this network;
 *   <li>{@code device=ID}: not the GPUs; {@code slow-lanes} simulates a wide device of high
 *       latency;
 *   <li>{@code a=SPEC} and {@code b=SPEC}: settings of the two sides, such as {@code uct:width=64};
 *   <li>{@code fit=both}: the JVM's side is fitted too, and does not keep its defaults;
 *   <li>{@code ms=N}: another time for a move.
 * </ul>
 */
public final class RealTimeBenchmark {
  private static final int OPENING_MOVES = 4;
  private static final int FEWEST_PAIRS = 8;
  private static final double RESIGN = 0.1;
  private static final long SLOW_LANE_NANOS = 50_000_000;

  private RealTimeBenchmark() {}

  private static final class Side {
    final Engine engine;
    final Strategy strategy;
    final Map<String, Long> work = new TreeMap<>();
    long moves;
    long leaves;
    long nanos;
    long empty;

    Side(Engine engine, Game start, Strategy given, boolean fits) {
      this.engine = engine;
      long begun = System.nanoTime();
      // Fitting also warms the code, which both sides need.
      Strategy fitted = engine.fit(start, given).join();
      strategy = fits ? fitted : given;
      System.out.printf(
          Locale.ROOT,
          "%s: fitted %s in %.1f s, plays %s%n",
          engine.devices().get(0).name(),
          fitted,
          (System.nanoTime() - begun) / 1e9,
          strategy);
    }

    SearchResult choose(Searcher searcher, Game position) {
      long start = System.nanoTime();
      SearchResult result = searcher.search(position);
      nanos += System.nanoTime() - start;
      moves++;
      empty += result.rollouts() == 0 && !result.proven() ? 1 : 0;
      long visits = result.moves().stream().mapToLong(SearchResult.Move::visits).sum();
      leaves += Math.max(0, visits - result.reusedVisits());
      for (Report.Share share : result.report().devices()) {
        work.merge(share.id(), share.work(), Long::sum);
      }
      result.report().failures().forEach(System.out::println);
      return result;
    }

    @Override
    public String toString() {
      Map<String, Long> each = new TreeMap<>(work);
      each.replaceAll((device, rollouts) -> rollouts / moves);
      return String.format(
          Locale.ROOT,
          "%.1f ms, %d leaves and rollouts %s a move; %d of %d moves had none",
          nanos / 1e6 / moves,
          leaves / moves,
          each,
          empty,
          moves);
    }
  }

  public static void main(String[] args) throws Exception {
    if (args.length < 2 || !args[0].matches("othello|go")) {
      throw new IllegalArgumentException("give othello or go, and the most seconds to play");
    }
    boolean go = args[0].equals("go");
    Map<String, String> options =
        new TreeMap<>(Map.of("net", "", "device", "", "a", "uct", "b", "uct", "fit", "a"));
    options.put("ms", go ? "200" : "20");
    for (String option : Arrays.copyOfRange(args, 2, args.length)) {
      String[] pair = option.split("=", 2);
      if (pair.length < 2 || options.put(pair[0], pair[1]) == null) {
        throw new IllegalArgumentException("there is no option " + option);
      }
    }
    Game start = go ? go() : new Othello();
    try (Engine device = open(options.get("device"));
        Engine jvm = Engine.open(Devices.jvm())) {
      test(
          Sprt.of(Sprt.Model.LOGISTIC, go ? -100 : 50, go ? 0 : 100),
          Duration.ofSeconds(Long.parseLong(args[1])),
          start,
          new Side(device, start, strategy(options, "a"), true),
          new Side(jvm, start, strategy(options, "b"), options.get("fit").equals("both")));
    }
  }

  private static void test(Sprt sprt, Duration limit, Game start, Side a, Side b) {
    long end = System.nanoTime() + limit.toNanos();
    long[] pairs = new long[5];
    Verdict verdict = Verdict.UNDECIDED;
    int played = 0;
    do {
      pairs[play(start, 2 * played, a, b) + play(start, 2 * played + 1, a, b)]++;
      played++;
      double llr = played < FEWEST_PAIRS ? 0 : sprt.llr(pairs);
      verdict = sprt.verdict(llr);
      System.out.printf(Locale.ROOT, "pairs %s, LLR %.2f%n", Arrays.toString(pairs), llr);
    } while (verdict == Verdict.UNDECIDED && System.nanoTime() - end < 0);
    Elo elo = Elo.of(pairs);
    System.out.printf(
        Locale.ROOT,
        "%s for %+.0f against %+.0f after %d games: Elo %+.0f +- %.0f%n  device: %s%n  JVM: %s%n",
        verdict,
        sprt.elo1(),
        sprt.elo0(),
        2 * played,
        elo.elo(),
        elo.error(),
        a,
        b);
  }

  /** Returns the half points of the first side. */
  private static int play(Game start, int game, Side a, Side b) {
    Game position = RandomMoves.after(start, OPENING_MOVES, new Random(game / 2 * 0x9E37_79B9L));
    int seat = game % 2;
    Searcher first = a.engine.searcher(a.strategy.seed(game));
    Searcher second = b.engine.searcher(b.strategy.seed(game));
    boolean resigns = !(start instanceof Othello);
    double[] values = {0.5, 0.5};
    while (!position.isOver()) {
      int[] legal = States.legalMoves(position);
      int move = legal[0];
      if (legal.length > 1) {
        boolean own = position.player() == seat;
        SearchResult result = own ? a.choose(first, position) : b.choose(second, position);
        if (result.proven() && result.value() == 1) {
          return own ? 2 : 0;
        }
        values[own ? 0 : 1] = result.value();
        if (resigns
            && Math.min(values[0], values[1]) < RESIGN
            && Math.max(values[0], values[1]) > 1 - RESIGN) {
          return values[0] > values[1] ? 2 : 0;
        }
        move = result.move();
      }
      position.play(move);
      first.played(move);
      second.played(move);
    }
    return 1 + (int) Math.signum(position.score(seat) - position.score(1 - seat));
  }

  private static Strategy strategy(Map<String, String> options, String side) {
    String spec = options.get(side);
    String net = options.get("net");
    return Strategy.parse(
            net.isEmpty() ? spec : spec + (spec.contains(":") ? "," : ":") + "net=" + net)
        .time(Duration.ofMillis(Long.parseLong(options.get("ms"))));
  }

  private static Engine open(String device) {
    if (!device.equals("slow-lanes")) {
      return Engine.open(device.isEmpty() ? Devices.gpus() : Devices.of(device));
    }
    FakeDevice slow = new FakeDevice("slow-lanes", true, 1 << 18, TestDevices.jvm());
    slow.driver =
        (number, commands, honestly) -> {
          LockSupport.parkNanos(SLOW_LANE_NANOS);
          return new Timings(SLOW_LANE_NANOS + honestly.get().kernelNanos(), 0);
        };
    return Engines.open(slow);
  }

  private static Game go() throws Exception {
    Path folder = Files.createTempDirectory("manyplay");
    Path file = folder.resolve("Go9.java");
    try (InputStream source = RealTimeBenchmark.class.getResourceAsStream("/ported/Go9.java")) {
      Files.copy(source, file);
      return GameLoader.load(file.toString(), "").getConstructor().newInstance();
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }
}
