package dev.manyplay.internal.check;

import dev.manyplay.Game;
import dev.manyplay.internal.game.LoadedGame;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.rollout.BatchConfig;
import dev.manyplay.internal.state.DeepCopier;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plays the same random games on two positions, and finds where they first differ. */
public final class Lockstep {
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** What a position shows, as sentences, so that the first to differ explains itself. */
  private interface Question {
    String ask(Simulator simulator);
  }

  private final BatchConfig request;
  private final int index;
  private final Game other;

  /** Whether the other is a copy, made anew at every move, and so must agree in every detail. */
  private final boolean copies;

  private final List<String> history = new ArrayList<>();
  private final AtomicLong plies = new AtomicLong();
  private volatile @Nullable String difference;

  private Lockstep(BatchConfig request, int index, Game other, boolean copies) {
    this.request = request;
    this.index = index;
    this.other = other;
    this.copies = copies;
  }

  /**
   * Holds the first position of a batch against another game, in its turns, its sets of moves with
   * their weights, and its final scores. Returns the playouts that agreed.
   */
  public static long against(BatchConfig request, Game other, long mostPlies, Findings findings) {
    Lockstep lockstep = new Lockstep(request, 0, other, false);
    long playouts = lockstep.run(mostPlies, () -> {});
    if (lockstep.difference != null) {
      findings.problem("the two games differ: " + lockstep.difference);
    }
    return playouts;
  }

  /** Returns how a position differs from copies of itself, or null. */
  static @Nullable String againstCopies(
      BatchConfig request, int index, long mostPlies, Runnable afterEach) {
    Lockstep lockstep = new Lockstep(request, index, request.positions[index], true);
    lockstep.run(mostPlies, afterEach);
    return lockstep.difference;
  }

  private long run(long mostPlies, Runnable afterEach) {
    AtomicLong agreed = new AtomicLong();
    Watchdog.run(
        () -> {
          while (agreed.get() < request.rolloutsEach && plies.get() < mostPlies && isOn()) {
            try {
              playOut(agreed.get());
            } catch (RuntimeException | AssertionError | StackOverflowError e) {
              differ("the rules throw " + Findings.describe(e));
            }
            afterEach.run();
            agreed.addAndGet(difference == null ? 1 : 0);
          }
        },
        () -> plies.get() + agreed.get(),
        PATIENCE,
        stuck -> differ("the rules do not return" + Findings.placeOf(stuck)));
    return agreed.get();
  }

  private boolean isOn() {
    return difference == null && !Thread.currentThread().isInterrupted();
  }

  private void playOut(long number) {
    history.clear();
    Simulator first = begin(request.positions[index], number);
    Simulator second = begin(other, number);
    int[] packed = new int[second.slot.words];
    int turns = 0;
    while (isOn() && agree(first, second, Lockstep::turn)) {
      if (first.game.isOver()
          || history.size() >= first.maxPlies
          || (turns >= request.horizon && first.game.canScore())) {
        if (copies || first.game.isOver()) {
          agree(first, second, Lockstep::scores);
        }
        return;
      }
      if (!agree(first, second, this::moves)) {
        return;
      }
      int move = first.list.move(first.list.pickIndex(first.random));
      second.random.start(number << 32 | plies.get());
      first.random.start(number << 32 | plies.get());
      if (copies && !agree(first, second, one -> "picks " + one.game.pickMove(one.playout))) {
        return;
      }
      turns += first.player() == Game.CHANCE ? 0 : 1;
      history.add(String.valueOf(first.game.moveName(move)));
      first.play(move);
      second.play(move);
      if (copies) {
        second.slot.store(packed, 0);
        second.slot.load(packed, 0);
      }
      plies.incrementAndGet();
    }
  }

  private Simulator begin(Game start, long number) {
    Simulator simulator =
        PlainJava.simulator(request, index, new LoadedGame(DeepCopier.copy(start)));
    simulator.random.start(~number);
    return simulator;
  }

  private boolean agree(Simulator first, Simulator second, Question question) {
    String one = question.ask(first);
    String two = question.ask(second);
    if (!one.equals(two)) {
      differ(
          (copies ? "the position %s, but its copy %s" : "the first %s, but the other %s")
              .formatted(one, two));
    }
    return difference == null;
  }

  private static String turn(Simulator simulator) {
    String turn =
        simulator.game.isOver()
            ? "is over"
            : simulator.player() == Game.CHANCE
                ? "has chance to move"
                : "has player " + simulator.player() + " to move";
    return turn + " with " + simulator.seats() + " seats";
  }

  private static String scores(Simulator simulator) {
    return "scores "
        + IntStream.range(0, simulator.seats()).mapToObj(simulator.game::score).toList();
  }

  private String moves(Simulator simulator) {
    simulator.listSomeMoves();
    MoveList list = simulator.list;
    Comparator<Integer> order = Comparator.comparingInt(i -> copies ? i : list.move(i));
    return IntStream.range(0, list.size())
        .boxed()
        .sorted(order)
        .map(i -> list.move(i) + (list.weight(i) == 1 ? "" : " (weight " + list.weight(i) + ")"))
        .collect(Collectors.joining(" ", "lists the moves ", ""));
  }

  private void differ(String how) {
    difference = how + Findings.after(List.copyOf(history));
  }
}
