package dev.manyplay.network;

import static dev.manyplay.network.SurveyedGames.positions;
import static dev.manyplay.network.SurveyedGames.survey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.manyplay.Game;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.engine.KernelCache;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.FeatureKernels;
import dev.manyplay.internal.network.FeatureTable;
import dev.manyplay.internal.network.MoveTable;
import dev.manyplay.internal.network.Observer;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.schedule.Scheduler;
import dev.manyplay.internal.schedule.SelfTest;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.TestDevices;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FeatureTableTest {
  private static int value(int operation, int a, int b, int word) {
    return FeatureTable.value(
        new int[] {0, 0, 0, 0, operation, 1, a, b}, 1, new int[] {0, 0, word}, 1);
  }

  private static int clamp(double value) {
    return (int) Math.max(-127, Math.min(127, value));
  }

  private static double halfAwayFromZero(double value) {
    return Math.signum(value) * Math.floor(Math.abs(value) + 0.5);
  }

  private static Encoding encoding(int words, int[] features, int... moves) {
    return new Encoding("Test", 2, false, words, features, moves, 2, 1, "");
  }

  @Test
  void operationsAgreeWithPlainArithmetic() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      int a = random.nextInt(200) - 100;
      int power = random.nextInt(60) - 30;
      int word = random.nextInt() >> random.nextInt(32);
      int scale = 1 + random.nextInt(1 << 18);
      assertThat(value(0, a, scale, word)).isZero();
      assertThat(value(1, a, a + 9, word)).isEqualTo(word >= a && word <= a + 9 ? 32 : 0);
      assertThat(value(2, i % 32, 0, word)).isEqualTo((word & 1 << i % 32) != 0 ? 32 : 0);
      assertThat(value(3, a, scale, word))
          .isEqualTo(clamp(Math.floor(((double) word - a) * scale / 65_536 + 0.5)));
      double number = Math.scalb(random.nextGaussian(), random.nextInt(40) - 15 - power);
      assertThat(value(4, a, power, Float.floatToIntBits((float) number)))
          .isEqualTo(clamp(halfAwayFromZero(Math.scalb((double) (float) number, power)) - a));
      long high = Double.doubleToLongBits(number) >> 32;
      double cut = Double.longBitsToDouble(high << 32);
      assertThat(value(5, a, power, (int) high))
          .isEqualTo(clamp(halfAwayFromZero(Math.scalb(cut, power)) - a));
    }
    assertThat(value(4, 0, -200, Float.floatToIntBits(Float.NEGATIVE_INFINITY))).isEqualTo(-127);
    assertThat(value(4, 0, 200, Float.floatToIntBits(Float.MIN_VALUE))).isZero();
    assertThat(value(3, Integer.MIN_VALUE, Integer.MAX_VALUE, Integer.MAX_VALUE)).isEqualTo(127);
  }

  @Test
  void aDamagedTableIsRefused() {
    FeatureTable.check(survey(SurveyedGames.PIG).encoding());
    int[][] tables = {
      {},
      {1, 0, 0},
      {9, 0, 0, 0},
      {-1, 0, 0, 0},
      {1, 3, 0, 0},
      {1, -1, 0, 0},
      {2, 0, 32, 0},
      {1, 0, 1, 0},
      {3, 0, 0, -1},
      {4, 0, 0, Integer.MAX_VALUE}
    };
    for (int[] table : tables) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> FeatureTable.check(encoding(3, table)))
          .withMessageContaining("input");
    }
  }

  @Test
  void theMoveTableGivesEachMovesOutput() {
    Random random = new Random(2);
    for (int count : new int[] {0, 1, 2, 7, 64, 8_000}) {
      int[] moves =
          IntStream.generate(() -> random.nextInt() >> random.nextInt(32))
              .distinct()
              .limit(count)
              .sorted()
              .toArray();
      Encoding encoding = encoding(1, new int[4], moves);
      int[] words =
          IntStream.concat(IntStream.of(9, 9, 9), IntStream.of(MoveTable.of(encoding))).toArray();
      IntStream.concat(IntStream.of(moves), IntStream.range(-500, 500))
          .forEach(
              move ->
                  assertThat(MoveTable.output(words, 3, move))
                      .isEqualTo(encoding.moveOutput(move)));
    }
  }

  static final class Workspace {
    final Simulator simulator;
    final Observer observer;

    Workspace(Game game, Encoding encoding) {
      simulator = new Simulator(game);
      observer = new Observer(simulator, encoding);
    }
  }

  @Kernel
  static void observe(
      int lane, Workspace workspace, @FaultFlag int[] control, int[] states, int[] out) {
    LaunchProof.sign(lane, control);
    Simulator simulator = workspace.simulator;
    simulator.slot.load(states, lane * simulator.slot.words);
    workspace.observer.observe(simulator.player(), out, lane * workspace.observer.words);
  }

  @ParameterizedTest
  @Tag(TestDevices.TAG)
  @MethodSource(TestDevices.EACH_KIND)
  void devicesEncodeAsPlainJavaDoes(Adapter adapter) {
    try (Scheduler scheduler =
            Engines.scheduler(new Policy(), List.of(adapter), TestDevices.jvm());
        DeviceGroup group = scheduler.reserve(1, facts -> true, scheduler.newMeter())) {
      for (Game start :
          List.of(
              SurveyedGames.FOUR,
              SurveyedGames.OTHELLO,
              SurveyedGames.HEX,
              SurveyedGames.YINSH,
              SurveyedGames.PIG)) {
        Encoding encoding = survey(start).encoding();
        List<Game> games = positions(start, 12).subList(0, 101);
        int width = NetworkShape.padded(encoding.inputs());
        byte[] expected = new byte[games.size() * width];
        for (int row = 0; row < games.size(); row++) {
          System.arraycopy(
              SurveyedGames.inputs(encoding, games.get(row)), 0, expected, row * width, width);
        }
        byte[] found = group.call(1, device -> encode(device, encoding, games, expected.length));
        assertThat(found).isEqualTo(expected);
      }
    }
  }

  private static byte[] encode(Device device, Encoding encoding, List<Game> games, int bytes) {
    GameKernel kernel =
        KernelCache.forGame(
            FeatureTableTest.class,
            "observe",
            Observer.variant(encoding),
            games.get(0),
            copy -> new Object[] {new Workspace(copy, encoding)});
    int[] states =
        games.stream().flatMapToInt(game -> IntStream.of(kernel.layout().pack(game))).toArray();
    int words = games.size() * encoding.observationWords();
    int observe =
        device.kernel(
            kernel.image(),
            () -> new SelfTest("observe", 1, new int[] {3, 0}, states, new int[words]));
    int[] table = FeatureKernels.deviceTable(encoding);
    int tableBuffer = device.allocate(Kind.INT, table.length);
    int stateBuffer = device.allocate(Kind.INT, states.length);
    int observations = device.allocate(Kind.INT, words);
    int inputs = device.allocate(Kind.BYTE, bytes);
    byte[] found = new byte[bytes];
    CommandList commands = new CommandList(device, device.allocate(Kind.INT, 2), new int[2]);
    commands.write(tableBuffer, 0, table, 0, table.length);
    commands.write(stateBuffer, 0, states, 0, states.length);
    commands.launch(observe, games.size(), stateBuffer, observations);
    FeatureKernels.encode(
        device, commands, encoding, tableBuffer, observations, inputs, games.size());
    commands.read(inputs, 0, found, 0, bytes);
    commands.run();
    return found;
  }
}
