package dev.manyplay.compiler;

import java.util.List;
import java.util.SplittableRandom;

/**
 * Writes games that create, swap, alias and drop the arrays and collections of their state, also
 * those of units and while only a local, an iterator or a lambda holds one. Each move runs one
 * statement. None can reach a bound, so plain Java gives the right results.
 */
final class RandomContainerGames {
  static final int PLIES = 30;

  private static final String GAME =
      """
      import dev.manyplay.*;
      import java.util.*;
      import java.util.function.*;
      @Rules(players = 1, maxMoves = 1, maxPlies = 30)
      public class Containers implements Game {
        enum Key { A, B, C }
        record Pair(List<Integer> list, int n) {}
        @AtMost(30) static class Unit {
          @AtMost(4) List<Integer> items = new ArrayList<>();
          final int[] stats = {1, 2, 3};
          final Set<Key> marks = EnumSet.of(Key.B);
        }
        @AtMost(4) List<Integer> one = new ArrayList<>(List.of(1, 2)), two = new ArrayList<>();
        @AtMost(4) final List<Integer> fixed = new ArrayList<>(List.of(7));
        @AtMost(4) List<Integer> current = one;
        @AtMost(4) final Map<Key, List<Integer>> piles = new EnumMap<>(Key.class);
        @AtMost(3) List<Unit> units = new ArrayList<>(List.of(new Unit()));
        @AtMost(3) Deque<Long> queue = new ArrayDeque<>();
        @AtMost(40) BitSet bits = new BitSet();
        BitSet oldBits;
        Map<Key, Integer> counts = new EnumMap<>(Key.class);
        int[] cells = new int[3], before;
        final int[] home = {4, 5, 6};
        int[][] grid = new int[2][3];
        Key[] keys = new Key[2];
        int ply;
        long h;
        Unit unit(int x) { return units.get((x & 7) %% units.size()); }
        static Key key(int x) { return Key.values()[(x & 7) %% 3]; }
        static void push(List<Integer> list, int x) { if (list.size() == 4) list.remove(0); list.add(x & 15); }
        static List<Integer> odd(List<Integer> list) { List<Integer> kept = new ArrayList<>(); for (int n : list) if (n %% 2 == 1) kept.add(n); return kept; }
        void see(List<Integer> list) { h = h * 5 + (list == one ? 1 : 0) + (list == current ? 2 : 0); for (int n : list) h = h * 31 + n; }
        void see(int[] array) { h = h * 31 + array[0] + 3 * array[1] + 7 * array[2] + (array == cells ? 11 : 0); }
        @AtMost(3) void renew(int depth) { if (depth > 0) { queue = new ArrayDeque<>(List.of((long) depth)); renew(depth - 1); h += queue.peek(); } }
        @AtMost(4) public void play(int x) {
          ply++;
          switch ((x >>> 8) %% %s) {
      %s    }
        }
        public int player() { return 0; }
        public void moves(Moves out) { out.add(0); }
        public boolean isOver() { return ply == 30; }
        public float score(int player) { return 0; }
      }
      """;

  /** $L is a list and $A an array, either of which can be assigned, and # is a number. */
  private static final List<String> STATEMENTS =
      List.of(
          "push($L, #); push($L, #); $A[# & 1] += #;",
          "$L = new ArrayList<>();",
          "$L = new ArrayList<>($L); push($L, #);",
          "List<Integer> t = one; one = two; two = t;",
          "$L = $L; $L = (# & 3) == 0 ? fixed : odd($L);",
          "List<Integer> t = $L; one = new ArrayList<>(); two = odd(t); current = odd(two); push(t, #); see(t);",
          "for (int n : odd($L)) { $L = new ArrayList<>(List.of(n, n + 1)); h += n; }",
          "Iterator<Integer> it = $L.iterator(); one = two = current = new ArrayList<>(); one = odd(fixed); while (it.hasNext()) h = h * 3 + it.next();",
          "List<Integer> t = $L; IntSupplier size = t::size; t = null; one = two = current = new ArrayList<>(); two = odd(one); h += size.getAsInt();",
          "Pair pair = new Pair($L, #); one = two = current = new ArrayList<>(); two = odd(fixed); see(pair.list());",
          "List<List<Integer>> all = new ArrayList<>(); for (int i = 0; i < 3; i++) { all.add(one); one = new ArrayList<>(List.of(i)); } two = all.get(# & 1); see(all.get(2));",
          "push(piles.computeIfAbsent(key(#), k -> new ArrayList<>()), #); $L = piles.getOrDefault(key(#), one); piles.remove(key(#));",
          "if (units.size() == 3) units.remove(# & 1); Unit born = new Unit(); born.stats[0] = #; units.add(born); born.marks.add(key(#));",
          "List<Unit> kept = new ArrayList<>(); for (Unit u : units) if (kept.isEmpty() || u.marks.size() < 2) kept.add(0, u); units = kept;",
          "$A = new int[3]; see($A);",
          "$A = $A.clone(); $A[2]++;",
          "before = $A; $A = (# & 1) == 0 ? home : unit(#).stats; see(before);",
          "int[] t = $A; cells = before = new int[] {#, 1, 2}; grid[0] = new int[3]; grid[1] = cells.clone(); see(t);",
          "int[][] next = new int[2][3]; for (int i = 0; i < 6; i++) next[i / 3][i % 3] = grid[i % 2][i / 2] + i; grid = next;",
          "int[][] rows = new int[3][3]; rows[0][0] = 1; rows[1][1] = 2; cells = rows[# & 1]; see(rows[2]); grid = new int[][] {rows[1], $A};",
          "Key[] t = new Key[2]; t[0] = keys[1]; t[1] = key(#); keys = t;",
          "oldBits = bits; bits = (# & 1) == 0 ? (BitSet) bits.clone() : new BitSet(); bits.set(8 + (# & 31));",
          "Map<Key, Integer> next = new EnumMap<>(Key.class); counts.forEach((k, n) -> next.put(key(n), n + 1)); next.put(key(#), # & 7); counts = next;",
          "renew(# & 2); queue = new ArrayDeque<>(queue); if (queue.size() < 3) queue.push(h);");

  private static final List<String> LISTS = List.of("one", "two", "current", "unit(#).items");
  private static final List<String> ARRAYS = List.of("cells", "grid[# & 1]");

  private RandomContainerGames() {}

  /** Returns the class {@code Containers}, with a random share of the statements. */
  static String source(long seed, double share) {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder cases = new StringBuilder();
    int count = 0;
    for (String statement : STATEMENTS) {
      if (count == 0 || random.nextDouble() < share) {
        String text = fill(fill(statement, "$L", LISTS, random), "$A", ARRAYS, random);
        text =
            fill(text, "#", List.of("(x >>> 3)", "(x >>> 13)", "(x >>> 19)", "(x >>> 25)"), random);
        cases.append("case %s -> { %s }\n".formatted(count++, text));
      }
    }
    return GAME.formatted(count, cases);
  }

  private static String fill(
      String text, String mark, List<String> choices, SplittableRandom random) {
    StringBuilder filled = new StringBuilder(text);
    for (int at = filled.indexOf(mark); at >= 0; at = filled.indexOf(mark)) {
      filled.replace(at, at + mark.length(), choices.get(random.nextInt(choices.size())));
    }
    return filled.toString();
  }
}
