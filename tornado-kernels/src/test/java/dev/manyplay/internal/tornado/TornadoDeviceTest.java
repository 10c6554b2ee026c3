package dev.manyplay.internal.tornado;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.PrimitiveArrays;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import java.lang.reflect.Array;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The workarounds hold in TornadoVM itself, on the first device that it lists. */
@Tag("tornado")
class TornadoDeviceTest {
  private static Session session;

  @BeforeAll
  static void open(@TempDir Path cache) {
    List<Adapter> adapters;
    try {
      adapters = new TornadoBackend().discover(new DeviceSettings(cache, 1, false));
    } catch (IllegalArgumentException notInstalled) {
      adapters = abort(notInstalled.getMessage());
    }
    Adapter first = adapters.get(0);
    assumeTrue(first.facts().usable(), first.facts().reason());
    session = first.open();
  }

  @AfterAll
  static void close() {
    if (session != null) {
      session.close();
    }
  }

  @ParameterizedTest
  @MethodSource(Samples.ALL)
  void tornadoVmCompilesTheSampleCorrectly(Sample sample) {
    check(sample, session.load(image(sample)), "tornadovm");
  }

  @Test
  void demotionSwapsInOurOwnCodeAndLeavesOtherKernelsRunning() {
    Sample sample = Samples.flow(5, 1, 10);
    int other = session.load(image(sample));
    int kernel = session.load(image(sample));
    assertThat(session.demote(kernel)).isTrue();
    assertThat(session.demote(kernel)).isFalse();
    check(sample, kernel, "manyplay");
    check(sample, other, "tornadovm");
  }

  @Test
  void refusedKernelRunsPrebuiltWithTablesAndScratchInSlices() {
    Sample sample = new Sample(300);
    Memory large = sample.privateArray(Kind.INT, 1 << 17);
    Variable index = sample.compute(Op.AND, sample.lane, 1);
    sample.add(new Statement.Store(large, index, sample.lane));
    sample.output("large array", sample.load(large, index));
    Variable entry = sample.load(sample.table(Kind.FLOAT, new float[] {0, 7.5f, -9}), index);
    sample.output("remainder", sample.compute(Kind.FLOAT, Op.REM, entry, Constant.of(2f)));
    check(sample, session.load(image(sample)), "manyplay");
  }

  private static void check(Sample sample, int kernel, String compiler) {
    assertThat(session.compiler(kernel)).isEqualTo(compiler);
    sample.check(arrays -> run(kernel, sample.lanes, arrays));
    session.unload(kernel);
  }

  private static void run(int kernel, int lanes, Object[] arrays) {
    List<Integer> buffers = new ArrayList<>();
    List<Command> commands = new ArrayList<>();
    List<Command> reads = new ArrayList<>();
    for (Object array : arrays) {
      int length = Array.getLength(array);
      int buffer = session.allocate(PrimitiveArrays.kindOf(array), length);
      buffers.add(buffer);
      commands.add(new Command.Write(buffer, 0, array, 0, length));
      reads.add(new Command.Read(buffer, 0, array, 0, length));
    }
    commands.add(new Command.Launch(kernel, lanes, buffers));
    commands.addAll(reads);
    session.execute(commands);
    buffers.forEach(session::free);
  }

  private static KernelImage image(Sample sample) {
    return new KernelImage(sample.program(), null);
  }
}
