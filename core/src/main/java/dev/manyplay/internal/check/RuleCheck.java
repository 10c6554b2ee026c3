package dev.manyplay.internal.check;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.LoadedGame;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.FeatureWriter;
import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.rollout.BatchConfig;
import dev.manyplay.internal.state.NodeGroup;
import dev.manyplay.internal.state.SnapshotCodec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plays one position out on the host, and tests the game's contract at every move. */
public final class RuleCheck {
  /** Bounds a check's time, in words of state compared; a call itself counts as a few. */
  private static final long WORK_LIMIT = 300_000_000;

  private static final int CALL_WORK = 100;

  /** Rules that need the JVM are slower, and so is a look at their state. */
  private static final int GRAPH_CALL_WORK = 10_000;

  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private static final int NAMED_PLAYOUTS = 20;

  /** In standard deviations; a fair draw goes past it once in 10^11 checks. */
  private static final double UNFAIR = 7;

  private final Simulator simulator;
  private final Game game;
  private final GameTraits traits;
  private final PlayCounts counts;
  private final Findings findings;
  private final int[] start;
  private final int[] before;
  private final int[] after;
  private final List<String> history = new ArrayList<>();
  private final AtomicLong calls = new AtomicLong();
  private volatile String calling = "";
  private boolean repeats;
  private double chanceDrift;
  private double chanceVariance;

  private long playouts;

  private RuleCheck(BatchConfig request, int index, PlayCounts counts, Findings findings) {
    game = PlainJava.standIn(request.positions[index], States.copy(request.positions[index]));
    simulator = PlainJava.simulator(request, index, game);
    traits = GameTraits.of(game);
    this.counts = counts;
    this.findings = findings;
    start = new int[simulator.slot.words];
    simulator.slot.store(start, 0);
    before = start.clone();
    after = start.clone();
  }

  /** Plays each position at least once, and as often as the batch asks and the work allows. */
  public static PlayCounts run(BatchConfig request, Findings findings) {
    PlayCounts counts = new PlayCounts();
    for (int i = 0; i < request.positions.length; i++) {
      RuleCheck check = new RuleCheck(request, i, counts, findings);
      long work = WORK_LIMIT / request.positions.length;
      if (!Watchdog.run(
          () -> check.playAll(request, work), check.calls::get, PATIENCE, check::giveUp)) {
        counts.stuck = true;
        break;
      }
    }
    return counts;
  }

  private void giveUp(Throwable stuck) {
    findings.problem(calling + " does not return" + Findings.placeOf(stuck) + where());
  }

  private void playAll(BatchConfig request, long work) {
    while (playouts < request.rolloutsEach
        && !Thread.currentThread().isInterrupted()
        && calls.get() * (game instanceof LoadedGame ? GRAPH_CALL_WORK : start.length + CALL_WORK)
            <= work) {
      simulator.random.start(playouts++);
      counts.playouts++;
      try {
        playOut(request.horizon);
      } catch (RuntimeException | AssertionError | StackOverflowError e) {
        findings.problem(
            Findings.placeOf(e) + e.getClass(),
            () -> calling + " failed: " + Findings.describe(e) + where());
        return;
      }
    }
    if (Math.abs(chanceDrift) > UNFAIR * Math.sqrt(chanceVariance) + UNFAIR) {
      findings.problem("at CHANCE, pickMove() does not draw with the weights that moves() gives");
    }
  }

  private void playOut(int horizon) {
    history.clear();
    simulator.slot.load(start, 0);
    int turns = 0;
    while (!Thread.currentThread().isInterrupted()) {
      calling = "play()";
      simulator.slot.store(before, 0);
      boolean over = ask("isOver()", game::isOver);
      boolean scorable = over || ask("canScore()", game::canScore);
      if (scorable) {
        checkScores(over);
      }
      if (over || (scorable && turns >= horizon)) {
        return;
      }
      if (history.size() >= traits.maxPlies()) {
        passedMaxPlies();
        return;
      }
      int player = ask("player()", simulator::player);
      int[] legal = checkMoves(player);
      int picked = checkPick(player, legal);
      if (picked < 0) {
        return;
      }
      int move = legal[picked];
      String name = checkName(move);
      if (traits.ownFeatures() && player != Game.CHANCE) {
        ask("features()", () -> describe(player));
      }
      if (traits.hidden() && player != Game.CHANCE) {
        checkRedraw(player, legal);
      }
      calling = "playing " + name;
      simulator.play(move);
      history.add(name);
      turns += player == Game.CHANCE ? 0 : 1;
      counts.plies++;
      counts.longest = Math.max(counts.longest, history.size());
    }
  }

  /** Calls a method that must change nothing, and undoes it if it does. */
  private <T> T ask(String method, Supplier<T> call) {
    calling = method;
    calls.incrementAndGet();
    T answer = call.get();
    String path = changedPath();
    if (path != null) {
      // Other methods often call the guilty one, so only the first is named.

      findings.problem(path, () -> method + " changes the state: " + path + where());
      simulator.slot.load(before, 0);
    }
    return answer;
  }

  /** Returns a field that no longer holds what it did before this move, or null. */
  private @Nullable String changedPath() {
    if (game instanceof LoadedGame) {
      Game now = LoadedGame.unwrap(game);
      return SnapshotCodec.of(now).changedPath(before, 0, now);
    }
    simulator.slot.store(after, 0);
    int changed = Arrays.mismatch(before, after);
    return changed < 0 ? null : pathOf(changed);
  }

  private void checkScores(boolean over) {
    int seats = ask("players()", simulator::seats);
    for (int seat = 0; seat < seats; seat++) {
      int player = seat;
      float score = ask("score()", () -> game.score(player));
      if (!(score >= 0 && score <= 1)) {
        String when = over ? "at the end" : "before the end, where a horizon may ask for it";
        problem("a score is outside 0 to 1 " + when, ": score(" + seat + ") is " + score);
      }
    }
  }

  private void passedMaxPlies() {
    if (traits.unbounded()) {
      counts.unfinished++;
    } else {
      problem(
          "the game goes on past maxPlies = " + traits.maxPlies(),
          "; make it end, raise the bound, or declare @Rules(unbounded = true)");
    }
  }

  private int[] listed() {
    int[] legal = new int[ask("moves()", simulator::listMoves)];
    Arrays.setAll(legal, simulator.list::move);
    return legal;
  }

  private int[] checkMoves(int player) {
    int[] legal = listed();
    // Drawing refuses an empty list, and weights that are all zero.
    simulator.list.pickIndex(simulator.random);
    counts.legalMoves += legal.length;
    counts.mostMoves = Math.max(counts.mostMoves, legal.length);
    int[] sorted = sorted(legal);
    for (int i = 1; i < sorted.length; i++) {
      int move = sorted[i];
      if (move == sorted[i - 1] && player != Game.CHANCE) {
        problem("moves() adds a move twice", ": " + move);
      } else if (move == sorted[i - 1]) {
        repeats = true;
        findings.warning(
            "repeated outcome",
            () ->
                "moves() adds the chance move " + move + " twice; one weight is faster" + where());
      }
    }
    return legal;
  }

  /** Calls the features for what they may throw or change; {@link SurveyCheck} reads them. */
  private int describe(int player) {
    FeatureWriter writer = new FeatureWriter(false);
    game.features(player, new Features(writer));
    return writer.hash();
  }

  private static int[] sorted(int[] moves) {
    int[] sorted = moves.clone();
    Arrays.sort(sorted);
    return sorted;
  }

  /** Returns the index of the move that the policy picks, or -1 if it is not legal. */
  private int checkPick(int player, int[] legal) {
    int move = ask("pickMove()", () -> game.pickMove(simulator.playout));
    int index = 0;
    while (index < legal.length && legal[index] != move) {
      index++;
    }
    if (index == legal.length) {
      problem("pickMove() returns a move that is not legal", ": " + move);
      return -1;
    }
    if (player == Game.CHANCE && traits.ownPolicy() && !repeats) {
      weighChance(index);
    }
    return index;
  }

  /** Sums how far the drawn move lies, in the list, from the mean that the weights promise. */
  private void weighChance(int drawn) {
    MoveList list = simulator.list;
    double total = 0;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < list.size(); i++) {
      double offset = (double) (i - drawn) / list.size();
      total += list.weight(i);
      sum += list.weight(i) * offset;
      squares += list.weight(i) * offset * offset;
    }
    if (list.weight(drawn) == 0) {
      problem("at CHANCE, pickMove() returns a move of weight zero", ": " + list.move(drawn));
    }
    chanceDrift += sum / total;
    chanceVariance += Math.max(0, squares / total - (sum / total) * (sum / total));
  }

  private String checkName(int move) {
    String name = String.valueOf(ask("moveName()", () -> game.moveName(move)));
    if (playouts <= NAMED_PLAYOUTS) {
      ask("toString()", game::toString);
      if (!ask("moveName()", () -> readsBack(name, move))) {
        findings.warning(
            "names",
            () ->
                "the name \""
                    + name
                    + "\" does not read back as its move, "
                    + move
                    + "; give each legal move a name of its own"
                    + where());
      }
    }
    return name;
  }

  private boolean readsBack(String name, int move) {
    try {
      return Notation.parse(LoadedGame.unwrap(game), name) == move;
    } catch (IllegalArgumentException unreadable) {
      return false;
    }
  }

  /** A player knows that it is their turn and what they may do, so a redraw changes neither. */
  private void checkRedraw(int player, int[] legal) {
    calling = "determinize()";
    simulator.redraw(player);
    if (game.isOver() || game.player() != player) {
      problem("determinize() changes whose turn it is", "");
    } else {
      int[] redrawn = new int[simulator.listMoves()];
      Arrays.setAll(redrawn, simulator.list::move);
      if (!Arrays.equals(sorted(legal), sorted(redrawn))) {
        problem("determinize() changes the observer's own legal moves", "");
      }
    }
    simulator.slot.load(before, 0);
  }

  private String pathOf(int word) {
    for (Map.Entry<String, NodeGroup.Column> named : simulator.slot.layout().columns()) {
      NodeGroup.Column column = named.getValue();
      if (word >= column.at() && word < column.at() + column.count() * column.wordsEach()) {
        return named.getKey();
      }
    }
    throw new AssertionError("no field holds word " + word);
  }

  private void problem(String kind, String detail) {
    findings.problem(kind, () -> kind + detail + where());
  }

  private String where() {
    return Findings.after(history);
  }
}
