package dev.manyplay.compiler;

import java.util.SplittableRandom;

/**
 * Writes seeded Java programs over collections, records that outlive loops, and recursion. No
 * collection can reach its bound, so the JDK's own classes give the right results.
 */
final class RandomCollectionPrograms {
  private static final int STATEMENTS = 7;
  private static final String HEADER =
      """
      import dev.manyplay.AtMost;
      import java.util.*;
      class Programs {
        enum Suit { A, B { int rank() { return 7; } }, C, D; int rank() { return ordinal(); } }
        record Card(Suit suit, int n) {}
        record Pair(Card card, Long weight) {}
        static final Card ACE = new Card(Suit.C, 1);
        static final List<Card> TABLE = new ArrayList<>(List.of(ACE, new Card(null, 2)));
        static final EnumSet<Suit> RED = EnumSet.of(Suit.B, Suit.D);
        static final Map<Suit, Integer> COST = new EnumMap<>(Map.of(Suit.A, 3, Suit.D, 500));
        static final BitSet MASK = BitSet.valueOf(new long[] {0x5A5A_0000_F00FL});
        static Suit suit(int x) { return Suit.values()[x & 3]; }
        static Card card(int x) { return x % 7 == 0 ? ACE : new Card(suit(x >> 1), x & 3); }
        static long of(Card card) { return card == null ? -1 : card.n * 9 + (card.suit == null ? 8 : card.suit.rank()); }
        static long of(Boolean flag) { return flag ? 1 : 0; }
        static long of(Integer n) { return n == null ? -77 : n; }
        @AtMost(5) static long tree(int depth, int x, List<Card> path) {
          if (depth == 0) return path.size() + x;
          int[] sums = {x, 1};
          for (Card card : List.of(card(x), card(x + depth))) {
            if (card.n == 2) continue;
            List<Card> longer = new ArrayList<>(path);
            longer.add(card);
            sums[card.n & 1] += 3 * tree(depth - 1, x * 5 + 1, longer) + of(longer.get(0));
            if (sums[0] % 11 == 0) break;
          }
          return sums[0] * 7L + sums[1];
        }
        @AtMost(8) static Pair even(int n) { return n == 0 ? null : new Pair(odd(n - 1), (long) n); }
        static Card odd(int n) {
          int[] sum = {n};
          EnumSet.range(Suit.A, suit(n & 1)).forEach(s -> sum[0] += n > 1 ? even(n / 2).card.n + s.rank() : 1);
          return new Card(suit(n), sum[0]);
        }
        @AtMost(9) static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
        @AtMost(4) static int nested(int n) { return n == 0 ? 1 : fib(n + 2) * nested(n - 1) + fib(n); }
        @dev.manyplay.internal.kernel.Kernel
        static void run(int lane, long[] in, long[] out) {
          int a = (int) in[4 * lane + 1], b = (int) in[4 * lane + 2];
          out[lane] = switch ((int) in[4 * lane]) {
      """;

  /** Each family declares its collections, lists its statements, and sums up. */
  private static final String[] FAMILIES = {
    """
    List<Card> list = new ArrayList<>(TABLE), other = new ArrayList<>(3); Card last = null;
    list.add(card(#));
    list.add(# & 1, card(#));
    h += of(list.set((# & 7) % list.size(), card(#)));
    if (list.size() > 2) last = list.remove(# & 1);
    h += of(list.remove(card(#))) + of(list.contains(last));
    h += list.indexOf(card(#)) * 5 + list.lastIndexOf(ACE);
    other.clear(); other.addAll(list); h += of(other.equals(list)); other.add(last);
    h += of(list.containsAll(other)) + of(other.removeAll(TABLE)) + of(other.retainAll(list));
    { int k = # & 3; h += of(list.removeIf(c -> c.n == k && list.size() > 2)); list.add(ACE); }
    list.sort(Comparator.comparingInt(Card::n));
    list.sort(Comparator.comparing((Card c) -> of(c) & 1).reversed().thenComparing(c -> -c.n));
    list.replaceAll(c -> new Card(c.suit, c.n + 1 & 3));
    for (Iterator<Card> it = list.iterator(); it.hasNext(); ) if ((last = it.next()).n == (# & 3)) it.remove();
    for (Card c : list) if (c.n == (# & 15)) list.remove(c);
    Collections.fill(other, ACE); Collections.addAll(other, last, card(#)); other.forEach(c -> list.remove(c));
    Collections.reverse(list); Collections.swap(list, 0, # & 1);
    h += of(Collections.max(list, Comparator.comparingInt(Card::n))) + Collections.frequency(list, ACE);
    for (Card c : list) h = h * 31 + of(c); h += of(last) + other.size();
    """,
    """
    Deque<Integer> deque = new ArrayDeque<>(List.of(1, 2)); List<Integer> list = new ArrayList<>(); Integer sum = 0;
    deque.addFirst(# & 7);
    deque.offer(# & 7); deque.push(#);
    h += of(deque.poll()) * 3 + of(deque.peekLast());
    h += of(deque.removeAll(List.of(1, # & 7))) + of(deque.containsAll(List.of(2))) + of(deque.offerFirst(3)) + deque.element(); list.clear(); deque.forEach(list::add);
    h += of(deque.pollLast()) * 3 + of(deque.peek());
    if ((# & 3) == 0) sum += deque.pop() + deque.getLast();
    h += of(deque.contains(# & 7)) + of(deque.remove(# & 7));
    { int k = # & 3; h += of(deque.removeIf(n -> (n & 3) == k)); }
    for (Iterator<Integer> it = deque.descendingIterator(); it.hasNext(); ) if (((sum += it.next()) & 3) == 1) it.remove();
    list.clear(); list.addAll(deque); Collections.sort(list); list.add(sum); h += Collections.min(list);
    list.add((# & 3) == 0 ? null : 4); h += list.indexOf(null); list.remove(Integer.valueOf(4)); list.remove(null);
    for (int n : deque) h = h * 31 + n; for (Integer n : list) h = h * 7 + of(n); h += sum;
    """,
    """
    Map<Suit, Integer> map = new EnumMap<>(Suit.class); EnumSet<Suit> set = EnumSet.of(Suit.C);
    h += of(map.put(suit(#), #));
    h += of(map.merge(suit(#), # & 3, (x, y) -> x + y == 3 ? null : x + y));
    h += of(map.remove(suit(#))) + of(map.getOrDefault(suit(#), 5)) + of(COST.get(suit(#)));
    h += of(map.computeIfAbsent(suit(#), Suit::rank)) + of(map.putIfAbsent(suit(#), null));
    h += of(map.compute(suit(#), (s, n) -> n == null ? 1 : null)) + of(map.computeIfPresent(suit(#), (s, n) -> n + 1)) + of(map.replace(suit(#), 2));
    { Map<Suit, Integer> copy = new EnumMap<>((EnumMap<Suit, Integer>) map); map.clear(); copy.forEach((s, n) -> map.put(suit(s.rank() + 1), n)); }
    { EnumSet<Suit> all = EnumSet.allOf(Suit.class).clone(); all.removeIf(s -> set.contains(s)); h += all.size() + of(EnumSet.noneOf(Suit.class).isEmpty()); }
    map.putAll(COST); map.replaceAll((s, n) -> n == null ? 0 : n + s.rank());
    for (Map.Entry<Suit, Integer> e : map.entrySet()) h += of(e.setValue(e.getKey().rank() + #));
    for (Suit s : map.keySet()) { h = h * 3 + s.rank(); map.remove(suit(#)); }
    h += of(map.containsKey(suit(#))) + of(map.containsValue(500)) + map.size();
    h += of(set.add(suit(#))) + 2 * of(set.remove(suit(#))) + 4 * of(RED.contains(suit(#)));
    { EnumSet<Suit> rest = EnumSet.complementOf(set); rest.removeAll(RED); set.clear(); set.addAll(rest); }
    h += of(set.retainAll(EnumSet.of(suit(#), Suit.A, Suit.B))) + of(set.equals(RED)) + of(set.containsAll(map.keySet()));
    for (Suit s : set) { h = h * 5 + s.rank(); set.add(suit(#)); }
    for (Integer n : map.values()) h = h * 31 + of(n); for (Suit s : EnumSet.copyOf(set)) h = h * 5 + s.rank();
    """,
    """
    BitSet bits = new BitSet(), other = (BitSet) MASK.clone();
    bits.set(# & 63);
    bits.flip(# & 63); other.set(# & 63, (# & 1) == 0);
    bits.set(# & 31, 31 + (# & 31));
    bits.clear(# & 15, 12 + (# & 127)); other.clear(# & 255);
    other.flip(# & 7, 7 + (# & 31));
    bits.xor(other);
    bits.or(MASK); other.andNot(bits);
    bits.and(other);
    h += bits.nextSetBit(# & 127) * 100 + other.nextClearBit(# & 127);
    h += bits.previousSetBit((# & 127) - 1) * 100 + other.previousClearBit((# & 127) - 1);
    h += of(bits.get(# % 200)) + of(bits.intersects(other)) * 2 + of(other.equals(MASK)) * 4 + of(bits.isEmpty());
    for (int i = bits.nextSetBit(0); i >= 0; i = bits.nextSetBit(i + 1)) h = h * 3 + i; h += other.length() * 64 + other.cardinality();
    """,
    """
    Pair pair = new Pair(ACE, 1L); Optional<Card> best = Optional.empty(); Card[] cards = new Card[4];
    h += fib(# & 7) + nested(# & 3);
    h += tree(# & 3, #, TABLE.size() > 5 ? TABLE : List.of());
    pair = Optional.ofNullable(even(# & 15)).orElse(pair);
    pair = new Pair(cards[# & 3], pair.weight + of(pair.card));
    cards[# & 3] = card(#);
    Arrays.sort(cards, Comparator.comparingLong(c -> of(c) & 3));
    if (best.isEmpty() || of(best.get()) < (# & 31)) best = Optional.ofNullable(pair.card);
    h += of(pair.equals(new Pair(cards[0], 1L)));
    for (Card c : cards) h = h * 31 + of(c); h += of(pair.card) + pair.weight + of(best.orElse(null));
    """
  };

  /** How many cases a source has. */
  static final int CASES = FAMILIES.length;

  private RandomCollectionPrograms() {}

  /**
   * Returns a class {@code Programs} whose kernel {@code run} has a program for each case, with a
   * random share of the statements.
   */
  static String source(long seed, double share) {
    SplittableRandom random = new SplittableRandom(seed);
    StringBuilder text = new StringBuilder(HEADER);
    for (int i = 0; i < CASES; i++) {
      text.append("case " + i + " -> m" + i + "(a, b);\n");
    }
    text.append("default -> 0; };\n}\n");
    for (int i = 0; i < CASES; i++) {
      String[] lines = FAMILIES[i].split("\n", -1);
      int statements = lines.length - 3;
      text.append("@AtMost(64) static long m" + i + "(int a, int b) {\nlong h = 0;\n" + lines[0]);
      // Each turn runs one statement, so that the inputs choose among all orders of them.
      text.append("\nfor (int turn = 0; turn < " + STATEMENTS + "; turn++) {\n")
          .append("a = a * 1103515245 + b + " + random.nextInt() + ";\nh *= 3;\n")
          .append("switch ((a >>> 16) % " + statements + ") {\n");
      for (int line = 0; line < statements; line++) {
        if (line > 0 && random.nextDouble() >= share) {
          continue;
        }
        text.append("case " + line + " -> { ");
        for (char c : lines[1 + line].toCharArray()) {
          text.append(
              c == '#' ? "((a >>> " + random.nextInt(3, 24) + ") - " + random.nextInt(3) + ")" : c);
        }
        text.append(" }\n");
      }
      text.append("}\n}\n" + lines[1 + statements] + "\nreturn h;\n}\n");
    }
    return text.append("}\n").toString();
  }
}
