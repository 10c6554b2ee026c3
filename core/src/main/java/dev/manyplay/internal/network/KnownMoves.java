package dev.manyplay.internal.network;

import dev.manyplay.internal.layers.NetworkShape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Chooses the moves that get an output of their own. */
final class KnownMoves {
  private KnownMoves() {}

  /** Returns the most frequent moves that there is room for, each with its images, ascending. */
  static int[] choose(Map<Integer, Integer> counts, List<Symmetry> symmetries, int players) {
    int room = NetworkShape.MOST_OUTPUTS - players * players - 1;
    List<Map.Entry<Integer, Integer>> byCount = new ArrayList<>(counts.entrySet());
    byCount.sort(
        Map.Entry.<Integer, Integer>comparingByValue(Comparator.reverseOrder())
            .thenComparing(Map.Entry.comparingByKey()));
    Set<Integer> known = new HashSet<>();
    for (Map.Entry<Integer, Integer> entry : byCount) {
      if (!known.contains(entry.getKey())) {
        List<Integer> orbit = orbit(entry.getKey(), symmetries, room);
        if (known.size() + orbit.size() > room) {
          break;
        }
        known.addAll(orbit);
      }
    }
    return known.stream().mapToInt(Integer::intValue).sorted().toArray();
  }

  private static List<Integer> orbit(int move, List<Symmetry> symmetries, int most) {
    List<Integer> orbit = new ArrayList<>(List.of(move));
    Set<Integer> seen = new HashSet<>(orbit);
    for (int i = 0; i < orbit.size(); i++) {
      for (Symmetry symmetry : symmetries) {
        int image = symmetry.image(orbit.get(i));
        if (seen.add(image)) {
          orbit.add(image);
        }
        if (orbit.size() > most) {
          throw new IllegalArgumentException(
              symmetry + " leads from move " + move + " to ever more moves, and never back");
        }
      }
    }
    return orbit;
  }

  /** Returns the output of each output's image, up to a whole tile. */
  static int[] outputMap(Encoding encoding, Symmetry symmetry) {
    int[] map = IntStream.range(0, NetworkShape.padded(encoding.outputs())).toArray();
    Map<Integer, Integer> origins = new HashMap<>();
    for (int move : encoding.moves()) {
      int image = symmetry.image(move);
      Integer other = origins.put(image, move);
      if (other != null) {
        throw new IllegalArgumentException(
            "%s maps both move %d and move %d to %d".formatted(symmetry, other, move, image));
      }
      map[encoding.moveOutput(move)] = encoding.moveOutput(image);
    }
    return map;
  }
}
