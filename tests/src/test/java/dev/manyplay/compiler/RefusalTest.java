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
          | n += new ArrayList<Integer>().size(); | creates a java.util.ArrayList | use an array
          | n += (int) (Math.random() * 2); | Math.random | Playout
          | n += (int) Math.exp(move); | Math.exp | ExactMath
          | Integer boxed = move; n += boxed; | Integer.valueOf | without boxing
          | if (move > 0) rule(move - 1); | recursion | write a loop
          static final List<Long> L = List.of(1L); | n += L.size(); | List.size | use an array
          static int count; | count++; | mutable static field count | static final
          static final int[] T = {1, 2}; | T[move] = 2; | writes to Bad.T | ordinary field
          @Shared final int[] map = {1, 2}; | map[move]++; | writes to Bad.map | ordinary field
          static final int[] T = {1}; final int[] t = T; | t[0] += T[0]; | writes to Bad.t | ordinary
          transient int calls; | calls++; | transient field calls | remove transient
          | n += new int[move].length; | size is not a constant | @Shared final int
          | n += new int[1 << 20].length; | 1048576 elements | smaller
          | try { n /= move; } catch (RuntimeException e) { n++; } | try | test the condition
          | Runnable r = () -> n++; r.run(); | lambda | write a loop
          | System.out.println(move); | System.out | remove it
          final int[][] g = new int[2][2]; | g[0] = g[move]; | replaces an object in Bad.g | copy
          | int[] a = {0}; while (n < move) a = new int[] {a[0] + n++}; | outlives | before the loop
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
          final List<Integer> log = new ArrayList<>(); | Bad.log is a java.util.List | transient
          int[] cells = new int[2]; | Bad.cells is not final | make it final
          final int[][] rows = new int[2][]; | Bad.rows[] is null | constructor
          record P(int x) {} P at = new P(1); | Bad.at is a record | its components
          @Shared int size; | Bad.size is @Shared but not final | make it final
          final byte[] big = new byte[65_533]; | takes 65537 bytes | 64 KiB
          """)
  void namesTheFieldThatCannotBeState(String members, String what, String instead)
      throws Exception {
    assertThat(problems(members, "n++;")).singleElement().asString().contains(what, instead);
  }

  @Test
  void listsEveryProblemAtOnce() throws Exception {
    assertThat(problems("static int count;", "n += Math.random(); count++; n += Math.sin(n);"))
        .hasSize(3);
  }
}
