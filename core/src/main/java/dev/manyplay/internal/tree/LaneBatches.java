package dev.manyplay.internal.tree;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.state.Words;

/**
 * A batched search in one lane, a leaf at a time. Each leaf is scored at once, but its scores wait
 * until the host's pipeline would have had them, so both grow the same tree. The state lies in the
 * words after the tree: a header and two batches.
 */
@Terminates
public final class LaneBatches {
  private static final int ORDERED = 0;
  private static final int SPENT = 2;
  private static final int LEAVES = 4;

  /** The leaves of the newest batch that are still to be selected. */
  private static final int UNSELECTED = 5;

  // Counts of batches.
  private static final int BEGUN = 6;
  private static final int RECEIVED = 7;
  private static final int HEADER_WORDS = 8;

  // A batch begins with these, and its leaves follow.
  private static final int COUNT = 0;
  private static final int ROLLOUTS_EACH = 1;
  private static final int BATCH_WORDS = 2;

  private static final int NODE = 0;
  private static final int OVER = 1;
  private static final int LEARNER = 2;
  private static final int SCORES = 3;

  private final Search search;
  private final SearchSettings settings;
  private final int[] words;
  private final int at;
  private final int leafWords;

  /** The settings must be those of the player who searches. */
  public LaneBatches(Search search, SearchSettings settings) {
    this.search = search;
    this.settings = settings;
    words = search.tree.words;
    at = search.tree.base + settings.get(SearchSettings.TREE_WORDS);
    leafWords = SCORES + search.tree.shape.players;
  }

  /** Returns the words that it takes beside a tree of at most so many leaves. */
  public static int words(TreeShape shape, int leaves) {
    return HEADER_WORDS
        + 2 * (BATCH_WORDS + BatchDefaults.width(leaves) * (SCORES + shape.players));
  }

  public void clear() {
    for (int i = 0; i < HEADER_WORDS; i++) {
      words[at + i] = 0;
    }
  }

  /** Begins a batch unless one is under way, and returns the next leaf's number. */
  public int admit(Simulator simulator) {
    int leaves = words[at + LEAVES];
    if (words[at + UNSELECTED] == 0) {
      long left = rolloutsAfter(ORDERED);
      int each = (int) Math.min(settings.rolloutsPerLeaf(leaves), left);
      int leavesLeft = (int) Math.min((left - 1) / each + 1, Integer.MAX_VALUE);
      int count = Math.min(settings.width(leaves), search.admit(leavesLeft, simulator.random));
      count = (int) Math.min(count, left / each);
      int batch = batch(words[at + BEGUN]++);
      words[batch + COUNT] = count;
      words[batch + ROLLOUTS_EACH] = each;
      words[at + UNSELECTED] = count;
      charge(ORDERED, (long) count * each);
    }
    settings.tuneFor(words[batch(words[at + BEGUN] - 1) + ROLLOUTS_EACH]);
    return leaves;
  }

  /** Keeps the scores of the leaf just selected, and backs up the batches whose turn has come. */
  public void backUp(int leaf, int[] scores, boolean over) {
    int batch = batch(words[at + BEGUN] - 1);
    int entry = batch + BATCH_WORDS + (words[batch + COUNT] - words[at + UNSELECTED]) * leafWords;
    words[entry + NODE] = leaf;
    words[entry + OVER] = over ? 1 : 0;
    words[entry + LEARNER] = search.learner();
    for (int seat = 0; seat < scores.length; seat++) {
      words[entry + SCORES + seat] = scores[seat];
    }
    words[at + LEAVES]++;
    words[at + UNSELECTED]--;
    while (!search.isSolved() && !maySelect() && batchesOut() > 0) {
      receive();
    }
  }

  /** Counts a step that has shortened a proof. */
  public void chargeStep() {
    charge(SPENT, settings.rolloutsPerLeaf(0));
  }

  /** Returns whether the budget allows another leaf or, once the root is proven, another step. */
  public boolean hasBudget() {
    return search.isSolved() ? rolloutsAfter(SPENT) >= settings.rolloutsPerLeaf(0) : maySelect();
  }

  private boolean maySelect() {
    return words[at + UNSELECTED] > 0
        || (batchesOut() < settings.get(SearchSettings.DEPTH)
            && rolloutsAfter(ORDERED) > 0
            && (batchesOut() == 0 || !search.needsAllScores()));
  }

  private void receive() {
    int batch = batch(words[at + RECEIVED]++);
    for (int i = 0; i < words[batch + COUNT]; i++) {
      int entry = batch + BATCH_WORDS + i * leafWords;
      boolean over = words[entry + OVER] != 0;
      search.backUp(words[entry + NODE], words, entry + SCORES, over, words[entry + LEARNER]);
    }
    charge(SPENT, (long) words[batch + COUNT] * words[batch + ROLLOUTS_EACH]);
  }

  private int batchesOut() {
    return words[at + BEGUN] - words[at + RECEIVED];
  }

  private int batch(int number) {
    int widest = BatchDefaults.width(settings.get(SearchSettings.LEAVES));
    return at + HEADER_WORDS + (number & 1) * (BATCH_WORDS + widest * leafWords);
  }

  private long rolloutsAfter(int counter) {
    return settings.rollouts() - Words.getLong(words, at + counter);
  }

  private void charge(int counter, long rollouts) {
    Words.putLong(words, at + counter, Words.getLong(words, at + counter) + rollouts);
  }
}
