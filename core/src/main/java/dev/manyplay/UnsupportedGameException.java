package dev.manyplay;

import java.util.List;

/** Says, before any work starts, why a game's state or code cannot run where it was asked to. */
public final class UnsupportedGameException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final String[] problems;

  /** Creates the exception from one description for each problem. */
  public UnsupportedGameException(List<String> problems) {
    super(String.join("\n", problems));
    this.problems = problems.toArray(new String[0]);
  }

  /** Returns every problem found, each with its place and what to write instead. */
  public List<String> problems() {
    return List.of(problems);
  }
}
