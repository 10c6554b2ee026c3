package dev.manyplay.arena;

/** Whether the challenger should replace the champion. */
public enum Verdict {
  PROMOTE,
  REJECT,
  UNDECIDED
}
