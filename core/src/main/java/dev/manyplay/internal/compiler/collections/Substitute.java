package dev.manyplay.internal.compiler.collections;

import org.jspecify.annotations.Nullable;

/**
 * A substitute as a packed state has it: some words that say what it holds, and a slot for each
 * element that it could hold.
 */
public interface Substitute {
  int word(int index);

  /** Setting all words, in order, also forgets what else the collection remembered. */
  void setWord(int index, int word);

  /** Returns null for a slot that is not in use. */
  default @Nullable Object slot(int index) {
    return null;
  }
}
