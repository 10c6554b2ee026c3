package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Game;
import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.optimize.Optimizer;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.state.StateLayout;
import dev.manyplay.testing.MailboxChess;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that are too large to build with every call inlined. */
class LargeProgramTest {
  /** No position before the last ply of these counts has more moves. */
  private static final int WIDEST = 64;

  private record Perft(String fen, int depth, long leaves) {}

  /** The counts are those that chess programs agree on. */
  private static final List<Perft> PERFTS =
      List.of(
          new Perft("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -", 3, 8902),
          new Perft("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 3, 97_862),
          new Perft("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 3, 2812),
          new Perft("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 3, 9467),
          new Perft("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", 3, 62_379));

  @TempDir Path folder;

  /** Each lane plays the moves that its digits name, and counts those that follow. */
  @Kernel
  static void perft(int lane, Simulator simulator, int[] input, int[] leaves) {
    simulator.slot.load(input, 1);
    int digits = lane;
    for (int depth = input[0]; depth > 0; depth--) {
      int moves = simulator.game.isOver() ? 0 : simulator.listMoves();
      leaves[lane] = depth == 1 ? moves : 0;
      if (depth == 1 || digits % WIDEST >= moves) {
        return;
      }
      simulator.play(simulator.list.move(digits % WIDEST));
      digits /= WIDEST;
    }
  }

  @Test
  @Tag("long")
  void chessHasTheRightPerftOnADevice() {
    Adapter device = TestDevices.require(1).get(0);
    CompiledKernel kernel =
        CompiledKernel.compile(LargeProgramTest.class, "perft", new Simulator(new MailboxChess()));
    assertThat(kernel.image().program().statements()).hasSizeGreaterThan(50_000);
    try (Session session = device.open()) {
      int program = session.load(kernel.image());
      for (Perft perft : PERFTS) {
        Game game = new MailboxChess(perft.fen);
        StateLayout layout = StateLayout.of(game);
        int[] input = new int[1 + layout.words()];
        input[0] = perft.depth;
        layout.pack(game, input, 1);
        int[] leaves = new int[(int) Math.pow(WIDEST, perft.depth - 1)];
        int in = session.allocate(Kind.INT, input.length);
        int out = session.allocate(Kind.INT, leaves.length);
        session.execute(
            List.of(
                new Command.Write(in, 0, input, 0, input.length),
                new Command.Launch(program, leaves.length, List.of(in, out)),
                new Command.Read(out, 0, leaves, 0, leaves.length)));
        assertThat(Arrays.stream(leaves).asLongStream().sum())
            .as(perft.fen)
            .isEqualTo(perft.leaves);
      }
    }
  }

  @Test
  @Tag("long")
  void aSmallMethodCalledFrom512PlacesIsBuiltOnce() throws IOException {
    StringBuilder source =
        new StringBuilder(
            """
            class Tree {
              static int m0(int[] cells, int x) {
                for (int i = 0; i < (x & 3); i++) cells[(x + i) & 31] += x;
                return cells[x & 31] % 3 == 0 ? x * 5 + 1 : x / 3;
              }
              static int wide(int[] cells, int x) {
            """);
    for (int i = 0; i < 512; i++) {
      source.append("x = m0(cells, x + " + i + ");\n");
    }
    source.append("return x; }\n");
    for (int i = 1; i <= 9; i++) {
      source.append(
          "static int m%1$s(int[] cells, int x) { return m%2$s(cells, x) ^ m%2$s(cells, x + %1$s); }\n"
              .formatted(i, i - 1));
    }
    source.append(
        """
          @dev.manyplay.internal.kernel.Kernel
          static void run(int lane, long[] in, long[] out) {
            int[] cells = new int[32];
            out[lane] = wide(cells, (int) in[4 * lane + 1]) + 31L * m9(cells, (int) in[4 * lane + 2]);
          }
        }
        """);
    Class<?> tree = Sources.compile(folder, "Tree", source.toString());
    Program lowered = CompiledKernel.compile(tree, "run").image().program();
    assertThat(Optimizer.optimize(lowered).statements().size())
        .isLessThan(lowered.statements().size() / 8);
    Differential.check(
        TestDevices.require(1).get(0), tree, "run", Differential.inputs(1, 0, 7, -90, 12_345));
  }

  @Test
  void codeThatNothingSharesIsRefusedPastItsLimit() {
    Variable lane = new Variable(0, Kind.INT);
    Statement step = new Statement.Assign(lane, Op.MUL, List.of(lane, lane));
    Block block = new Block(Collections.nCopies(100_001, step), new Block.Return());
    Program program = new Program("long", lane, List.of(), List.of(), Map.of(), List.of(block), -1);
    try (Session session = TestDevices.require(1).get(0).open()) {
      assertThatThrownBy(() -> session.load(new KernelImage(program, null)))
          .isInstanceOf(DeviceException.class)
          .hasMessageContainingAll("100001 operations", "limit is 100000", "fewer places");
    }
  }
}
