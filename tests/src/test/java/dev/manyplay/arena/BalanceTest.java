package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Notation;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.Shared;
import dev.manyplay.arena.BalanceResult.MoveUse;
import dev.manyplay.arena.BalanceResult.Score;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.search.Strategy;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class BalanceTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());

  /** Each turn chance offers two of eight cards, which are worth 3 and a die, but for card 5. */
  @Rules(players = 2, maxMoves = 8, maxPlies = 16)
  public static final class Draft implements Game, Counted {
    @Shared private final int planted;
    private final int[] points = new int[2];
    private int offer;
    private int ply;

    public Draft(int planted, int komi) {
      this.planted = planted;
      points[0] = 3;
      points[1] = komi;
    }

    @Override
    public int player() {
      return ply % 2 == 0 ? CHANCE : (ply / 2) % 2;
    }

    @Override
    public void moves(Moves out) {
      for (int card = 0; card < 8; card++) {
        if (ply % 2 == 0 || card == offer || card == (offer + 1) % 8) {
          out.add(card);
        }
      }
    }

    @Override
    public void play(int move) {
      if (ply % 2 == 0) {
        offer = move;
      } else {
        points[player()] += move == 5 ? planted : 3;
      }
      ply++;
    }

    @Override
    public void play(int move, Playout playout) {
      if (ply % 2 == 1) {
        points[player()] += playout.nextInt(6);
      }
      play(move);
    }

    @Override
    public boolean isOver() {
      return ply == 16;
    }

    @Override
    public float score(int player) {
      return 0.5f + 0.5f * Integer.signum(points[player] - points[1 - player]);
    }

    @Override
    public String moveName(int move) {
      return "<card " + move + ">";
    }

    @Override
    public Map<String, Integer> counters() {
      return Map.of("points", points[0] + points[1]);
    }
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  private static BalanceResult study(Game start, String player, int games) {
    return ENGINE.balance(Balance.of(start, Strategy.parse(player)).games(games)).join();
  }

  @Test
  void findsAPlantedCard() {
    List<MoveUse> moves = study(new Draft(8, 3), "uct:sims=60", 1000).moves();
    MoveUse best = moves.get(0);
    assertThat(best.name()).isEqualTo("<card 5>");
    assertThat((double) best.chosen() / (double) best.offered()).isGreaterThan(0.8);
    assertThat(moves.subList(1, 8))
        .allSatisfy(move -> assertThat(move.score().high()).isLessThan(best.score().low()));
    assertThat(study(new Draft(3, 3), "uct:sims=60", 1000).moves())
        .allSatisfy(move -> assertThat(move.score().mean()).isCloseTo(0.5, within(0.06)));
  }

  @Test
  void countsWhatTheRulesImplyOverSeveralBlocks() {
    BalanceResult result = study(new Draft(3, 3), "random", 70_000);
    assertThat(result.lengths()).isEqualTo(Map.of(8, 70_000L));
    assertThat(result.distinctGames()).isEqualTo(70_000);
    assertThat(result.unfinishedGames()).isZero();
    assertThat(result.moves().stream().mapToLong(MoveUse::offered).sum()).isEqualTo(16 * 70_000);
    assertThat(result.moves().stream().mapToLong(MoveUse::chosen).sum()).isEqualTo(8 * 70_000);
    assertThat(result.counters().get("points").getAverage()).isCloseTo(6 + 8 * 5.5, within(0.1));
  }

  @Test
  void horizonsAndRandomOpeningsAreNoDecisions() {
    Balance study = Balance.of(new ConnectFour(), Strategy.random()).games(9);
    BalanceResult result = ENGINE.balance(study.horizon(5).randomMoves(2)).join();
    assertThat(result.lengths()).isEqualTo(Map.of(5, 9L));
    assertThat(result.unfinishedGames()).isEqualTo(9);
    assertThat(result.moves()).hasSize(7).allMatch(move -> move.offered() == 27);
  }

  @Test
  void intervalsCoverTheTruthAsOftenAsTheySay() {
    Balance study = Balance.of(new Draft(3, 3), Strategy.random()).games(100);
    int covered = 0;
    for (int seed = 0; seed < 200; seed++) {
      Score seat = ENGINE.balance(study.seed(seed)).join().seats().get(0);
      covered += seat.low() < 0.5 && 0.5 < seat.high() ? 1 : 0;
    }
    assertThat(covered).isBetween(181, 198);
    assertThat(study(new Draft(3, -99), "random", 3).seats().get(0).low()).isLessThan(0.5);
  }

  @Test
  void devicesPlayTheGamesOfTheJvm() {
    Balance study = Balance.of(new Draft(8, 3), Strategy.parse("uct:sims=10")).games(101);
    try (Engine devices = Engines.open(new Policy(), TestDevices.require(1))) {
      assertThat(devices.balance(study).join().checksum())
          .isEqualTo(ENGINE.balance(study).join().checksum())
          .isNotEqualTo(ENGINE.balance(study.seed(1)).join().checksum());
    }
  }

  @Test
  void aGameThatIsOverIsRefused() {
    Game over = Notation.play(new ConnectFour(), "1212121");
    assertThatThrownBy(() -> study(over, "random", 1)).hasMessageContaining("already over");
  }

  private static Cli sweep(String values, Path page) {
    return Cli.run(
        "balance",
        Draft.class.getName(),
        "-P",
        "planted=3",
        "--sweep",
        values,
        "--player",
        "random",
        "--devices",
        "jvm",
        "--json",
        "--html",
        page);
  }

  @Test
  void aSweepFindsTheFairKomi(@TempDir Path folder) throws IOException {
    Path page = folder.resolve("page.html");
    JsonNode sweep = sweep("komi=1,3,5", page).expect(0).json().get("sweep");
    assertThat(sweep)
        .filteredOn(
            one ->
                one.at("/seats/0/low").asDouble() < 0.5 && one.at("/seats/0/high").asDouble() > 0.5)
        .map(one -> one.get("value").asText())
        .containsExactly("3");
    String html = Files.readString(page);
    assertThat(html).contains("komi=5: seat 1", "&lt;card 5&gt;").doesNotContain("<card", "NaN");

    assertThat(sweep("komi=1,x", page).expect(2).err()).contains("komi", "\"x\"");
    assertThat(sweep("komi", page).expect(2).err()).contains("NAME=A,B,C");
    assertThat(page).hasContent(html);
  }
}
