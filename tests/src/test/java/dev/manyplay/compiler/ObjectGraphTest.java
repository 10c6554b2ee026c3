package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.Results;
import dev.manyplay.States;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.lang.reflect.Constructor;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds engines and copies against plain Java on an instance that nothing else has touched. */
@Tag(TestDevices.TAG)
class ObjectGraphTest {
  private static final int GRAPHS = Integer.getInteger("manyplay.graphs", 40);
  private static final int ON_DEVICE = 3;

  @TempDir Path folder;

  @Test
  void everyGraphGivesJavasResultOrARefusal() throws Exception {
    ClassLoader loader = compileGraphs(folder, "", false);
    int ran = 0;
    try (Engine jvm = compiling(TestDevices.jvm());
        Engine device = compiling(device())) {
      for (int seed = 0; seed < GRAPHS; seed++) {
        Class<?> type = loader.loadClass("Graph" + seed);
        for (boolean other : new boolean[] {false, true}) {
          try {
            agree(ran < ON_DEVICE ? device : jvm, type, other, RandomGraphs.game(seed));
            ran++;
          } catch (UnsupportedGameException refusal) {
            assertThat(refusal.problems())
                .allMatch(text -> text.matches("(?s).*(read-only|is a record|factory method).*"));
          }
        }
      }
    }
    assertThat(ran).isGreaterThan(GRAPHS);
  }

  @Test
  void whatDevicesRefuseGivesJavasResultOnTheJvmOrFailsTheCheck() throws Exception {
    ClassLoader loader = compileGraphs(folder, "", true);
    int ran = 0;
    try (Engine jvm = Engines.open(TestDevices.jvm())) {
      for (int seed = 0; seed < GRAPHS; seed++) {
        Game game = make(loader.loadClass("Graph" + seed), false);
        Batch batch = Batch.of(game).rolloutsEach(3);
        try {
          if (jvm.rollouts(batch).meanScore(0, 0) == playOut(game)) {
            ran++;
          } else {
            Batch fresh = Batch.of(make(game.getClass(), false));
            assertThat(
                    GameCheck.run(fresh, () -> Engine.builder().devices(Devices.jvm())).problems())
                .as(RandomGraphs.game(seed, true))
                .anyMatch(problem -> problem.contains("static"));
          }
        } catch (UnsupportedGameException refusal) {
          assertThat(refusal).hasMessageMatching("(?s).*(static field|factory method).*");
        }
      }
    }
    assertThat(ran).isGreaterThan(GRAPHS / 2);
  }

  /** Copies need no compiler, so they also meet rules that write to records and shared data. */
  @Test
  void everyCopyIsIndependentOrRefused() throws Exception {
    ClassLoader loader = compileGraphs(folder, "@Shared ", true);
    int ran = 0;
    for (int seed = 0; seed < GRAPHS; seed++) {
      for (boolean other : new boolean[] {false, true}) {
        Game game = make(loader.loadClass("Graph" + seed), other);
        try {
          double first = playOut(States.copy(game));
          double second = playOut(States.copy(game));
          assertThat(playOut(game))
              .as(RandomGraphs.game(seed, true))
              .isEqualTo(first)
              .isEqualTo(second);
          ran++;
        } catch (UnsupportedGameException refusal) {
          assertThat(refusal).hasMessageMatching("(?s).*(static field|factory method).*");
        }
      }
    }
    assertThat(ran).isGreaterThan(GRAPHS);
  }

  @Test
  void everySavedGraphLoadsAndPlaysOnAsItself() throws Exception {
    ClassLoader loader = compileGraphs(folder, "", false);
    int saved = 0;
    for (int seed = 0; seed < GRAPHS; seed++) {
      Class<?> type = loader.loadClass("Graph" + seed);
      Game game = make(type, false);
      game.play(States.legalMoves(game)[0]);
      byte[] bytes;
      try {
        bytes = States.save(make(type, false), game);
      } catch (IllegalArgumentException refusal) {
        assertThat(refusal)
            .hasMessageMatching("(?s).*(devices can hold|static field|factory method|is shared).*");
        continue;
      }
      assertThat(playOut(States.load(make(type, false), bytes)))
          .as(RandomGraphs.game(seed))
          .isEqualTo(playOut(game));
      saved++;
    }
    assertThat(saved).isGreaterThan(GRAPHS / 4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int size = 3; public static final One START = new One(false); | START.size == 3
          public static final One START = new One(false); | START.cells.length == 1
          static final int[] T = {0}; final int[] t = T; int f() { return t[0] = 1; } | f() == T.length
          record R(One game, int[] t) { R { t = t.clone(); } } final R r = new R(this, new int[1]); | r.t()[0] == 0
          record D(int n) {} static final D A = new D(1), B = new D(1); final D d = other ? A : B; | d.n() == A.n() * B.n()
          static class D { int n; D(int m) { n = m; } } static final D A = new D(1), B = new D(2); final D d = other ? A : B; | d.n < A.n + B.n
          @Shared final int[] a = {1}, b = other ? a : new int[] {1}; | a[0] == b[0]
          """)
  void whatCannotShowInTheResultIsNotRefused(String members, String claim) throws Exception {
    Class<?> type = one(members, claim);
    Game first =
        members.contains("START") ? (Game) type.getField("START").get(null) : make(type, false);
    for (Adapter adapter : new Adapter[] {TestDevices.jvm(), device()}) {
      try (Engine engine = Engines.open(adapter)) {
        Results results = engine.rollouts(Batch.of(first, make(type, true)));
        assertThat(results.meanScore(0, 0)).isOne();
        assertThat(results.meanScore(1, 0)).isOne();
      }
    }
    assertThat(playOut(States.copy(first))).isOne();
    assertThat(playOut(first)).isOne();
  }

  /** The only advice that changes what a graph means is to mark a field shared. */
  @Test
  void followingTheAdviceToShareGivesJavasResultOrARefusal() throws Exception {
    ClassLoader loader = compileGraphs(folder, "@Shared ", false);
    int ran = 0;
    try (Engine jvm = compiling(TestDevices.jvm())) {
      for (int seed = 0; seed < GRAPHS; seed++) {
        if (RandomGraphs.game(seed).contains("   final View[]")) {
          try {
            agree(jvm, loader.loadClass("Graph" + seed), false, RandomGraphs.game(seed));
            ran++;
          } catch (UnsupportedGameException refusal) {
            assertThat(refusal.problems()).noneMatch(text -> text.contains("@Shared"));
          }
        }
      }
    }
    assertThat(ran).isPositive();
  }

  private static ClassLoader compileGraphs(
      Path folder, String onRecordArrays, boolean writesToRecord) throws Exception {
    String games =
        IntStream.range(0, GRAPHS)
            .mapToObj(seed -> RandomGraphs.game(seed, writesToRecord))
            .collect(Collectors.joining())
            .replace("   final View[]", onRecordArrays + " final View[]");
    return Sources.compile(folder, "Box", RandomGraphs.TYPES + games).getClassLoader();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          record P(int n) { P { n /= 10; } } static final P S = new P(50); | S.n() == 5
          record P(int n) { P { n /= 10; } } final P p = new P(50); | p.n() == 5
          record P(int[] a) { P { a[0]++; } } final P p = new P(new int[1]); | p.a()[0] == 1
          record V(int[] a) {} final V view = new V(cells); | view.a()[0] == 1
          class J { @Shared final One game = One.this; } final J j = new J(); | j.game.cells[0] == 1
          @Shared final int[] same = cells; | same[0] == 1
          final int[] same = cells; | same[0] == 1
          static class K { static final K A = new K(); } final K kind = K.A; | kind == K.A
          static class K { static final K A = new K(); } @Shared final K kind = K.A; | kind == K.A
          record K(int n) { static final K A = new K(1); } final K kind = K.A; | kind == K.A
          enum E { A; final int[] t = {1}; } final int[] t = E.A.t; | t == E.A.t
          static final int[] T = {1}; final int[] own = T.clone(); | own != T
          enum E { A, B } E f() { E[] e = E.values().clone(); e[0] = e[1]; return e[0]; } | f() == E.B
          enum E { A, B } E f() { E.values()[0] = E.B; return E.values()[0]; } | f() == E.A
          enum E { A, B } | E.values() != E.values()
          final String title = "Nim"; final Object none = null; | title != null && none == null
          enum E { A(g -> g.cells[0]), B(g -> 7); final java.util.function.ToIntFunction<One> f; E(java.util.function.ToIntFunction<One> f) { this.f = f; } } | E.A.f.applyAsInt(this) == 1
          interface F { int f(); } static final F A = () -> 1, B = () -> 2; F now = A; int flip() { now = B; return now.f(); } | now.f() < flip()
          static class K { static final K A = new K(); } final K kind = K.A; | java.util.Optional.of(kind).filter(k -> k == K.A).isPresent()
          static class K { static final K A = new K(); } final K kind = K.A; record R(K k) {} | new R(kind).equals(new R(K.A))
          static class K { static final K A = new K(); } final K kind = K.A; | java.util.List.of(K.A).contains(kind)
          """)
  void whatHoldsInJavaHoldsEverywhere(String members, String claim) throws Exception {
    Class<?> type = one(members, claim);
    for (Adapter adapter : new Adapter[] {TestDevices.jvm(), device()}) {
      try (Engine engine = Engines.open(adapter)) {
        assertThat(agree(engine, type, false, claim)).isOne();
      }
    }
  }

  @Test
  void aKernelServesNoPositionWithOtherAliases() throws Exception {
    Class<?> type =
        one(
            """
            class Team { final int[] gold; Team(int[] g) { gold = g; }
              class Leader { int gold() { return gold[0]; } } }
            final Team red = new Team(cells), blue = new Team(new int[1]);
            final Team.Leader leader = (other ? blue : red).new Leader();
            """,
            "leader.gold() == 1");
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      assertThat(agree(engine, type, false, "red")).isOne();
      assertThat(agree(engine, type, true, "blue")).isZero();
      assertThatThrownBy(() -> engine.rollouts(Batch.of(make(type, false), make(type, true))))
          .hasMessageContaining("position 1 has another layout");
    }
  }

  @Test
  void aLayoutAllowsForReferencesThatOnlyOtherPositionsHold() throws Exception {
    Class<?> type =
        one(
            "static class K { static final K A = new K(); } static class U { final K kind = K.A; } final U unit = new U(); U aim = other ? unit : null; boolean fire() { boolean hit = aim != null && aim.kind == K.A; aim = null; return hit; }",
            "fire()");
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      Results results = engine.rollouts(Batch.of(make(type, false), make(type, true)));
      assertThat(results.meanScore(0, 0)).isZero();
      assertThat(results.meanScore(1, 0)).isOne();
    }
  }

  @Test
  void changingTheArrayOfARecordGivesANewKernel() throws Exception {
    Class<?> type =
        one(
            "record P(int[] a) {} final P p = new P(new int[1]);"
                + " public String toString() { return \"\" + p.a()[0]++; }",
            "p.a()[0] == 1");
    Game changed = make(type, false);
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      assertThat(engine.rollouts(Batch.of(changed)).meanScore(0, 0)).isZero();
      assertThat(changed.toString()).isEqualTo("0");
      assertThat(engine.rollouts(Batch.of(changed)).meanScore(0, 0)).isOne();
      assertThat(engine.rollouts(Batch.of(make(type, false))).meanScore(0, 0)).isZero();
    }
  }

  @Test
  void aPositionThatItsRulesReachThroughAStaticIsRefusedButNotItsCopy() throws Exception {
    Class<?> type = one("public static final One ONLY = new One(false);", "ONLY.cells[0] == 0");
    Game only = (Game) type.getField("ONLY").get(null);
    try (Engine engine = Engines.open(TestDevices.jvm())) {
      assertThatThrownBy(() -> engine.rollouts(Batch.of(only)))
          .isInstanceOf(UnsupportedGameException.class)
          .hasMessageContaining("through a static field");
      assertThat(engine.rollouts(Batch.of(States.copy(only))).meanScore(0, 0)).isOne();
    }
  }

  /** Plain Java keeps the sign of a NaN, which no engine does. */
  @Test
  void theCheckSeesWhereEveryEngineDiffersFromPlainJavaAndRestoresThePosition() throws Exception {
    Game game =
        make(one("", "Float.floatToRawIntBits(Float.intBitsToFloat(-cells[0])) < 0"), false);
    long before = States.hash(game);
    assertThat(GameCheck.run(game).problems()).singleElement().asString().contains("plain Java");
    assertThat(States.hash(game)).isEqualTo(before);
  }

  @Test
  void everyNanIsTheSameHalfFloat() throws Exception {
    assumeTrue(Runtime.version().feature() >= 20);
    Game game =
        make(one("", "Float.floatToFloat16(Float.intBitsToFloat(-cells[0])) == 0x7e00"), false);
    for (Adapter adapter : new Adapter[] {TestDevices.jvm(), device()}) {
      try (Engine engine = Engines.open(adapter)) {
        assertThat(engine.rollouts(Batch.of(game).rolloutsEach(100_000)).meanScore(0, 0)).isOne();
      }
    }
  }

  /** Returns an engine that refuses what the compiler does. */
  private static Engine compiling(Adapter adapter) {
    return Engines.open(new Policy().with(next -> next.devicesRequired = true), adapter);
  }

  private static Adapter device() {
    return TestDevices.require(1).get(0);
  }

  /** Its one move sets {@code cells[0]}, and it scores 1 if the claim then holds. */
  private Class<?> one(String members, String claim) throws Exception {
    return Sources.compile(
        folder,
        "One",
        """
        import dev.manyplay.*;
        class Base { final boolean other; Base(boolean other) { this.other = other; } }
        @Rules(players = 1, maxMoves = 1, maxPlies = 1)
        public class One extends Base implements Game {
          final int[] cells = new int[1];
          %s
          One(boolean other) { super(other); }
          public int player() { return 0; }
          public void moves(Moves out) { out.add(0); }
          public void play(int move) { cells[0] = 1; }
          public boolean isOver() { return cells[0] == 1; }
          public float score(int player) { return %s ? 1 : 0; }
        }
        """
            .formatted(members, claim));
  }

  /** Returns Java's score, once an engine and a copy have given it and left the game untouched. */
  private static double agree(Engine engine, Class<?> type, boolean other, String source)
      throws Exception {
    Game game = make(type, other);
    Results results = engine.rollouts(Batch.of(game).rolloutsEach(3));
    assertThat(results.report().failures()).as(source).isEmpty();
    double ofCopy = playOut(States.copy(game));
    double expected = playOut(game);
    assertThat(results.meanScore(0, 0))
        .as("engine, other = %s%n%s", other, source)
        .isEqualTo(expected);
    assertThat(ofCopy).as("copy, other = %s%n%s", other, source).isEqualTo(expected);
    return expected;
  }

  private static double playOut(Game game) {
    while (!game.isOver()) {
      game.play(0);
    }
    return game.score(0);
  }

  private static Game make(Class<?> type, boolean other) throws Exception {
    Constructor<?> constructor = type.getDeclaredConstructor(boolean.class);
    constructor.setAccessible(true);
    return (Game) constructor.newInstance(other);
  }
}
