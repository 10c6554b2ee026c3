package dev.manyplay.internal.arena;

import dev.manyplay.Game;
import dev.manyplay.States;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.StateLayout;
import java.util.stream.IntStream;

/** Plays a match's random openings on the host, to tell how varied they are. One thread. */
public final class Openings {
  /** Hashes of where a round's random moves lead, and of the way there. */
  record Opening(long position, long path) {}

  private static final int MOST_RANDOM_MOVES = 24;
  private static final double REPEATED_SHARE = 0.05;
  private static final int MOST_SAMPLES = 1 << 14;
  private static final int LENGTH_SAMPLES = 32;
  private static final int FEW_GAMES = 3;
  private static final int MANY_GAMES = 48;
  private static final int SAMPLE_TURNS = 200;

  private final MatchConfig config;
  private final Simulator simulator;
  private final RandomStream choices = new RandomStream();
  private final int words;
  private final int[] starts;
  private final long[] startHashes;
  private final int[] scratch;
  private long path;

  /** The match's openings must share a layout. */
  public Openings(MatchConfig config) {
    this.config = config;
    simulator = new Simulator(States.copy(config.openings.get(0)));
    StateLayout layout = StateLayout.of(simulator.game);
    words = layout.words();
    scratch = new int[words];
    startHashes = new long[config.openings.size()];
    starts = new int[Math.multiplyExact(words, startHashes.length)];
    for (int i = 0; i < startHashes.length; i++) {
      layout.pack(config.openings.get(i), starts, i * words);
      startHashes[i] = hash(starts, i * words);
    }
  }

  /**
   * Returns the fewest random moves after which about one opening in twenty repeats another, but
   * none that would end or decide many games. It depends on the game, its openings, the horizon and
   * the number of games, and not on the seed.
   */
  public int enoughRandomMoves() {
    int rounds = config.games / Math.max(2, config.openings.get(0).players());
    if (rounds <= startHashes.length
        || (gameHasLuck() && gamesThatLuckMakes(MANY_GAMES) == MANY_GAMES)) {
      return 0;
    }
    int moves = 0;
    while (moves < MOST_RANDOM_MOVES && oftenRepeat(moves, rounds) && leavesAGame(moves + 1)) {
      moves++;
    }
    return moves;
  }

  /** Returns whether the same choices lead to different games. */
  boolean gameHasLuck() {
    return gamesThatLuckMakes(FEW_GAMES) > 1;
  }

  /** Returns the hash of the position in which a round's random moves begin. */
  long startHash(int round) {
    return startHashes[round % startHashes.length];
  }

  /** Returns a round's opening, as {@link MatchKernel} plays it in a game without luck. */
  Opening of(int round, int randomMoves) {
    long fate = MatchKernel.fate(config.seed, round);
    walk(round, fate, fate, randomMoves);
    return new Opening(positionHash(), path);
  }

  private long gamesThatLuckMakes(int samples) {
    SeenHashes games = new SeenHashes();
    for (int sample = 0; sample < samples; sample++) {
      walk(0, 0, sample, SAMPLE_TURNS);
      games.add(path ^ positionHash());
    }
    return games.count();
  }

  /** Repeats grow with the square of the rounds, so a sample of their root shows them. */
  private boolean oftenRepeat(int moves, int rounds) {
    int samples = (int) Math.min(16 * Math.sqrt(rounds), MOST_SAMPLES);
    double tolerated = REPEATED_SHARE * samples * samples / rounds;
    SeenHashes positions = new SeenHashes();
    int repeats = 0;
    for (int sample = 0; sample < samples && repeats <= tolerated; sample++) {
      sample(sample, moves);
      repeats += positions.add(positionHash()) ? 0 : 1;
    }
    return repeats > tolerated;
  }

  /** An opening may end one game in eight, and take two fifths of a usual random game. */
  private boolean leavesAGame(int moves) {
    return endedWithin(moves) <= LENGTH_SAMPLES / 8
        && endedWithin((5 * moves - 1) / 2) <= LENGTH_SAMPLES / 2;
  }

  private long endedWithin(int turns) {
    return IntStream.range(0, LENGTH_SAMPLES).filter(sample -> sample(sample, turns)).count();
  }

  private boolean sample(int number, int turns) {
    long fate = MatchKernel.fate(0, number);
    return walk((int) (fate >>> 33), fate, fate, turns);
  }

  /** Plays so many random players' moves from a round's start; returns whether the game ended. */
  private boolean walk(int round, long choiceSeed, long luckSeed, int turns) {
    simulator.slot.load(starts, (round % startHashes.length) * words);
    simulator.random.family(luckSeed, 0);
    simulator.random.start(0);
    choices.family(choiceSeed, 1);
    path = ~startHash(round);
    MoveList legal = simulator.list;
    int turn = 0;
    try {
      for (int ply = 0; !hasEnded(ply, turn); ply++) {
        if (turn == turns) {
          return false;
        }
        boolean chance = simulator.player() == Game.CHANCE;
        simulator.listSomeMoves();
        choices.start(turn);
        int index = chance ? legal.pickIndex(simulator.random) : choices.nextInt(legal.size());
        int move = legal.move(index);
        path = RandomStream.mix(MatchKernel.hashMove(path, ply, move));
        simulator.play(move);
        turn += chance ? 0 : 1;
      }
    } catch (RuntimeException thrownByTheRules) {
      // The match reports it, with its place, if one of the games that count gets there.
    }
    return true;
  }

  private boolean hasEnded(int plies, int turns) {
    return simulator.game.isOver()
        || plies >= simulator.maxPlies
        || (turns >= config.horizon && simulator.game.canScore());
  }

  private long positionHash() {
    simulator.slot.store(scratch, 0);
    return hash(scratch, 0);
  }

  private long hash(int[] state, int at) {
    long hash = 1;
    for (int i = 0; i < words; i++) {
      hash = RandomStream.mix(hash + 1 + state[at + i]);
    }
    return hash;
  }
}
