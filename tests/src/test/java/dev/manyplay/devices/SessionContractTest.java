package dev.manyplay.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.Command.Launch;
import dev.manyplay.internal.device.Command.Read;
import dev.manyplay.internal.device.Command.Write;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.NativeHandles;
import dev.manyplay.internal.device.PrimitiveArrays;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.Timings;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.testing.TestDevices;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** What every backend's session must do. All tests of a device share one, so none may spoil it. */
@Tag(TestDevices.TAG)
@ParameterizedClass(name = "{0}")
@MethodSource("adapters")
class SessionContractTest {
  private static Session session;
  private static long handlesBefore;
  private static int scale;

  @Parameter Adapter adapter;

  static Stream<Named<Adapter>> adapters() {
    Stream<Adapter> isolated =
        TestDevices.usable("opencl").stream()
            .limit(1)
            .filter(first -> !first.facts().isolated())
            .map(first -> TestDevices.isolated());
    return Stream.concat(
        TestDevices.eachKind(), isolated.map(adapter -> Named.of("isolated", adapter)));
  }

  @BeforeParameterizedClassInvocation
  static void open(Adapter adapter) {
    handlesBefore = NativeHandles.live();
    session = adapter.open();
    scale = session.load(SampleKernels.image("scale"));
  }

  @AfterParameterizedClassInvocation
  static void closingReleasesEverythingAndMayBeRepeated() {
    session.close();
    session.close();
    assertThat(NativeHandles.live()).isEqualTo(handlesBefore);
  }

  @Test
  void everyKindComesBackAsWrittenAtAnyOffset() {
    for (Kind kind : Kind.values()) {
      Object written = random(kind, 40);
      Object read = Array.newInstance(kind.type(), 40);
      Object expected = Array.newInstance(kind.type(), 40);
      System.arraycopy(written, 2, expected, 9, 3);
      System.arraycopy(written, 20, expected, 12, 7);
      System.arraycopy(written, 12, expected, 19, 11);
      int buffer = session.allocate(kind, 33);
      session.execute(
          List.of(
              new Write(buffer, 0, written, 0, 33),
              new Write(buffer, 5, written, 20, 7),
              new Write(buffer, 33, written, 40, 0),
              new Read(buffer, 2, read, 9, 21)));
      assertThat(read).as("%s", kind).isEqualTo(expected);
      session.free(buffer);
    }
  }

  @Test
  void transfersMayBeLargerThanAnyStagingMemory() {
    int length = 1_200_003;
    Object written = random(Kind.LONG, length);
    long[] read = new long[length];
    int odd = session.allocate(Kind.BYTE, 3);
    int buffer = session.allocate(Kind.LONG, length);
    session.execute(
        List.of(
            new Write(odd, 0, new byte[3], 0, 3),
            new Write(buffer, 0, written, 0, length),
            new Read(buffer, 0, read, 0, length)));
    assertThat(Objects.deepEquals(read, written)).isTrue();
    session.free(buffer);
  }

  @Test
  void aWriteSeesWhatAnEarlierReadPutInItsArray() {
    int from = session.allocate(Kind.INT, 2);
    int to = session.allocate(Kind.INT, 2);
    int[] carrier = new int[2];
    int[] result = new int[2];
    session.execute(
        List.of(
            new Write(from, 0, new int[] {4, 5}, 0, 2),
            new Read(from, 0, carrier, 0, 2),
            new Write(to, 0, carrier, 0, 2),
            new Read(to, 0, result, 0, 2)));
    assertThat(result).containsExactly(4, 5);
  }

  @Test
  void aLaunchRunsExactlyItsLanesOnTheBuffersItNames() {
    for (int lanes : new int[] {0, 1, 17, 1001, 17}) {
      int[] input = IntStream.rangeClosed(1, lanes + 40).toArray();
      long[] expected = new long[input.length];
      for (int lane = 0; lane < lanes; lane++) {
        SampleKernels.scale(lane, input, expected, new int[2]);
      }
      long[] output = new long[input.length];
      assertThat(scale(lanes, input, output)).containsExactly(0, lanes);
      assertThat(output).as("%d lanes", lanes).isEqualTo(expected);
    }
  }

  @Test
  void aListMayRepeatWithNewDataAndNeedNotEndInARead() {
    long[] turns = new long[1];
    long[] output = new long[3];
    List<Command> commands = SampleKernels.churning(session, turns, output);
    for (int round = 0; round < 200; round++) {
      turns[0] = round % 7;
      if (round % 2 == 0) {
        session.execute(commands);
      } else {
        session.execute(commands.subList(0, 2));
        session.execute(commands.subList(2, 3));
      }
      assertThat(output).isEqualTo(SampleKernels.churned(3, turns[0]));
    }
  }

  @Test
  void aLaneThatThrowsStopsAloneAndRaisesTheFlag() {
    long[] output = new long[3];
    assertThat(scale(3, new int[] {10, 0, 100}, output)).containsExactly(1, 2);
    assertThat(output).containsExactly(2 * 3 + 100, 0, 5 * 3 + 10);
  }

  @Test
  void anAtomicMaximumIsSignedAndGivesTheOldValue() {
    int[] values = new int[1000];
    Arrays.setAll(values, lane -> lane * 37 % 1000 - 600);
    int[] highest = {-700};
    int in = session.allocate(Kind.INT, values.length);
    int out = session.allocate(Kind.INT, 1);
    int kernel = session.load(SampleKernels.image("highest"));
    session.execute(
        List.of(
            new Write(in, 0, values, 0, values.length),
            new Write(out, 0, highest, 0, 1),
            new Launch(kernel, values.length, List.of(in, out)),
            new Read(in, 0, values, 0, values.length),
            new Read(out, 0, highest, 0, 1)));
    List.of(in, out).forEach(session::free);
    session.unload(kernel);
    assertThat(highest).containsExactly(399);
    assertThat(values).containsOnlyOnce(-700);
  }

  /** Returns the fault flag and the number of lanes that finished. */
  private static int[] scale(int lanes, int[] input, long[] output) {
    int in = session.allocate(Kind.INT, input.length);
    int out = session.allocate(Kind.LONG, output.length);
    int flags = session.allocate(Kind.INT, 2);
    int[] status = new int[2];
    session.execute(
        List.of(
            new Write(in, 0, input, 0, input.length),
            new Write(out, 0, output, 0, output.length),
            new Write(flags, 0, status, 0, 2),
            new Launch(scale, lanes, List.of(in, out, flags)),
            new Read(out, 0, output, 0, output.length),
            new Read(flags, 0, status, 0, 2)));
    List.of(in, out, flags).forEach(session::free);
    return status;
  }

  @Test
  void lanesWithLargeWorkspacesDoNotShareThem() {
    int[] expected = new int[301];
    Arrays.setAll(expected, lane -> sifted(lane)[lane]);
    int kernel = session.load(SampleKernels.image("sift"));
    int buffer = session.allocate(Kind.INT, expected.length);
    for (int lanes : new int[] {5, expected.length}) {
      int[] output = new int[lanes];
      session.execute(
          List.of(
              new Launch(kernel, lanes, List.of(buffer)), new Read(buffer, 0, output, 0, lanes)));
      assertThat(output).isEqualTo(Arrays.copyOf(expected, lanes));
    }
    session.unload(kernel);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> session.execute(List.of(new Launch(kernel, 1, List.of(buffer)))));
  }

  private static int[] sifted(int lane) {
    int[] output = new int[lane + 1];
    SampleKernels.sift(lane, new SampleKernels.Sieve(), output);
    return output;
  }

  @Test
  void timesLieWithinTheWallTime() {
    List<Command> commands = SampleKernels.churning(session, new long[] {20_000}, new long[64]);
    long started = System.nanoTime();
    Timings timings = session.execute(commands);
    long wall = System.nanoTime() - started;
    assertThat(timings.kernelNanos()).isPositive();
    assertThat(timings.transferNanos()).isBetween(0L, wall - timings.kernelNanos());
    assertThat(session.execute(List.of()).kernelNanos()).isZero();
    assertThat(session.compiler(scale)).isIn("jvm", "manyplay", "tornadovm");
  }

  @Test
  void malformedCommandsAreRefusedBeforeAnyRuns() {
    int ints = session.allocate(Kind.INT, 4);
    int freed = session.allocate(Kind.INT, 4);
    session.free(freed);
    session.execute(List.of(new Write(ints, 0, new int[] {1, 2, 3, 4}, 0, 4)));
    for (Command malformed :
        List.of(
            new Write(ints, 1, new int[4], 0, 4),
            new Write(ints, 0, new int[3], 0, 4),
            new Write(ints, -1, new int[4], 0, 1),
            new Read(ints, 1, new int[4], 1, Integer.MAX_VALUE),
            new Read(ints, 0, new long[4], 0, 1),
            new Read(freed, 0, new int[4], 0, 1),
            new Launch(scale, 1, List.of(ints)),
            new Launch(scale, 1, List.of(ints, ints, ints)))) {
      List<Command> commands = List.of(new Write(ints, 0, new int[4], 0, 4), malformed);
      assertThatIllegalArgumentException()
          .as("%s", malformed)
          .isThrownBy(() -> session.execute(commands));
    }
    assertThatIllegalArgumentException().isThrownBy(() -> session.allocate(Kind.INT, 0));
    int[] kept = new int[4];
    session.execute(List.of(new Read(ints, 0, kept, 0, 4)));
    assertThat(kept).containsExactly(1, 2, 3, 4);
  }

  @Test
  void aBufferPastTheLimitIsOutOfMemoryAndSmallerWorkGoesOn() {
    assumeTrue(
        adapter.facts().maxBufferBytes() < 8L * Integer.MAX_VALUE, "every array fits this device");
    assertThatExceptionOfType(DeviceException.class)
        .isThrownBy(() -> session.allocate(Kind.LONG, Integer.MAX_VALUE))
        .extracting(DeviceException::reason)
        .isEqualTo(DeviceException.Reason.OUT_OF_MEMORY);
    assertThat(scale(1, new int[] {1}, new long[1])).containsExactly(0, 1);
  }

  private static Object random(Kind kind, int length) {
    byte[] bytes = new byte[length * kind.bytes()];
    new Random(kind.bytes()).nextBytes(bytes);
    for (int i = 0; i < bytes.length; i++) {
      // Makes both truth values, and no NaN.
      bytes[i] &= (byte) (kind == Kind.BOOLEAN ? 1 : 0xbf);
    }
    Object array = Array.newInstance(kind.type(), length);
    PrimitiveArrays.get(kind, array, 0, length, ByteBuffer.wrap(bytes), 0);
    return array;
  }
}
