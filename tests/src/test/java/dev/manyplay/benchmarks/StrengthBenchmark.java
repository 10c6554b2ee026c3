package dev.manyplay.benchmarks;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.arena.Elo;
import dev.manyplay.games.Othello;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Searcher;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.RandomMoves;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays Othello at 20 ms a move between players on different devices, in pairs with four random
 * opening moves. Games played at once take turns on a device, since a search needs all of it.
 *
 * <p>Arguments: GAMES AT_ONCE A B, where a player is {@code DEVICE@STRATEGY}, {@code plain:C}, or
 * for tuning {@code plain:C:SIMULATIONS}.
 */
public final class StrengthBenchmark {
  private static final Duration TIME = Duration.ofMillis(20);
  private static final int OPENING_MOVES = 4;

  private StrengthBenchmark() {}

  private interface Player {
    int choose(Game position);

    void played(int move);
  }

  private static final class Side implements AutoCloseable {
    final String spec;
    final @Nullable Engine engine;
    final Semaphore turns;
    final AtomicLong moves = new AtomicLong();
    final AtomicLong rollouts = new AtomicLong();
    final AtomicLong leaves = new AtomicLong();
    final AtomicLong nanos = new AtomicLong();

    Side(String spec) {
      this.spec = spec;
      String device = spec.split("@", -1)[0];
      turns = new Semaphore(spec.startsWith("plain:") ? Integer.MAX_VALUE : 1, true);
      engine =
          spec.startsWith("plain:")
              ? null
              : Engine.open(device.equals("gpu") ? Devices.gpus() : Devices.of(device));
      if (engine != null) {
        engine.prepare(new Othello()).join();
      }
    }

    Player newPlayer(int game) {
      if (engine == null) {
        String[] settings = (spec + ":0").split(":", -1);
        PlainUct plain = new PlainUct(new Othello(), Float.parseFloat(settings[1]), game);
        return new Player() {
          @Override
          public int choose(Game position) {
            long before = plain.simulations;
            int move = plain.choose(position, TIME.toNanos(), Integer.parseInt(settings[2]));
            rollouts.addAndGet(plain.simulations - before);
            leaves.addAndGet(plain.simulations - before);
            return move;
          }

          @Override
          public void played(int move) {
            plain.played(move);
          }
        };
      }
      Searcher searcher =
          engine.searcher(Strategy.parse(spec.split("@", -1)[1]).time(TIME).seed(game));
      return new Player() {
        @Override
        public int choose(Game position) {
          SearchResult result = searcher.search(position);
          rollouts.addAndGet(result.rollouts());
          long visits = result.moves().stream().mapToLong(SearchResult.Move::visits).sum();
          leaves.addAndGet(visits - result.reusedVisits());
          return result.move();
        }

        @Override
        public void played(int move) {
          searcher.played(move);
        }
      };
    }

    int choose(Player player, Game position) {
      turns.acquireUninterruptibly();
      long start = System.nanoTime();
      int move = player.choose(position);
      nanos.addAndGet(System.nanoTime() - start);
      moves.incrementAndGet();
      turns.release();
      return move;
    }

    void forget() {
      List.of(moves, rollouts, leaves, nanos).forEach(total -> total.set(0));
    }

    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%s: %d rollouts, %d leaves and %.1f ms a move",
          spec,
          rollouts.get() / moves.get(),
          leaves.get() / moves.get(),
          nanos.doubleValue() / moves.doubleValue() / 1e6);
    }

    @Override
    public void close() {
      if (engine != null) {
        engine.close();
      }
    }
  }

  public static void main(String[] args) throws Exception {
    int games = Integer.parseInt(args[0]);
    ExecutorService tables = Executors.newFixedThreadPool(Integer.parseInt(args[1]));
    try (Side a = new Side(args[2]);
        Side b = new Side(args[3])) {
      for (int warmUp = 0; warmUp < 3; warmUp++) {
        play(games + warmUp, a, b);
      }
      a.forget();
      b.forget();
      List<Future<Integer>> results =
          tables.invokeAll(
              IntStream.range(0, games)
                  .<Callable<Integer>>mapToObj(game -> () -> play(game, a, b))
                  .toList());
      long[] singles = new long[3];
      long[] pairs = new long[5];
      for (int game = 0; game + 1 < games; game += 2) {
        singles[results.get(game).get()]++;
        singles[results.get(game + 1).get()]++;
        pairs[results.get(game).get() + results.get(game + 1).get()]++;
      }
      Elo elo = Elo.of(pairs);
      System.out.printf(
          Locale.ROOT,
          "Elo %+.0f +- %.0f; losses, draws, wins %s%n  %s%n  %s%n",
          elo.elo(),
          elo.error(),
          Arrays.toString(singles),
          a,
          b);
    } finally {
      tables.shutdownNow();
    }
  }

  /** Returns the half points of the first side. */
  private static int play(int game, Side a, Side b) {
    Random opening = new Random(game / 2 * 0x9E37_79B9L);
    Game position = RandomMoves.after(new Othello(), OPENING_MOVES, opening);
    int seat = game % 2;
    Player[] players = {a.newPlayer(game), b.newPlayer(game)};
    while (!position.isOver()) {
      int[] legal = States.legalMoves(position);
      int move = legal[0];
      if (legal.length > 1) {
        Side side = position.player() == seat ? a : b;
        move = side.choose(players[position.player() == seat ? 0 : 1], position);
      }
      position.play(move);
      for (Player player : players) {
        player.played(move);
      }
    }
    return 1 + (int) Math.signum(position.score(seat) - position.score(1 - seat));
  }
}
