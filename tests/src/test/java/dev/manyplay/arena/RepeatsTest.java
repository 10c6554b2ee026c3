package dev.manyplay.arena;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.MatchDetails;
import dev.manyplay.Notation;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hex;
import dev.manyplay.games.Pig;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.search.Strategy;
import dev.manyplay.search.TinyGames;
import dev.manyplay.search.TinyGames.Nim;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Which games are evidence, and how openings keep them so. */
@Timeout(180)
class RepeatsTest {
  private static final Engine ENGINE = Engines.open(TestDevices.jvm());

  @TempDir Path folder;

  @AfterAll
  static void close() {
    ENGINE.close();
  }

  /** A "network" of pure noise. Like a real one, it is a function of the position. */
  static Strategy noise(long salt) {
    return Strategy.uct()
        .rollouts(8)
        .evaluator(
            leaves -> {
              for (int i = 0; i < leaves.size(); i++) {
                long seed = leaves.position(i).toString().hashCode() * 1_000_003L + salt;
                SplittableRandom random = new SplittableRandom(seed);
                float value = random.nextFloat();
                leaves.setValue(i, 0, value);
                if (leaves.position(i).players() > 1) {
                  leaves.setValue(i, 1, 1 - value);
                }
                float[] priors = new float[leaves.moves(i).length];
                for (int move = 0; move < priors.length; move++) {
                  priors[move] = random.nextFloat() + 0.01f;
                }
                leaves.setPriors(i, priors);
              }
              return CompletableFuture.completedFuture(null);
            });
  }

  private static Match noisy(Game start, int pair) {
    return Match.of(start, noise(2L * pair), noise(2L * pair + 1)).gamesInFlight(1);
  }

  @Test
  void noiseIsPromotedNoMoreOftenThanStated() {
    int promoted = 0;
    for (int pair = 0; pair < 40; pair++) {
      // Nine openings for 60 rounds: counting every round promotes seven of these.
      Match match = noisy(new Hex(3), pair).games(120).randomMoves(1);
      Standing standing = ENGINE.match(match.sprt(Sprt.of(Sprt.Model.LOGISTIC, 0, 50))).standing();
      promoted += standing.verdict() == Verdict.PROMOTE ? 1 : 0;
    }
    assertThat(promoted).isLessThanOrEqualTo(2);
  }

  @Test
  void repeatsChangeNeitherTheErrorNorTheRatio() {
    Match match =
        noisy(new ConnectFour(), 0).randomMoves(1).sprt(Sprt.of(Sprt.Model.LOGISTIC, 0, 5));
    Standing few = ENGINE.match(match.games(100)).standing();
    MatchDetails details = ENGINE.matchInDetail(match.games(300));
    Standing many = details.result().standing();
    assertThat(details.distinctGames()).isEqualTo(14);
    assertThat(many.games()).isEqualTo(300);
    assertThat(many.repeatedGames()).isEqualTo(286);
    assertThat(many.elo()).isEqualTo(few.elo());
    assertThat(many.llr()).isEqualTo(few.llr());
  }

  @Test
  void anOpeningCountsOnceInAnyOrderOfItsMoves() {
    MatchDetails details = ENGINE.matchInDetail(noisy(new Hex(2), 0).randomMoves(3).games(400));
    Standing standing = details.result().standing();
    // Two black stones and a white one lie on four cells in 12 ways, each reached in two orders.
    assertThat(details.distinctGames()).isEqualTo(24);
    assertThat(standing.games() - standing.repeatedGames()).isEqualTo(2 * 12);
  }

  @Test
  void defaultOpeningsRarelyRepeatAndLeaveAGame() {
    MatchDetails details =
        ENGINE.matchInDetail(noisy(new ConnectFour(), 0).games(400).keepRecords());
    assertThat(details.randomMoves()).isBetween(4, 8);
    assertThat(details.result().standing().repeatedGames()).isLessThan(40);
    assertThat(details.distinctGames())
        .isEqualTo(details.result().records().stream().map(GameRecord::moves).distinct().count());
    assertThat(details.result().version()).isEqualTo(2);
    assertThat(ENGINE.matchInDetail(noisy(new Hex(3), 0).games(400)).randomMoves()).isBetween(1, 3);
    assertThat(ENGINE.matchInDetail(noisy(new Pig(), 0).games(4).horizon(40)).randomMoves())
        .isZero();
  }

  @Test
  void repeatsOfHonestRandomnessAreEvidence() {
    Strategy random = Strategy.random();
    for (Match match :
        new Match[] {
          Match.of(new Hex(2), random, random),
          Match.of(new Hex(2), noise(0), random),
          noisy(new TinyGames.Bet(), 0)
        }) {
      MatchDetails details = ENGINE.matchInDetail(match.games(200));
      assertThat(details.distinctGames()).isLessThan(30);
      assertThat(details.result().standing().repeatedGames()).isZero();
    }
  }

  @Test
  void endlessRulesEndInAnError() {
    assertThatThrownBy(() -> ENGINE.match(noisy(new Nim(30).trapped(Nim.HANGS), 0).games(8)))
        .hasMessageContaining("TinyGames.java");
  }

  /** The figures are those of the release that wrote the file, which is never written again. */
  @Test
  void aJournalOfFormat1EndsAsItsReleaseWouldEndIt() throws IOException {
    Path file = folder.resolve("journal");
    try (InputStream in = getClass().getResourceAsStream("/arena/format-1-evaluators.journal")) {
      Files.copy(in, file);
    }
    Match match =
        noisy(new ConnectFour(), 0)
            .games(400)
            .sprt(Sprt.of(Sprt.Model.LOGISTIC, 0, 50))
            .journal(file);
    MatchResult result = ENGINE.match(match);
    assertThat(result.resumedGames()).isEqualTo(10);
    assertThat(result.version()).isOne();
    assertThat(result.standing().rounds()).containsExactly(13L, 0L, 15L, 0L, 4L);
    assertThat(result.standing().llr()).hasValue(-2.9511816632078873);
    assertThat(result.standing().checksum()).isEqualTo(-2189095306928077259L);
  }

  @Test
  void aJournalOfFormat2RemembersWhatWasPlayed() throws IOException {
    assertResumes(noisy(new ConnectFour(), 0).randomMoves(1).games(60));
  }

  @Test
  void theHigherScoreWinsAPairOfGamesForOne() throws IOException {
    Game start = new TinyGames.Bet();
    Match match = Match.of(start, Strategy.parse("uct:sims=400"), Strategy.random()).games(400);
    MatchResult result = assertResumes(match.randomMoves(0).keepRecords());
    for (int game = 0; game < 400; game += 2) {
      float challenger = Notation.play(start, result.records().get(game).moves()).score(0);
      float champion = Notation.play(start, result.records().get(game + 1).moves()).score(0);
      double expected = (1 + Math.signum(challenger - champion)) / 2;
      assertThat(result.records().subList(game, game + 2))
          .allMatch(record -> record.result() == expected);
      // Both that bet meet the same luck.
      assertThat(Math.abs(challenger - champion)).isLessThan(1);
    }
    assertThat(result.standing().verdict()).isEqualTo(Verdict.PROMOTE);
  }

  @ParameterizedTest
  @Tag(TestDevices.TAG)
  @MethodSource(TestDevices.EACH_KIND)
  void devicesPlayAGameForOneAsTheJvmDoes(Adapter device) {
    Match match = MatchTest.of(new TinyGames.Bet(), "uct:sims=40", "random").randomMoves(0);
    try (Engine engine = Engines.open(device)) {
      MatchResult result = engine.match(match);
      assertThat(result.report().failures()).isEmpty();
      assertThat(result.standing()).isEqualTo(ENGINE.match(match).standing());
    }
  }

  /** Cuts the journal in the middle of a round. */
  private MatchResult assertResumes(Match match) throws IOException {
    Path file = folder.resolve("journal");
    MatchResult whole = ENGINE.match(match.journal(file));
    assertThat(file).content().startsWith("manyplay journal 2");
    Files.writeString(file, Files.readString(file).replaceFirst("(?s)\n31 .*", "\n"));
    MatchResult resumed = ENGINE.match(match.journal(file));
    assertThat(resumed.resumedGames()).isEqualTo(31);
    assertThat(resumed.standing()).isEqualTo(whole.standing());
    return resumed;
  }
}
