package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.games.Clans;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.search.TinyGames.Nim;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JournalTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());

  private Path file;
  private Match match;

  @BeforeEach
  void prepare(@TempDir Path folder) {
    file = folder.resolve("match.journal");
    match = of(new ConnectFour(), "uct:sims=24");
  }

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  private Match of(Game start, String challenger) {
    return MatchTest.of(start, challenger, "uct:sims=8")
        .sprt(Sprt.of(Sprt.Model.NORMALIZED, 0, 30))
        .keepRecords()
        .journal(file);
  }

  @Test
  void resumesToTheSameEndFromAnyTear() throws IOException {
    MatchResult whole = ENGINE.match(match);
    byte[] bytes = Files.readAllBytes(file);
    assertThat(whole.standing().verdict()).isEqualTo(Verdict.PROMOTE);
    assertThat(ENGINE.match(match).resumedGames()).isEqualTo(whole.standing().games());

    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 24; trial++) {
      int length =
          trial < 4
              ? 70 * trial
              : bytes.length - (trial < 8 ? trial - 3 : random.nextInt(bytes.length - 400));
      // After a power cut, the end of a file can be zeros.
      byte[] torn = Arrays.copyOf(Arrays.copyOf(bytes, length), length + (trial > 16 ? 500 : 0));
      Files.write(file, torn);
      MatchResult resumed = ENGINE.match(match);
      assertThat(resumed.standing()).isEqualTo(whole.standing());
      assertThat(resumed.records()).isEqualTo(whole.records());
      assertThat(resumed.resumedGames()).isLessThan(whole.standing().games());
      assertThat(file).hasBinaryContent(bytes);
    }
  }

  /** Users hold such files, so these are never written again. The figures are their release's. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          format-1         | uct:sims=24              | gumbel:sims=8      | 20 | 66fc1ca24964ba3e
          format-1-batches | uct:rollouts=400,width=4 | uct:sims=60,leaf=3 | 8  | 3436b60bd9b0ec30
          format-1-hearts  | uct:sims=300,memory=8192 | gumbel:rollouts=20 | 4  | d4b9b2838c848b77
          format-1-priors  | uct:rollouts=6,horizon=4,priors=2/0/0/0/0/-1 | random | 4 | 15496fa9600b6666
          """)
  void aJournalOfFormat1EndsAsItsReleaseWouldEndIt(
      String name, String challenger, String champion, int games, String checksum)
      throws IOException {
    try (InputStream stored = getClass().getResourceAsStream("/arena/" + name + ".journal")) {
      Files.copy(stored, file);
    }
    boolean clans = name.endsWith("priors");
    Game start = clans ? new Clans() : name.endsWith("hearts") ? new Hearts() : new ConnectFour();
    Match same = MatchTest.of(start, challenger, champion).games(games).journal(file);
    MatchResult resumed = ENGINE.match(clans ? same.horizon(40) : same);
    assertThat(resumed.resumedGames()).isBetween(1L, games - 1L);
    assertThat(resumed.version()).isOne();
    assertThat(Long.toHexString(resumed.standing().checksum())).isEqualTo(checksum);
  }

  @Test
  void keepsTheGamesOfAnInterruptedMatch() {
    match = MatchTest.of(new ConnectFour(), "uct:sims=24", "random").games(3000).journal(file);
    Match stopping = match.onProgress(standing -> Thread.currentThread().interrupt());
    assertThatThrownBy(() -> ENGINE.match(stopping)).isInstanceOf(CancellationException.class);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(ENGINE.match(match).resumedGames()).isPositive();
  }

  @Test
  void resumesAfterWindowsHasSavedIt() throws IOException {
    MatchResult whole = ENGINE.match(match);
    Files.writeString(file, "\uFEFF" + Files.readString(file).replace("\n", "\r\n"));
    assertThat(ENGINE.match(match).resumedGames()).isEqualTo(whole.standing().games());
  }

  @Test
  void refusesAnotherMatch() throws IOException {
    ENGINE.match(match);
    assertRefused(match.seed(1), "\"seed: 0\", and this match has \"seed: 1\"");
    assertRefused(match.games(5000), "games: 5000");
    assertRefused(match.randomMoves(3), "random moves: 3");
    assertRefused(match.horizon(9), "horizon: 9");
    assertRefused(match.trinomialSprt(Sprt.of(Sprt.Model.NORMALIZED, 0, 30)), "by games");
    assertRefused(of(new ConnectFour(), "uct:sims=24,c=1"), "challenger");
    assertRefused(of(new Nim(9), "uct:sims=24"), "game: ");
  }

  @Test
  void refusesDamageAndOtherFiles() throws IOException {
    ENGINE.match(match);
    String text = Files.readString(file);
    Files.writeString(file, text.replace("\n3 ", "\n3 9"));
    assertRefused(match, "damaged in line 16");
    Files.writeString(file, text.replaceFirst("\n3 .*", ""));
    assertRefused(match, "damaged in line 16");
    Files.writeString(file, text.replace("journal 2", "journal 3"));
    assertRefused(match, "format 3");
    Files.writeString(file, "my notes");
    assertRefused(match, "not a journal");
  }

  @Test
  void refusesAJournalInUse() {
    Match nested =
        match.onProgress(
            standing ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> ENGINE.match(match))
                    .withMessageContaining("in use"));
    assertThat(ENGINE.match(nested).standing().verdict()).isEqualTo(Verdict.PROMOTE);
  }

  private void assertRefused(Match other, String complaint) throws IOException {
    byte[] before = Files.readAllBytes(file);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> ENGINE.match(other))
        .withMessageContainingAll(file.toString(), complaint);
    assertThat(file).hasBinaryContent(before);
  }
}
