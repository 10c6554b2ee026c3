package dev.manyplay.internal.playout;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/** The maps of move numbers that a game declares. Only the host uses it. */
public final class SymmetryList {
  private static final int MOST = 63;

  private final List<IntUnaryOperator> maps = new ArrayList<>();

  public void add(IntUnaryOperator moves) {
    if (maps.size() == MOST) {
      throw new IllegalArgumentException("symmetries() adds more than " + MOST + " symmetries");
    }
    maps.add(Objects.requireNonNull(moves, "symmetries() adds null"));
  }

  public List<IntUnaryOperator> maps() {
    return List.copyOf(maps);
  }
}
