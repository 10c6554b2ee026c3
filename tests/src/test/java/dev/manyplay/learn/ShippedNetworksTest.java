package dev.manyplay.learn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.Standing;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Othello;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Strategy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

/** The files in {@code networks} are those that the docs name, fit their games, and are strong. */
class ShippedNetworksTest {
  private static final int LEAVES = 300;
  private static final int PLIES = 16;

  @Test
  void connectFour() throws IOException {
    check("connect4", new ConnectFour());
  }

  @Test
  void othello() throws IOException {
    // It keeps few discs, so a search that overlooked the move that takes them all would lose some.
    assertThat(check("othello", new Othello()).losses()).isZero();
  }

  @Test
  void defaultBatchesConcentrateTheirVisitsAsASequentialSearchDoes() throws IOException {
    Network network = Network.load(Path.of("..", "networks", "othello.safetensors"));
    Strategy sequential = Strategy.uct().simulations(LEAVES).network(network);
    Strategy batched = Strategy.uct().rollouts(LEAVES).network(network);
    Game position = new Othello();
    long moved = 0;
    try (Engine engine = Engine.open(Devices.jvm())) {
      for (int ply = 0; ply < PLIES; ply++) {
        SearchResult one = engine.search(position, sequential);
        SearchResult other = engine.search(position, batched);
        for (int i = 0; i < one.moves().size(); i++) {
          moved += Math.max(0, other.moves().get(i).visits() - one.moves().get(i).visits());
        }
        position.play(one.move());
      }
    }
    assertThat((double) moved / PLIES / LEAVES).isLessThan(0.04);
  }

  private static Standing check(String name, Game start) throws IOException {
    Path file = Path.of("..", "networks", name + ".safetensors");
    assertThat(Files.size(file)).isLessThanOrEqualTo(2_000_000);
    Network network = Network.load(file);
    assertThat(Path.of("..", "docs", "learning.md"))
        .content()
        .contains(HexFormat.of().toHexDigits(network.checksum()));
    try (Engine engine = Engine.open(Devices.jvm())) {
      Strategy player = Strategy.gumbel().simulations(64).network(network);
      Match match = Match.of(start, player, Strategy.parse("uct:sims=200"));
      Standing standing = engine.match(match.games(20).randomMoves(2)).standing();
      assertThat(standing.wins()).isGreaterThanOrEqualTo(15);
      return standing;
    }
  }
}
