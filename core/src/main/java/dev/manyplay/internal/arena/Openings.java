package dev.manyplay.internal.arena;

import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.engine.RuleExceptions;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.StateCodec;
import dev.manyplay.internal.state.Words;
import java.util.Arrays;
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
  private final GameKernel kernel;
  private final int words;
  private final int[] starts;
  private final long[] startHashes;
  private final int[] walk;
  private long path;

  /** Whether the rules have thrown. Reaching the loop limit is slow, so sampling then stops. */
  private boolean broken;

  /** The match's openings must share a layout. */
  public Openings(MatchConfig config) {
    this.config = config;
    kernel =
        KernelCache.forGame(
            OpeningKernel.class,
            "walk",
            "",
            config.openings.get(0),
            copy -> new Object[] {new OpeningKernel.Workspace(copy)});
    StateCodec layout = kernel.layout();
    words = layout.words();
    walk = new int[OpeningKernel.STATE + words];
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
    for (int sample = 0; sample < samples && !broken; sample++) {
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
    return broken || walk((int) (fate >>> 33), fate, fate, turns);
  }

  /** Plays so many random players' moves from a round's start; returns whether the game ended. */
  private boolean walk(int round, long choiceSeed, long luckSeed, int turns) {
    Arrays.fill(walk, 0);
    walk[OpeningKernel.TURNS] = turns;
    walk[OpeningKernel.HORIZON] = config.horizon;
    Words.putLong(walk, OpeningKernel.CHOICE_SEED, choiceSeed);
    Words.putLong(walk, OpeningKernel.LUCK_SEED, luckSeed);
    System.arraycopy(
        starts, (round % startHashes.length) * words, walk, OpeningKernel.STATE, words);
    // What the rules throw, the match reports with its place, if a game that counts gets there.
    Throwable thrown = RuleExceptions.thrownBy(() -> kernel.runOnHost(0, 1, (Object) walk));
    broken |= thrown != null;
    path = RandomStream.mix(~startHash(round) + Words.getLong(walk, OpeningKernel.PATH));
    return walk[OpeningKernel.GOES_ON] == 0;
  }

  private long positionHash() {
    return hash(walk, OpeningKernel.STATE);
  }

  private long hash(int[] state, int at) {
    long hash = 1;
    for (int i = 0; i < kernel.layout().contentWords(); i++) {
      hash = RandomStream.mix(hash + 1 + state[at + i]);
    }
    return hash;
  }
}
