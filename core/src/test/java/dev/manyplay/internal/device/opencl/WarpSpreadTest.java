package dev.manyplay.internal.device.opencl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.device.opencl.OpenClDevice.DeviceLimits;
import dev.manyplay.internal.device.opencl.OpenClDevice.FloatSupport;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarpSpreadTest {
  private static final OpenClDevice H100 =
      new OpenClDevice(
          "NVIDIA CUDA",
          "OpenCL 3.0",
          0,
          "H100",
          Vendor.NVIDIA,
          "580",
          true,
          new DeviceLimits(132, 1024, 80L << 30, 20L << 30, 48 << 10),
          new FloatSupport(true, true, true),
          "",
          "",
          "");

  private static Program program(int cost, boolean heavy) {
    Variable lane = new Variable(0, Kind.INT);
    Statement add = new Statement.Assign(lane, Op.ADD, List.of(lane, lane));
    List<Block> code = List.of(new Block(Collections.nCopies(cost, add), new Block.Return()));
    return new Program(
            "test", lane, List.of(), List.of(), Map.of(), code, List.of(), -1, heavy, List.of())
        .withBlocks(code);
  }

  /** The costs are of Go's rollouts, Othello's self-play, and matches of Connect Four and Clans. */
  @ParameterizedTest
  @CsvSource({
    "1423, false, 1, 1",
    "1423, false, 2112, 1",
    "1423, false, 4096, 2",
    "1423, false, 2147483647, 32",
    "5812, false, 32768, 16",
    "3635, true, 32768, 16",
    "8099, true, 2112, 1",
    "8099, true, 4096, 4",
    "8099, true, 32768, 32"
  })
  void onlyALargeRegisterHeavyKernelGetsFewerWarps(int cost, boolean heavy, int lanes, int each) {
    assertThat(KernelTuning.spread(H100, program(cost, heavy)).lanesPerWarp(lanes)).isEqualTo(each);
  }
}
