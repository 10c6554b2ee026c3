package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.AtMost;
import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.GameCheck;
import dev.manyplay.Moves;
import dev.manyplay.Rules;
import dev.manyplay.benchmarks.ArrayBazaar;
import dev.manyplay.games.Bazaar;
import dev.manyplay.testing.TestDevices;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BoundsTest {
  private static final List<String> PLACES =
      List.of(
          "the field Grower.list",
          "the field Grower.bits",
          "the method Grower.local",
          "the method Grower.depth",
          "the class Imp");

  @TempDir Path folder;

  /** Needs so much at one of the places. */
  @Rules(players = 1, maxMoves = 1, maxPlies = 1)
  public static final class Grower implements Game {
    @AtMost(3)
    static final class Imp {
      Imp elder;
    }

    @AtMost(3)
    final List<Integer> list = new ArrayList<>();

    @AtMost(3)
    final BitSet bits = new BitSet();

    Imp youngest;
    int place;
    int amount;
    int reached;

    Grower(int place, int amount) {
      this.place = place;
      this.amount = amount;
    }

    @AtMost(3)
    static int local(int count) {
      Deque<Integer> deque = new ArrayDeque<>();
      while (deque.size() < count) {
        deque.push(1);
      }
      return deque.size();
    }

    @AtMost(3)
    static int depth(int left) {
      return left == 1 ? 1 : 1 + depth(left - 1);
    }

    @Override
    public void play(int move) {
      for (int i = 0; i < amount; i++) {
        switch (place) {
          case 0 -> list.add(i);
          case 1 -> bits.set(i);
          case 2 -> reached = local(amount);
          case 3 -> reached = depth(amount);
          default -> {
            Imp imp = new Imp();
            imp.elder = youngest;
            youngest = imp;
          }
        }
      }
      reached += list.size() + bits.cardinality();
      for (Imp imp = youngest; imp != null; imp = imp.elder) {
        reached++;
      }
    }

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      out.add(0);
    }

    @Override
    public boolean isOver() {
      return reached > 0;
    }

    @Override
    public float score(int player) {
      return Math.min(reached, 4) / 4f;
    }
  }

  private static Engine.Builder on(String device) {
    if (!device.equals("jvm")) {
      TestDevices.require(1);
    }
    return Engine.builder().devices(Devices.of(device)).cacheFolder(TestDevices.cacheFolder());
  }

  @ParameterizedTest
  @ValueSource(strings = {"jvm", "opencl:0"})
  void aBoundCanBeReachedAndNotPassed(String device) {
    try (Engine engine = on(device).open()) {
      for (int place = 0; place < PLACES.size(); place++) {
        Batch full = Batch.of(new Grower(place, 3)).rolloutsEach(100);
        assertThat(engine.rollouts(full).meanScore(0, 0)).isEqualTo(0.75);
        Batch past = Batch.of(new Grower(place, 4)).rolloutsEach(100);
        assertThatThrownBy(() -> engine.rollouts(past))
            .isInstanceOf(IllegalStateException.class)
            .hasMessage("the rules went past @AtMost(3) on " + PLACES.get(place) + "; raise it");
      }
    }
  }

  @Test
  void aCheckMeasuresABoundThatIsTooLow() {
    for (int place = 2; place < PLACES.size(); place += 2) {
      GameCheck check =
          GameCheck.run(Batch.of(new Grower(place, 100)).rolloutsEach(2), () -> on("jvm"));
      assertThat(check.toString())
          .contains(
              "went past @AtMost(3)", "@AtMost(126) on " + PLACES.get(place) + " (needed 100)");
    }
  }

  private GameCheck checkSource(String members, String rule) throws Exception {
    return checkSource(folder, members, rule);
  }

  static GameCheck checkSource(Path folder, String members, String rule) throws Exception {
    String source =
        """
        import dev.manyplay.*;
        import java.util.*;
        @Rules(players = 1, maxMoves = 1, maxPlies = 9)
        public class Loose implements Game {
          int n; %s
          public void play(int move) { n++; %s }
          public int player() { return 0; }
          public void moves(Moves out) { out.add(0); }
          public boolean isOver() { return n == 8; }
          public float score(int player) { return 0; }
        }
        """
            .formatted(members, rule);
    Game game = (Game) Sources.compile(folder, "Loose", source).getConstructor().newInstance();
    return GameCheck.run(Batch.of(game).rolloutsEach(2), () -> on("jvm"));
  }

  @Test
  void aCheckMeasuresEveryMissingBoundAtOnce() throws Exception {
    GameCheck check =
        checkSource(
            "static class Imp { int hit(int d) { return d == 0 ? 0 : hit(d - 1); } } final List<Imp> imps = new ArrayList<>();",
            "imps.add(new Imp()); if (imps.size() > 3) imps.remove(0); new BitSet().set(imps.get(0).hit(n) + 99);");
    assertThat(check.jvmOnly()).hasSize(4);
    assertThat(check.warnings())
        .singleElement()
        .asString()
        .contains(
            "@AtMost(6) on the field Loose.imps (needed 4)",
            "@AtMost(11) on the class Imp (needed 8)",
            "@AtMost(12) on the method Imp.hit (needed 9)",
            "@AtMost(126) on the method Loose.play (needed 100)");
  }

  @Test
  void besideOtherProblemsACheckMeasuresFields() throws Exception {
    GameCheck check =
        checkSource("final List<Long> log = new ArrayList<>();", "log.add(log.stream().count());");
    assertThat(check.toString())
        .contains("stream", "@AtMost(11) on the field Loose.log (needed 8)");
  }

  @Test
  void theDeckBuilderPlaysAsItsTwinOnArrays() {
    try (Engine engine = on("jvm").open()) {
      assertThat(engine.rollouts(Batch.of(new Bazaar()).rolloutsEach(2_000)).checksum())
          .isEqualTo(engine.rollouts(Batch.of(new ArrayBazaar()).rolloutsEach(2_000)).checksum());
    }
  }
}
