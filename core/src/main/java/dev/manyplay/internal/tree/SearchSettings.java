package dev.manyplay.internal.tree;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.state.Words;

/** A view of one player's settings in a kernel's input, so that changing them compiles nothing. */
public final class SearchSettings {
  public static final int ALGORITHM = 0;
  public static final int CONSIDERED = 1;
  public static final int EXPLORATION = 2;
  public static final int FLAGS = 3;

  /** The batches that {@link LaneBatches} may have out. */
  public static final int DEPTH = 4;

  public static final int ROLLOUTS_PER_LEAF = 5;
  public static final int HORIZON = 6;
  public static final int PRIORS_AT = 7;
  public static final int PRIORS_PER_PLAYER = 8;

  /** The most leaves of a search that runs whole in one lane; 0 if the host runs it. */
  public static final int LEAVES = 9;

  public static final int TREE_WORDS = 10;

  // For a network only.
  public static final int GUMBEL_NOISE = 11;

  /** Where the network's table of moves begins, or 0 for a player without one. */
  public static final int MOVE_TABLE_AT = 12;

  /** The length of a row of its outputs. */
  public static final int OUTPUTS = 13;

  // For RootBiases.
  public static final int BIAS = 14;
  public static final int VARIETY = 15;
  public static final int SLIP_CHANCE = 16;

  /** The budget of {@link LaneBatches}, in two words. */
  public static final int ROLLOUTS = 17;

  public static final int WORDS = 19;

  /** The flag of a search of one leaf at a time, with one rollout that goes on with its stream. */
  public static final int SEQUENTIAL = 1;

  /** The flag of a search that uses {@link ProofShortener}. */
  public static final int SHORTENS = 2;

  // The flags of what BatchDefaults decides. Without the first, the width is 1.
  public static final int AUTOMATIC_WIDTH = 4;
  public static final int AUTOMATIC_LEAF = 8;
  public static final int AUTOMATIC_EXPLORATION = 16;

  /** The flag of a search that uses {@link WinningMoves}. */
  public static final int LOOKS_AHEAD = 32;

  private final int[] words;
  private int at;

  /** The rollouts of each leaf, where a lane has overruled the words; else 0. */
  private int tuned;

  public SearchSettings(int[] words) {
    this.words = words;
  }

  /** Turns to the settings that begin at this word. */
  public void view(int at) {
    this.at = at;
    tuned = 0;
  }

  public boolean is(Algorithm algorithm) {
    return get(ALGORITHM) == algorithm.code;
  }

  public int get(int setting) {
    return words[at + setting];
  }

  /** Lets the rules see this player's personality priors. */
  public void givePriors(Simulator simulator) {
    simulator.priors.view(words, get(PRIORS_AT), get(PRIORS_PER_PLAYER));
  }

  public boolean has(int flag) {
    return (get(FLAGS) & flag) != 0;
  }

  /** Returns the rollouts of the leaves being selected. */
  public int rolloutsPerLeaf() {
    return tuned == 0 ? get(ROLLOUTS_PER_LEAF) : tuned;
  }

  /** Returns the rollouts of each leaf of a batch that begins in a tree of so many. */
  int rolloutsPerLeaf(int leaves) {
    return has(AUTOMATIC_LEAF) ? BatchDefaults.rolloutsPerLeaf(leaves) : get(ROLLOUTS_PER_LEAF);
  }

  int width(int leaves) {
    return has(AUTOMATIC_WIDTH) ? BatchDefaults.width(leaves) : 1;
  }

  long rollouts() {
    return Words.getLong(words, at + ROLLOUTS);
  }

  /** Acts as if written for leaves of so many rollouts, since a lane cannot change its input. */
  void tuneFor(int rolloutsPerLeaf) {
    tuned = rolloutsPerLeaf;
  }

  float exploration() {
    return tuned != 0 && has(AUTOMATIC_EXPLORATION)
        ? BatchDefaults.exploration(tuned)
        : real(EXPLORATION);
  }

  float real(int setting) {
    return Float.intBitsToFloat(get(setting));
  }
}
