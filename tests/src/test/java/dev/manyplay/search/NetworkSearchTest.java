package dev.manyplay.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.Report;
import dev.manyplay.States;
import dev.manyplay.arena.Dealer;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hearts;
import dev.manyplay.games.Othello;
import dev.manyplay.games.Pig;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.GameSurvey;
import dev.manyplay.internal.network.Model;
import dev.manyplay.learn.Network;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import dev.manyplay.testing.SampleModels;
import dev.manyplay.testing.TestDevices;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class NetworkSearchTest {
  private static final Engine HOST = Engine.builder().devices(Devices.jvm()).hostThreads(2).open();
  private static final Encoding FOUR = GameSurvey.of(new ConnectFour(), 0).encoding();

  @AfterAll
  static void close() {
    HOST.close();
  }

  @Tag(TestDevices.TAG)
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void theTreeIsTheSameOnEveryDevice(Adapter real) throws IOException {
    try (Engine engine = Engines.open(new FakeDevice("card", true, 1024, real))) {
      for (Game game : List.of(new ConnectFour(), new Pig(), new Hearts())) {
        Game position = afterChance(game);
        Network network = random(GameSurvey.of(game, 0).encoding(), 64, 1);
        for (Strategy strategy :
            List.of(
                Strategy.policy(network).seed(3),
                Strategy.gumbel().rollouts(32).network(network),
                Strategy.uct().rollouts(300).batchWidth(100).network(network),
                Strategy.uct().rollouts(100).memoryCap(1 << 15).network(network))) {
          SearchResult expected = HOST.search(position, strategy);
          SearchResult found = engine.search(position, strategy);
          assertSameTree(found, expected);
          assertThat(found.report().failures()).isEmpty();
          assertThat(work(found, "card")).isPositive().isEqualTo(work(expected, "jvm"));
        }
      }
    }
  }

  @Test
  void outputsAreScoresForTheMoverAndPriors() throws IOException {
    NetworkShape shape = FOUR.shape(64, 0);
    int[] biases = new int[shape.biasCount()];
    biases[shape.biasesAt(1) + FOUR.moveOutput(5)] = 3 * NetworkShape.BIAS_ONE;
    biases[shape.biasesAt(1) + FOUR.moveOutput(1)] = 2 * NetworkShape.BIAS_ONE;
    biases[shape.biasesAt(1) + FOUR.valueOutput(1, 0)] = NetworkShape.BIAS_ONE;
    biases[shape.biasesAt(1) + FOUR.valueOutput(1, 1)] = -2 * NetworkShape.BIAS_ONE;
    Network network = load(new Model(FOUR, shape, new byte[shape.weightCount()], biases));

    SearchResult two = HOST.search(new ConnectFour(), Strategy.uct().rollouts(2).network(network));
    assertThat(two.move()).isEqualTo(5);
    assertThat(two.value()).isCloseTo(1 / (1 + Math.exp(-1)), within(1e-5));

    // One searcher plays the likeliest legal move each time, also from a subtree that it has seen.
    Searcher policy = HOST.searcher(Strategy.policy(network));
    Game position = new ConnectFour();
    for (int expected : new int[] {5, 5, 5, 5, 5, 5, 1, 1}) {
      SearchResult result = policy.search(position);
      assertThat(result.move()).isEqualTo(expected);
      assertThat(result.rollouts()).isEqualTo(1);
      assertThat(result.value()).isCloseTo(position.player() == 0 ? 0.5 : 0.119_203, within(1e-5));
      position.play(expected);
      policy.played(expected);
    }
  }

  @Test
  void aWinThatTheNetworkOverlooksIsTakenAndBlocked() throws IOException {
    NetworkShape shape = FOUR.shape(64, 0);
    int[] biases = new int[shape.biasCount()];
    biases[shape.biasesAt(1) + FOUR.moveOutput(0)] = -12 * NetworkShape.BIAS_ONE;
    Network blind = load(new Model(FOUR, shape, new byte[shape.weightCount()], biases));
    Game toWin = Notation.play(new ConnectFour(), "171716");
    Game toBlock = Notation.play(new ConnectFour(), "17171");
    assertThat(HOST.search(toWin, Strategy.policy(blind)).move()).isNotZero();
    for (Strategy search :
        List.of(
            Strategy.gumbel().simulations(8),
            Strategy.uct().simulations(30),
            Strategy.uct().rollouts(60).batchWidth(8))) {
      SearchResult won = HOST.search(toWin, search.network(blind));
      assertThat(won.move()).as("%s", search).isZero();
      assertThat(won.value()).isEqualTo(1);
      assertThat(won.rollouts()).isEqualTo(1);
      assertThat(HOST.search(toBlock, search.network(blind)).move()).as("%s", search).isZero();
    }
    // A match plays it in a lane. The challenger takes each seat once.
    Strategy inLane = Strategy.uct().simulations(2).network(blind);
    MatchResult match = HOST.match(Match.of(toWin, inLane, inLane).games(2).randomMoves(0));
    assertThat(match.wholeGamesOnDevices()).isTrue();
    assertThat(match.report().devices().get(0).work()).isEqualTo(2);
  }

  @Test
  void weightsStayOnADeviceUntilOthersTakeTheirPlace() throws IOException {
    FakeDevice card = FakeDevice.gpu("card");
    AtomicInteger uploads = new AtomicInteger();
    int weights = FOUR.shape(192, 1).weightCount();
    card.driver =
        (number, commands, honestly) -> {
          for (Command command : commands) {
            if (command instanceof Command.Write write && write.count() == weights) {
              uploads.incrementAndGet();
            }
          }
          return honestly.get();
        };
    try (Engine engine = Engines.open(card)) {
      Strategy first = Strategy.uct().rollouts(100).network(random(FOUR, 192, 0));
      engine.search(new ConnectFour(), first);
      engine.search(new ConnectFour(), first);
      assertThat(uploads).hasValue(1);
      int full = 0;
      for (int seed = 1; seed < 8; seed++) {
        Strategy other = Strategy.gumbel().rollouts(8).network(random(FOUR, 192, seed));
        assertSameTree(
            engine.search(new ConnectFour(), other), HOST.search(new ConnectFour(), other));
        full = seed == 3 ? card.handles.get() : full;
      }
      assertThat(card.handles).hasValue(full);
      assertSameTree(
          engine.search(new ConnectFour(), first), HOST.search(new ConnectFour(), first));
    }
    assertThat(card.handles).hasValue(0);
  }

  @Test
  void aDeviceThatFailsChangesNothing() throws IOException {
    Strategy strategy = Strategy.uct().rollouts(400).network(random(FOUR, 64, 2));
    SearchResult expected = HOST.search(new ConnectFour(), strategy);
    for (Reason reason : List.of(Reason.LOST, Reason.OUT_OF_MEMORY)) {
      FakeDevice card = FakeDevice.gpu("card");
      try (Engine engine = Engines.open(card)) {
        engine.search(new ConnectFour(), strategy.rollouts(1));
        int failsAt = card.executes.get() + 5;
        card.driver =
            (number, commands, honestly) -> {
              if (number == failsAt) {
                throw FakeDevice.failure(reason);
              }
              return honestly.get();
            };
        SearchResult found = engine.search(new ConnectFour(), strategy);
        assertSameTree(found, expected);
        assertThat(found.report().failures()).isNotEmpty();
      }
    }
  }

  @Test
  void theJvmCoversForACardThatIsBuilding() throws IOException {
    Strategy strategy = Strategy.uct().rollouts(200).network(random(FOUR, 64, 2));
    FakeDevice card = FakeDevice.gpu("card");
    card.onLoad =
        () -> {
          throw FakeDevice.hang();
        };
    try (Engine engine = Engines.open(card)) {
      SearchResult found =
          engine.searcher(strategy).search(new ConnectFour(), Budget.of(Duration.ofHours(1), 200));
      assertSameTree(found, HOST.search(new ConnectFour(), strategy));
      assertThat(work(found, "jvm")).isPositive();
    }
  }

  @Test
  void aDeviceWithWrongOutputsIsFoundOut() throws IOException {
    Strategy strategy = Strategy.uct().rollouts(100).network(random(FOUR, 64, 2));
    FakeDevice card = FakeDevice.gpu("card");
    card.driver =
        (number, commands, honestly) -> {
          Timings timings = honestly.get();
          // Only in a search's batch, which has two launches, so the self-tests pass.
          if (commands.stream().filter(Command.Launch.class::isInstance).count() == 2) {
            for (Command command : commands) {
              if (command instanceof Command.Read read && read.array() instanceof short[] outputs) {
                outputs[read.to()]++;
              }
            }
          }
          return timings;
        };
    try (Engine engine = Engines.open(card)) {
      SearchResult found = engine.search(new ConnectFour(), strategy);
      assertSameTree(found, HOST.search(new ConnectFour(), strategy));
      assertThat(found.report().failures())
          .anyMatch(failure -> failure.message().contains("a network's outputs differ"));
    }
  }

  @Test
  void aCpuDriverLeavesTheNetworkToTheHostAndTheReportSaysSo() throws IOException {
    try (Engine engine = Engines.open(FakeDevice.cpu("driver"))) {
      SearchResult result =
          engine.search(
              new ConnectFour(), Strategy.gumbel().rollouts(9).network(random(FOUR, 64, 0)));
      assertThat(work(result, "driver")).isZero();
      assertThat(work(result, "jvm")).isEqualTo(9);
    }
  }

  @Test
  void aDeadlineEndsABatchThatIsFarLonger() throws IOException {
    Network network = load(SampleModels.random(FOUR, 1024, 8, 8, 100, 0));
    Strategy strategy = Strategy.uct().batchWidth(4096).network(network);
    HOST.search(new ConnectFour(), strategy.rollouts(2));
    SearchResult timed = HOST.search(new ConnectFour(), strategy.time(Duration.ofMillis(50)));
    assertThat(work(timed, "jvm")).isLessThan(4096);
    assertThat(States.legalMoves(new ConnectFour())).contains(timed.move());
  }

  @Test
  void aShippedGameLoadsItsNetworkFromAResource(@TempDir Path folder) throws IOException {
    random(FOUR, 64, 4).save(folder.resolve("opponent.safetensors"));
    Network network;
    try (URLClassLoader game = new URLClassLoader(new URL[] {folder.toUri().toURL()});
        InputStream in = game.getResourceAsStream("opponent.safetensors")) {
      network = Network.load(in);
    }
    Strategy strategy = Strategy.uct().time(Duration.ofMillis(200)).network(network);
    Game position = Notation.play(new ConnectFour(), "4453");
    HOST.search(position, strategy.rollouts(1));
    SearchResult timed = HOST.search(position, strategy);
    assertSameTree(timed, HOST.search(position, strategy.rollouts(timed.rollouts())));
    assertThat(strategy).hasToString("uct:time=200ms,net=%016x".formatted(network.checksum()));
  }

  @Test
  void whatDoesNotSuitANetworkIsRefused() throws IOException {
    Network network = random(FOUR, 64, 0);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HOST.search(new Othello(), Strategy.policy(network)))
        .withMessageContainingAll("ConnectFour", "does not suit this Othello");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Strategy.policy(network).rollouts(8))
        .withMessageContaining("policy does not search");
    Strategy uct = Strategy.uct().rollouts(8).network(network);
    for (Strategy strategy :
        List.of(uct.horizon(3), uct.rolloutsPerLeaf(2), uct.priors(new float[][] {{1}}).bias(0))) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> HOST.searcher(strategy))
          .withMessageContaining("a network replaces rollouts");
    }
  }

  @Test
  void commandsReadANetworkFromItsFile(@TempDir Path folder) throws IOException {
    Path file = Files.createDirectory(folder.resolve("Run 1, Wider")).resolve("Best.safetensors");
    Network network = random(FOUR, 64, 5);
    network.save(file);
    for (String text : List.of("policy:net=", "gumbel:sims=32,net=", "uct:time=20ms,net=")) {
      assertThat(Strategy.parse(text + file)).hasToString(text + file);
    }
    assertThat(Strategy.parse("UCT:Net=" + file + ",SIMS=9")).hasToString("uct:sims=9,net=" + file);

    String policy = "policy:net=" + file;
    JsonNode json =
        Cli.run("search", "connect4", "--strategy", policy, "-d", "jvm", "--json").expect(0).json();
    Game start = new ConnectFour();
    String move = start.moveName(HOST.search(start, Strategy.policy(network)).move());
    assertThat(json.at("/positions/0/move").asText()).isEqualTo(move);
    assertThat(Cli.run("play", "connect4", "--strategy", policy, "--seat", 1, "-d", "jvm").out())
        .contains("Player 0 plays " + move);
    assertThat(Cli.run("search", "connect4", "--strategy", policy + "x").expect(2).err())
        .contains("there is no file " + file + "x");
    assertThat(Cli.run("search", "connect4", "--strategy", "policy").expect(2).err())
        .contains("net=");
  }

  @Test
  void aJournalKnowsANetworkByItsWeightsAndNotByItsFile(@TempDir Path folder) throws IOException {
    Path journal = folder.resolve("journal");
    Function<String, Match> match =
        file ->
            Match.of(
                    new ConnectFour(),
                    Strategy.parse("policy:net=" + folder.resolve(file)),
                    Strategy.random())
                .games(2)
                .journal(journal);
    random(FOUR, 64, 1).save(folder.resolve("champion"));
    HOST.match(match.apply("champion"));
    Files.move(folder.resolve("champion"), folder.resolve("moved"));
    random(FOUR, 64, 2).save(folder.resolve("champion"));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HOST.match(match.apply("champion")))
        .withMessageContaining("challenger: policy:net=");
    assertThat(HOST.match(match.apply("moved")).resumedGames()).isEqualTo(2);
  }

  @Test
  void aMatchOfBatchedSearchesIsTheSameWhenTheirLeavesShareAGpu() throws IOException {
    Strategy batched = Strategy.uct().rollouts(12).batchWidth(4).network(random(FOUR, 64, 1));
    Match match = Match.of(new ConnectFour(), batched, Strategy.random()).games(16);
    try (Engine engine = Engines.open(FakeDevice.gpu("card"))) {
      MatchResult found = engine.match(match);
      assertThat(found.standing()).isEqualTo(HOST.match(match).standing());
      assertThat(found.report().devices().get(0).work()).isPositive();
    }
  }

  private static void assertSameTree(SearchResult found, SearchResult expected) {
    assertThat(found).usingRecursiveComparison().ignoringFields("report").isEqualTo(expected);
  }

  private static long work(SearchResult result, String device) {
    return result.report().devices().stream()
        .filter(share -> share.id().equals(device))
        .mapToLong(Report.Share::work)
        .sum();
  }

  private static Game afterChance(Game start) {
    Game position = States.copy(start);
    Dealer dealer = new Dealer(1);
    while (position.player() == Game.CHANCE) {
      dealer.play(position, dealer.draw(position));
    }
    return position;
  }

  private static Network random(Encoding encoding, int width, long seed) throws IOException {
    return load(SampleModels.random(encoding, width, 1, 40, 2000, seed));
  }

  private static Network load(Model model) throws IOException {
    return Network.load(new ByteArrayInputStream(SampleModels.bytesOf(model)));
  }
}
