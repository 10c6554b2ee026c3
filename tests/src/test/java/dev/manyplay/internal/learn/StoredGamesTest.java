package dev.manyplay.internal.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.manyplay.Game;
import dev.manyplay.Notation;
import dev.manyplay.States;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.network.Model;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class StoredGamesTest {
  private static final SelfPlaySetup SETUP = setup();

  private static SelfPlaySetup setup() {
    TrainingConfig config = new TrainingConfig(new ConnectFour());
    config.games = 64;
    config.width = 64;
    config.depth = 0;
    config.folder = Path.of("run");
    return new SelfPlaySetup(new Recipe(config));
  }

  private static int[] toPlay(int[] games, boolean asMoves) {
    float[] optimiser = Learner.initialOptimiser(SETUP.recipe);
    Model model = Learner.initialModel(SETUP.recipe, optimiser);
    Checkpoint stored =
        new Checkpoint(model, model, optimiser, games, List.of(), List.of(), asMoves);
    return new StoredGames(SETUP).toPlay(stored).games();
  }

  /** Returns the histories of games that are all at the start, but for the first. */
  private static int[] histories(int... first) {
    return Arrays.copyOf(first, first.length + 63);
  }

  @Test
  void movesServeAGameThatDevicesCanRunToo() {
    int[] games = toPlay(histories(3, 3, 3, 4), true);
    Game first = SETUP.kernel.unpack(games, 0);
    assertThat(States.hash(first)).isEqualTo(States.hash(Notation.play(new ConnectFour(), "445")));
    assertThat(games[SETUP.gameWords - 1]).isEqualTo(3);
    assertThat(States.hash(SETUP.kernel.unpack(games, SETUP.gameWords)))
        .isEqualTo(States.hash(new ConnectFour()));
  }

  @Test
  void gamesOfOtherRulesAreRefused() {
    assertRefused(histories(2, 3, 7), true, "its game 0 does not go on after ply 1");
    assertRefused(histories(7, 0, 1, 0, 1, 0, 1, 0), true, "its game 0 does not go on after ply 6");
    assertRefused(new int[63], true, "the moves of its game 63 are cut short");
    assertRefused(histories(64), true, "the moves of its game 0 are cut short");
    assertRefused(new int[64], false, "its games have another state");
  }

  private static void assertRefused(int[] games, boolean asMoves, String why) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> toPlay(games, asMoves))
        .withMessageStartingWith("run is of other rules: " + why);
  }
}
