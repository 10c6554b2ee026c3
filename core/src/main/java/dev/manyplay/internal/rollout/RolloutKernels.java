package dev.manyplay.internal.rollout;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.state.Words;

/**
 * The rollout loop, and the sum over its lanes.
 *
 * <p>The input is a header (the word offsets below), then priors and position records wherever the
 * header says. A record is a key of two words and a packed state. Each position has the same number
 * of lanes, and each lane plays a run of consecutive rollouts, so lanes are in batch order.
 *
 * <p>A tally is {@link #tallyLength} longs. A lane writes its receipt last, so a lane that threw or
 * never ran leaves none.
 */
@Terminates
public final class RolloutKernels {
  public static final int NONCE = LaunchProof.NONCE;
  public static final int SEED = 1;
  public static final int FIRST_ROLLOUT = 3;

  /** A long: the rollouts of each position in this launch. */
  public static final int ROLLOUTS = 5;

  public static final int LANES_PER_POSITION = 7;
  public static final int ROLLOUTS_PER_LANE = 8;
  public static final int HORIZON = 9;

  /** A seat, {@link Simulator#OMNISCIENT} or {@link #OBSERVER_TO_MOVE}. */
  public static final int OBSERVER = 10;

  public static final int RECORDS_AT = 11;
  public static final int PRIORS_AT = 12;

  /** Words from one position's priors to the next; 0 where all have the same. */
  public static final int PRIORS_STRIDE = 13;

  public static final int PRIORS_PER_PLAYER = 14;

  /** The lanes that {@link #sum} adds into one tally; it divides the lanes of a position. */
  public static final int FAN_IN = 15;

  /**
   * The moves, at least 1, that a lane plays between looks at whether to start its next rollout.
   * Lanes of a GPU run in step, so this trades idle lanes against the cost of starting. It never
   * changes a result.
   */
  public static final int BURST = 16;

  public static final int HEADER_WORDS = 17;
  public static final int KEY_WORDS = 2;
  public static final int OBSERVER_TO_MOVE = -2;

  public static final int RECEIPT = 0;
  public static final int PLIES = 1;
  public static final int DRAWS = 2;
  public static final int UNFINISHED = 3;

  /** Where the wins of each seat begin; the score sums of each seat follow them. */
  public static final int WINS = 4;

  private RolloutKernels() {}

  public static int tallyLength(int maxPlayers) {
    return WINS + 2 * maxPlayers;
  }

  /** A lane's game and its running totals. */
  public static final class Workspace {
    final Simulator simulator;
    final int[] scores;
    final int[] wins;
    final long[] scoreSums;
    long plies;
    int draws;
    int unfinished;

    public Workspace(Simulator simulator) {
      this.simulator = simulator;
      scores = new int[simulator.maxPlayers];
      wins = new int[simulator.maxPlayers];
      scoreSums = new long[simulator.maxPlayers];
    }
  }

  @Kernel
  public static void play(int lane, Workspace totals, int[] input, long[] tallies) {
    Simulator simulator = totals.simulator;
    int position = lane / input[LANES_PER_POSITION];
    int perLane = input[ROLLOUTS_PER_LANE];
    long skipped = (long) (lane - position * input[LANES_PER_POSITION]) * perLane;
    int count = (int) Math.max(0, Math.min(perLane, Words.getLong(input, ROLLOUTS) - skipped));
    long first = Words.getLong(input, FIRST_ROLLOUT) + skipped;
    int record = input[RECORDS_AT] + position * (KEY_WORDS + simulator.slot.words);
    int horizon = input[HORIZON];
    int observer = input[OBSERVER];
    int burst = input[BURST];
    simulator.random.family(Words.getLong(input, SEED), Words.getLong(input, record));
    simulator.priors.view(
        input, input[PRIORS_AT] + position * input[PRIORS_STRIDE], input[PRIORS_PER_PLAYER]);
    clear(totals);

    int done = 0;
    boolean stopped = true;
    while (done < count) {
      if (stopped) {
        simulator.slot.load(input, record + KEY_WORDS);
        simulator.random.start(first + done);
        if (simulator.hidden) {
          simulator.redraw(observer == OBSERVER_TO_MOVE ? mover(simulator) : observer);
        }
        simulator.begin(horizon);
        stopped = simulator.stopped();
      }
      if (!stopped) {
        simulator.advance(burst);
        stopped = simulator.stopped();
      }
      if (stopped) {
        count(totals);
        done++;
      }
    }
    write(
        totals,
        tallies,
        lane * tallyLength(simulator.maxPlayers),
        LaunchProof.receipt(input[NONCE], done));
  }

  private static int mover(Simulator simulator) {
    if (simulator.game.isOver()) {
      return Simulator.OMNISCIENT;
    }
    int player = simulator.player();
    if (player < 0) {
      throw new IllegalArgumentException("chance is to move, so name the observer's seat");
    }
    return player;
  }

  private static void clear(Workspace totals) {
    for (int seat = 0; seat < totals.wins.length; seat++) {
      totals.wins[seat] = 0;
      totals.scoreSums[seat] = 0;
    }
    totals.plies = 0;
    totals.draws = 0;
    totals.unfinished = 0;
  }

  private static void count(Workspace totals) {
    Simulator simulator = totals.simulator;
    int seats = simulator.seats();
    int top = 0;
    int bottom = Simulator.SCORE_ONE;
    // Loops of a constant length unroll, which keeps the totals in registers.
    for (int seat = 0; seat < totals.scores.length; seat++) {
      int score = -1;
      if (seat < seats) {
        score = simulator.score(seat);
        totals.scoreSums[seat] += score;
        top = Math.max(top, score);
        bottom = Math.min(bottom, score);
      }
      totals.scores[seat] = score;
    }
    boolean over = simulator.game.isOver();
    int winning = over && top != bottom ? top : Integer.MAX_VALUE;
    for (int seat = 0; seat < totals.scores.length; seat++) {
      totals.wins[seat] += totals.scores[seat] == winning ? 1 : 0;
    }
    totals.draws += over && top == bottom ? 1 : 0;
    totals.unfinished += over ? 0 : 1;
    totals.plies += simulator.plies;
  }

  private static void write(Workspace totals, long[] tallies, int at, long receipt) {
    tallies[at + PLIES] = totals.plies;
    tallies[at + DRAWS] = totals.draws;
    tallies[at + UNFINISHED] = totals.unfinished;
    for (int seat = 0; seat < totals.wins.length; seat++) {
      tallies[at + WINS + seat] = totals.wins[seat];
      tallies[at + WINS + totals.wins.length + seat] = totals.scoreSums[seat];
    }
    tallies[at + RECEIPT] = receipt;
  }

  /** The running sum of one lane of {@link #sum}. */
  public static final class Sum {
    final long[] tally;
    final long[] part;

    public Sum(int maxPlayers) {
      tally = new long[tallyLength(maxPlayers)];
      part = new long[tally.length];
    }
  }

  /**
   * Adds {@link #FAN_IN} tallies, stopping before the first that has no receipt. A short count in
   * the sum's own receipt therefore locates the first lane that failed.
   */
  @Kernel
  public static void sum(int lane, Sum sum, int[] input, long[] tallies, long[] sums) {
    long[] total = sum.tally;
    long[] part = sum.part;
    int nonce = input[NONCE];
    int fanIn = input[FAN_IN];
    for (int i = 0; i < total.length; i++) {
      total[i] = 0;
    }
    int rollouts = 0;
    boolean intact = true;
    for (int index = 0; index < fanIn; index++) {
      int at = (lane * fanIn + index) * total.length;
      // All of a tally is loaded before any is used, so that a GPU waits for memory once.
      for (int i = 0; i < part.length; i++) {
        part[i] = tallies[at + i];
      }
      intact &= LaunchProof.isFrom(nonce, part[RECEIPT]);
      long keep = intact ? -1L : 0L;
      rollouts += (int) (part[RECEIPT] & keep);
      for (int i = PLIES; i < total.length; i++) {
        total[i] += part[i] & keep;
      }
    }
    for (int i = PLIES; i < total.length; i++) {
      sums[lane * total.length + i] = total[i];
    }
    sums[lane * total.length + RECEIPT] = LaunchProof.receipt(nonce, rollouts);
  }
}
