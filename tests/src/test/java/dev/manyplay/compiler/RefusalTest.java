package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.UnsupportedGameException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  @TempDir Path folder;

  /** The members stand on line 5, and the rule, which play() calls on line 7, on line 6. */
  private List<String> problems(String members, String rule) throws Exception {
    String source =
        """
        import dev.manyplay.*;
        import java.util.*;
        @Rules(players = 2, maxMoves = 2, maxPlies = 9)
        public class Bad implements Game {
          int n; %s
          void rule(int move) { %s }
          public void play(int move) { rule(move); }
          public int player() { return 0; }
          public void moves(Moves out) { out.add(1); }
          public boolean isOver() { return n > 3; }
          public float score(int player) { return 0; }
        }
        """
            .formatted(members == null ? "" : members, rule);
    Game game = (Game) Sources.compile(folder, "Bad", source).getConstructor().newInstance();
    UnsupportedGameException refusal =
        catchThrowableOfType(UnsupportedGameException.class, () -> Engine.kernelSource(game));
    assertThat(refusal).as("the refusal").isNotNull();
    return refusal.problems();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          | n += ("a" + move).length(); | builds a string | use numbers or enums
          | n += "abc".charAt(move); | String.charAt | use numbers or enums
          | n += new ArrayList<Integer>().size(); | without a bound | @AtMost(n) on the method Bad.rule
          | n += new HashSet<Integer>().size(); | creates a java.util.HashSet | EnumSet
          @AtMost(2) final List<Long> l = new ArrayList<>(); | n += l.stream().count(); | Collection.stream | a loop
          @AtMost(2) final List<Long> l = new ArrayList<>(); | Collections.shuffle(l); | shuffle | Playout
          record P(int x) {} P p = new P(1), q; | if (p == q) q = p = new P(n); | by identity | use equals
          static final BitSet B = new BitSet() {}; @AtMost(1) final BitSet b = new BitSet(); | b.and(B); | cannot hold | own class
          static final List<Long> L = new ArrayList<>(); @Shared final List<Long> l = L; | if (l == L) n++; | by identity | use equals
          static class U {} U u; | u = new U(); | keeps a new U in Bad.u | @AtMost(n) on the class U
          @AtMost(2) static class U {} | ((java.util.function.Supplier<U>) U::new).get(); | method reference | a lambda
          | n += (int) (Math.random() * 2); | Math.random | Playout
          | n += (int) Math.exp(move); | Math.exp | ExactMath
          | Integer a = move, b = n; if (a == b) n++; | by identity | use equals
          | Runnable r = null; while (n < move) { int k = n++; r = r == null ? () -> n += k : r; } | outlives | before that
          | if (move > 0) rule(move - 1); | recursion | @AtMost(n) on the method Bad.rule
          static final List<Long> L = new LinkedList<>(); | n += L.size(); | List.size | use an array
          static final List<int[]> L = new ArrayList<>(List.of(new int[1], new int[1])); | n += L.size(); | List.size | an array
          static final List<Long> L = new ArrayList<>(List.of(1L)); | L.set(0, 2L); | writes to Bad.L, | ordinary field
          static final List<int[]> L = List.of(new int[1]); | n += L.size(); | can change | an array
          | n += new Object() {}.hashCode(); | Object.hashCode | of your own
          static int count; | count++; | mutable static field count | static final
          static final int[] T = {1, 2}; | T[move] = 2; | writes to Bad.T | ordinary field
          @Shared final int[] map = {1, 2}; | map[move]++; | writes to Bad.map | ordinary field
          static final int[] T = {1}; final int[] t = T; | t[0] += T[0]; | writes to Bad.t | ordinary
          transient int calls; | calls++; | transient field calls | remove transient
          | n += new int[move].length; | size is not a constant | @Shared final int
          | n += new int[1 << 20].length; | 1048576 elements | smaller
          | try { n /= move; } catch (RuntimeException e) { n++; } | try | test the condition
          | Runnable r = () -> n++, s = r; if (r == s) n++; | by identity | use equals
          static final Runnable[] R = {() -> {}, () -> {}}; | R[0].run(); | cannot be told | List.of
          static final Runnable R = "".isEmpty() ? () -> {} : () -> {}; | R.run(); | be told | List.of
          @Shared final Runnable r = () -> n++; | r.run(); | captures an object | as an argument
          static final Comparator<Long> C = Comparator.comparing(x -> x); | C.reversed(); | JDK made | rules
          | System.out.println(move); | System.out | remove it
          int[] last; @Shared final int k = Integer.parseInt("2"); | last = new int[k]; | keeps a new int[] in Bad | size it by a literal
          | int[] a = {0}; while (n < move) a = new int[] {a[0] + n++}; | outlives | before that
          """)
  void namesThePlaceThePathAndTheWayOut(String members, String rule, String what, String instead)
      throws Exception {
    assertThat(problems(members, rule))
        .singleElement()
        .asString()
        .startsWith("Bad.rule(Bad.java:6): ")
        .contains(what, instead, "called from Bad.play(Bad.java:7)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          final List<Integer> log = new ArrayList<>(); | without a bound | @AtMost(n) on the field Bad.log
          @AtMost(1) final List<Integer> log = new ArrayList<>(List.of(1, 2)); | Bad.log holds 2 | @AtMost
          final List<Integer> log = new LinkedList<>(); | Bad.log is a java.util.List | transient
          static final List<Long> L = new ArrayList<>(); @AtMost(2) final List<Long> l = L; void change() { L.size(); } | of a static | @Shared
          Object cells = new int[1]; void change() { cells = null; } | Bad.cells changes | declare it with that class
          record U(int[] stats) {} U u = new U(new int[1]); void change() { u = null; } | Bad.u.stats | out of records
          record P(int x) { P { x++; } } P at = new P(1); void change() { at = null; } | Bad.at is a P | its constructor
          @Shared int size; | Bad.size is @Shared but not final | make it final
          final byte[] big = new byte[65_533]; | takes 65537 bytes | 64 KiB
          """)
  void namesTheFieldThatCannotBeState(String members, String what, String instead)
      throws Exception {
    String rule = members.contains("change()") ? "change();" : "n++;";
    assertThat(problems(members, rule)).first().asString().contains(what, instead);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          @AtMost(4) int[] f(int d) { return d == 0 ? new int[1] : f(d - 1); } | n += f(move)[0]; | outlives the call
          @AtMost(4) void f(int d, int[][] up) { up[0] = new int[1]; if (d > 0) f(d - 1, new int[1][]); } | f(move, new int[1][]); | its own
          @AtMost(4) void f(int d) { g(d); } @AtMost(4) void g(int d) { if (d > 1) g(d - 1); else if (d > 0) f(0); } | f(move); | another recursion
          """)
  void refusesRecursionThatItsStackCannotHold(String members, String rule, String what)
      throws Exception {
    assertThat(problems(members, rule)).anySatisfy(problem -> assertThat(problem).contains(what));
  }

  @Test
  void listsEveryProblemAtOnce() throws Exception {
    assertThat(problems("static int count;", "n += Math.random(); count++; n += Math.sin(n);"))
        .hasSize(3);
  }

  @Test
  void listsProblemsBehindARefusedCall() throws Exception {
    String members =
        "abstract static class Unit { abstract int hit(); } static class Knight extends Unit { int hit() { return (int) Math.pow(2, 3); } } static final Map<Integer, Unit> UNITS = new HashMap<>();";
    assertThat(
            problems(
                members,
                "n += UNITS.get(move).hit(); UNITS.keySet().forEach(k -> n += Math.cos(k));"))
        .satisfiesExactly(
            first -> assertThat(first).contains("Map.get"),
            second -> assertThat(second).contains("ExactMath.pow"),
            third -> assertThat(third).contains("Map.keySet"),
            fourth -> assertThat(fourth).contains("ExactMath.cos"));
  }

  @ParameterizedTest
  @CsvSource({"400, 1, nested deeper than the limit of 256", "40, 2, limit of 200000 calls"})
  void refusesChainsAndTreesOfCalls(int depth, int callsEach, String what) throws Exception {
    StringBuilder members = new StringBuilder("static void m0() {}");
    for (int i = 1; i <= depth; i++) {
      members
          .append("static void m" + i + "() {")
          .append(("m" + (i - 1) + "();").repeat(callsEach))
          .append('}');
    }
    assertThat(problems(members.toString(), "m" + depth + "();"))
        .singleElement()
        .asString()
        .contains(what);
  }
}
