package dev.manyplay.internal.swarm;

import dev.manyplay.internal.swarm.kernel.Layout.TraitEdit;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.eclipse.collections.impl.set.mutable.primitive.IntHashSet;
import org.jspecify.annotations.Nullable;

/**
 * The edits of traits since the checkpoint, by the step that they come before. Devices get just
 * these, and a replay gets them again, so an edit needs no new checkpoint.
 */
final class TraitJournal {
  private static final int LEAST_FOR_A_STEP = 4096;
  private static final int LEAST_IN_ALL = 1 << 16;
  private static final int MOST_UNUSED = 4;

  /** The edits before one step, and those that undo them, laid out as {@link TraitEdit} says. */
  static final class Batch {
    int[] edits = {};
    int size;
    private int[] undoing = new int[16 * TraitEdit.WORDS];
  }

  private final NavigableMap<Long, Batch> batches = new TreeMap<>();

  /** Forgotten batches, so that a game which edits all agents in every frame allocates none. */
  private final Deque<Batch> unused = new ArrayDeque<>();

  /** The slots of the newest batch. */
  private final IntHashSet slots = new IntHashSet();

  private int size;

  /** Beyond this many edits before a step, it is quicker to send the store's pages. */
  static int mostForAStep(int agents) {
    return Math.max(LEAST_FOR_A_STEP, agents / 32);
  }

  /** Notes that a slot's traits are about to change, or returns false if there is no room. */
  boolean note(long step, int slot, AgentStore store) {
    Batch batch = batches.get(step);
    if (batch == null) {
      batch = unused.isEmpty() ? new Batch() : unused.pop();
      batch.size = 0;
      batches.put(step, batch);
      slots.clear();
    }
    if (batch.size >= mostForAStep(store.size()) || size >= Math.max(LEAST_IN_ALL, store.size())) {
      return false;
    }
    if (slots.add(slot)) {
      int at = batch.size++ * TraitEdit.WORDS;
      batch.undoing =
          at < batch.undoing.length ? batch.undoing : Arrays.copyOf(batch.undoing, 2 * at);
      record(slot, store, batch.undoing, at);
      size++;
    }
    return true;
  }

  /** Takes down what the slots noted for a step have become. */
  void complete(long step, AgentStore store) {
    Batch batch = batches.get(step);
    if (batch != null) {
      batch.edits =
          batch.edits.length < batch.undoing.length ? new int[batch.undoing.length] : batch.edits;
      for (int at = 0; at < batch.size * TraitEdit.WORDS; at += TraitEdit.WORDS) {
        record(batch.undoing[at + TraitEdit.SLOT], store, batch.edits, at);
      }
    }
  }

  @Nullable Batch before(long step) {
    return batches.get(step);
  }

  /** Returns the steps from this one to the next with edits, or the largest long if none has. */
  long stepsToNextEdit(long step) {
    Long next = batches.higherKey(step);
    return next == null ? Long.MAX_VALUE : next - step;
  }

  /** Returns the traits as they were at the checkpoint. */
  int[] undone(AgentStore store) {
    int[] traits = size == 0 ? store.traits : store.traits.clone();
    for (Batch batch : batches.descendingMap().values()) {
      for (int at = 0; at < batch.size * TraitEdit.WORDS; at += TraitEdit.WORDS) {
        int to = batch.undoing[at + TraitEdit.SLOT] * Traits.WORDS;
        System.arraycopy(batch.undoing, at + TraitEdit.TRAITS, traits, to, Traits.WORDS);
      }
    }
    return traits;
  }

  void forgetBefore(long checkpoint) {
    while (!batches.isEmpty() && batches.firstKey() < checkpoint) {
      Batch batch = batches.pollFirstEntry().getValue();
      size -= batch.size;
      if (unused.size() < MOST_UNUSED) {
        unused.push(batch);
      }
    }
  }

  /** Leaves it to the store to send what is noted. The checkpoint must be up to date. */
  void handOver(AgentStore store) {
    for (Batch batch : batches.values()) {
      for (int edit = 0; edit < batch.size; edit++) {
        store.changedTraits.set(
            batch.undoing[edit * TraitEdit.WORDS + TraitEdit.SLOT] / AgentStore.PAGE);
      }
    }
    forgetBefore(Long.MAX_VALUE);
  }

  private static void record(int slot, AgentStore store, int[] edits, int at) {
    edits[at + TraitEdit.SLOT] = slot;
    System.arraycopy(store.traits, slot * Traits.WORDS, edits, at + TraitEdit.TRAITS, Traits.WORDS);
  }
}
