package dev.manyplay.network;

import static dev.manyplay.network.SurveyedGames.inputs;
import static dev.manyplay.network.SurveyedGames.positions;
import static dev.manyplay.network.SurveyedGames.survey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.Moves;
import dev.manyplay.Playout;
import dev.manyplay.Rules;
import dev.manyplay.States;
import dev.manyplay.Symmetries;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.games.Hex;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.GameSurvey;
import dev.manyplay.internal.playout.SymmetryList;
import dev.manyplay.network.SurveyedGames.Row;
import dev.manyplay.network.SurveyedGames.SeenRow;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class GameSurveyTest {
  /** The sum of the moves has no twin in a mirror, and the last move's indicators have. */
  static class MirroredRow extends Row {
    int last = -1;
    int sum;

    @Override
    public void play(int move) {
      super.play(move);
      last = move;
      sum += move * move;
    }

    @Override
    public void symmetries(Symmetries out) {
      out.add(cell -> 4 - cell);
    }
  }

  static class UnmirroredRow extends MirroredRow {
    @Override
    public void symmetries(Symmetries out) {}
  }

  static Stream<Game> symmetric() {
    return Stream.of(
        SurveyedGames.FOUR,
        SurveyedGames.OTHELLO,
        SurveyedGames.HEX,
        SurveyedGames.YINSH,
        new SeenRow(),
        new MirroredRow());
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("symmetric")
  void mapsHoldInGamesThatTheSurveyDidNotPlay(Game start) {
    GameSurvey survey = survey(start);
    Encoding encoding = survey.encoding();
    SymmetryList declared = new SymmetryList();
    declared.add(move -> move);
    start.symmetries(new Symmetries(declared));
    assertThat(survey.inputMaps().length).isEqualTo(declared.maps().size()).isGreaterThan(1);
    Random random = new Random(5);
    for (int line = 0; line < 96; line++) {
      int symmetry = line % declared.maps().size();
      IntUnaryOperator mirror = declared.maps().get(symmetry);
      int[] inputMap = survey.inputMaps()[symmetry];
      int[] outputMap = survey.outputMaps()[symmetry];
      Game image = States.copy(start);
      for (Game game = States.copy(start); !game.isOver(); ) {
        byte[] original = inputs(encoding, game);
        byte[] mapped = new byte[inputMap.length];
        for (int i = 0; i < mapped.length; i++) {
          mapped[i] = original[inputMap[i]];
        }
        assertThat(inputs(encoding, image)).isEqualTo(mapped);
        int[] legal = States.legalMoves(game);
        int move = legal[random.nextInt(legal.length)];
        assertThat(outputMap[encoding.moveOutput(move)])
            .isEqualTo(encoding.moveOutput(mirror.applyAsInt(move)));
        game.play(move);
        image.play(mirror.applyAsInt(move));
      }
      assertThat(outputMap).startsWith(0, 1, 2, 3).doesNotHaveDuplicates();
      assertThat(outputMap).hasSize(NetworkShape.padded(encoding.outputs()));
    }
  }

  @Test
  void aDerivedInputWithoutATwinIsDropped() {
    Encoding encoding = survey(new MirroredRow()).encoding();
    assertThat(encoding.inputs()).isLessThan(survey(new UnmirroredRow()).encoding().inputs());
    Game one = new MirroredRow();
    Game other = new MirroredRow();
    IntStream.of(0, 1, 3).forEach(one::play);
    IntStream.of(3, 1, 0).forEach(other::play);
    assertThat(inputs(encoding, one))
        .as("the last move stays")
        .isNotEqualTo(inputs(encoding, other));
  }

  @Test
  void connectFourSeesTheCellsThatWin() {
    Encoding encoding = survey(SurveyedGames.FOUR).encoding();
    int wins = 0;
    for (Game game : positions(new ConnectFour(), 100)) {
      byte[] inputs = inputs(encoding, game);
      for (int column : States.legalMoves(game)) {
        int cell = 6 * column;
        while (inputs[cell] + inputs[42 + cell] != 0) {
          cell++;
        }
        Game next = States.copy(game);
        next.play(column);
        boolean won = next.score(game.player()) == 1;
        assertThat(inputs[2 * 42 + cell]).isEqualTo((byte) 32);
        assertThat(inputs[3 * 42 + cell] != 0).isEqualTo(won);
        wins += won ? 1 : 0;
      }
    }
    assertThat(wins).isGreaterThan(100);
  }

  @Test
  void hexHasSixInputsForEachCellOfAnySize() {
    for (int size : new int[] {2, 7}) {
      assertThat(survey(new Hex(size)).encoding().inputs()).isEqualTo(2 + 6 * size * size);
    }
  }

  @Test
  void aSurveyDependsOnItsSeedAloneAndLeavesTheStart() {
    Game start = new MirroredRow();
    Encoding first = GameSurvey.of(start, 3).encoding();
    assertThat(GameSurvey.of(start, 3).encoding()).usingRecursiveComparison().isEqualTo(first);
    assertThat(States.hash(start)).isEqualTo(States.hash(new MirroredRow()));
  }

  @Test
  void chanceHasNoOutputsButNeedsNodes() {
    GameSurvey pig = survey(SurveyedGames.PIG);
    assertThat(pig.encoding().moves()).containsExactly(0, 7);
    assertThat(pig.encoding().mostMoves()).isEqualTo(2);
    assertThat(pig.encoding().nodesPerLeaf()).isBetween(4, 5);
    GameSurvey row = survey(new Row());
    assertThat(row.meanTurns()).isEqualTo(5);
    assertThat(row.mostTurns()).isEqualTo(5);
  }

  enum Weather {
    SUN,
    RAIN,
    NEVER_SEEN
  }

  /** Each move changes one field of another type. */
  @Rules(players = 1, maxMoves = 8, maxPlies = 40)
  static class EveryType implements Game {
    final int constant = 9;
    boolean on;
    Weather weather = Weather.SUN;
    long set;
    int wide;
    short amount;
    float small;
    double large = 1e9;
    int ply;

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      for (int move = 0; move < 7; move++) {
        out.add(move);
      }
    }

    @Override
    public void play(int move) {
      switch (move) {
        case 0 -> on = !on;
        case 1 -> weather = weather == Weather.SUN ? Weather.RAIN : Weather.SUN;
        case 2 -> set ^= 1L << (ply + 20);
        case 3 -> wide ^= 1 << (ply % 32);
        case 4 -> amount = (short) (amount - 7);
        case 5 -> small += 1e-6f;
        default -> large -= 1e7;
      }
      ply++;
    }

    @Override
    public boolean isOver() {
      return ply == 40;
    }

    @Override
    public float score(int player) {
      return on ? 1 : 0;
    }
  }

  @Test
  void derivedInputsTellApartAllStatesOfEveryType() {
    for (Game start : List.of(new EveryType(), SurveyedGames.PIG, SurveyedGames.HEARTS)) {
      Encoding encoding = survey(start).encoding();
      Map<String, Long> states = new HashMap<>();
      for (Game game : positions(start, 60)) {
        long hash = States.hash(game);
        String inputs = Arrays.toString(inputs(encoding, game));
        assertThat(states.computeIfAbsent(inputs, unused -> hash)).isEqualTo(hash);
      }
      assertThat(states).hasSizeGreaterThan(1_000);
    }
  }

  @Test
  void aConstantThatPlayNeverReachedHasAnInput() {
    Encoding encoding = survey(new EveryType()).encoding();
    EveryType rain = new EveryType();
    rain.weather = Weather.RAIN;
    EveryType rare = new EveryType();
    rare.weather = Weather.NEVER_SEEN;
    assertThat(inputs(encoding, rare))
        .isNotEqualTo(inputs(encoding, rain))
        .isNotEqualTo(inputs(encoding, new EveryType()));
  }

  /** Never ends, and has ever new moves beside one that the policy never leaves. */
  @Rules(players = 1, maxMoves = 3, maxPlies = 1 << 20, unbounded = true)
  static class Sparse implements Game {
    int state = 1;

    @Override
    public int player() {
      return 0;
    }

    @Override
    public void moves(Moves out) {
      out.add(Integer.MIN_VALUE);
      out.add(state | 1);
    }

    @Override
    public int pickMove(Playout playout) {
      return Integer.MIN_VALUE;
    }

    @Override
    public void play(int move) {
      state = move == Integer.MIN_VALUE ? state + 2 : state * 0x9E37_79B1 + 12_345;
    }

    @Override
    public boolean isOver() {
      return false;
    }

    @Override
    public float score(int player) {
      return 0.5f;
    }
  }

  @Test
  void theRarestOfTooManyMovesShareAnOutput() {
    Encoding encoding = survey(new Sparse()).encoding();
    assertThat(encoding.outputs()).isEqualTo(NetworkShape.MOST_OUTPUTS);
    assertThat(encoding.moves()).isSorted().contains(Integer.MIN_VALUE, 1, 3);
  }

  @Rules(players = 9, maxMoves = 5, maxPlies = 5)
  static class Crowded extends Row {}

  static class Dice extends Row {
    @Override
    public int player() {
      return CHANCE;
    }
  }

  static class Huge extends Row {
    final long[] noise = new long[200];

    @Override
    public void play(int move, Playout playout) {
      play(move);
      for (int i = 0; i < noise.length; i++) {
        noise[i] = playout.nextLong();
      }
    }
  }

  static class TooMany extends Row {
    @Override
    public void features(int player, Features out) {
      out.oneOf(0, Integer.MAX_VALUE);
    }
  }

  static class Silent extends Row {
    @Override
    public void features(int player, Features out) {}
  }

  static class Fickle extends Row {
    @Override
    public void features(int player, Features out) {
      out.flag(true);
      out.oneOf(0, ply < 3 ? 4 : 5);
    }
  }

  static class Shifted extends Row {
    @Override
    public void symmetries(Symmetries out) {
      out.add(cell -> 4 - cell);
      out.add(cell -> cell + 1);
    }
  }

  static class Rotated extends Row {
    @Override
    public void symmetries(Symmetries out) {
      out.add(cell -> (cell + 1) % 5);
    }
  }

  static class Lopsided extends SeenRow {
    @Override
    public void features(int player, Features out) {
      out.flag(cells[2] == 0);
      out.flag(cells[0] == 0);
    }
  }

  private static void assertRefused(Game start, String... words) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> GameSurvey.of(start, 1))
        .withMessageContainingAll(words);
  }

  @Test
  void refusesWhatNoNetworkCanPlay() {
    assertRefused(new Crowded(), "1 to 8 players", "players = 9");
    assertRefused(new Dice(), "only chance moved");
    Row over = new Row();
    IntStream.range(0, 5).forEach(over::play);
    assertRefused(over, "over at the start");
    assertRefused(new Huge(), "at most 8192", "features()");
  }

  @Test
  void refusesFeaturesThatBreakTheirContract() {
    assertRefused(new TooMany(), "1 to 8192 inputs");
    assertRefused(new Silent(), "gives none");
    assertRefused(new Fickle(), "at ply 3", "after 1 inputs", "a count of 5", "a count of 4");
    Encoding encoding = survey(new SeenRow()).encoding();
    assertThatThrownBy(() -> inputs(encoding, new Fickle())).hasMessageContaining("same calls");
  }

  @Test
  void refusesSymmetriesThatDoNotHold() {
    assertRefused(new Shifted(), "symmetry 2", "at ply", "move 4 maps to 5");
    assertRefused(new Rotated(), "symmetry 1", "at ply 5", "the scores are");
    assertRefused(new Lopsided(), "symmetry 1", "input 1 of features()");
  }

  static class Oops extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  static class Throws extends Row {
    @Override
    public void features(int player, Features out) {
      if (ply == 2) {
        throw new Oops();
      }
      out.flag(true);
    }
  }

  @Test
  void whatTheRulesThrowKeepsItsClass() {
    assertThatThrownBy(() -> GameSurvey.of(new Throws(), 1))
        .isInstanceOf(Oops.class)
        .satisfies(e -> assertThat(e.getSuppressed()[0]).hasMessageContaining("at ply 2"));
  }
}
