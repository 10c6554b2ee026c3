package dev.manyplay.devices;

import static dev.manyplay.devices.SampleKernels.churnOn;
import static dev.manyplay.devices.SampleKernels.churned;
import static dev.manyplay.devices.WorkerTest.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.NativeHandles;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.testing.MultiDevice;
import dev.manyplay.testing.TestDevices;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_platform_id;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What the contract suite cannot ask of every backend. */
class OpenClSessionTest {
  private final long handlesBefore = NativeHandles.live();

  @AfterEach
  void everyHandleIsReleased() {
    System.clearProperty("manyplay.opencl.options");
    System.clearProperty("manyplay.opencl.scratchBytes");
    await().atMost(Duration.ofMinutes(1)).until(() -> NativeHandles.live() == handlesBefore);
  }

  private static Adapter first() {
    return TestDevices.require(1).get(0);
  }

  private static Adapter inProcess() {
    assumeFalse(first().facts().isolated(), "no driver is safe in this process");
    return first();
  }

  @Test
  void aFailedBuildReadsAlikeWhicheverWayTheHostSetsJocl() {
    Adapter adapter = inProcess();
    for (boolean exceptions : new boolean[] {true, false}) {
      try (Session session = adapter.open()) {
        CL.setExceptionsEnabled(exceptions);
        System.setProperty("manyplay.opencl.options", "-Dget_global_id=@");
        assertFails(Reason.BUILD_FAILED, "CL_BUILD_PROGRAM_FAILURE", () -> churnOn(session, 1, 1));
        System.clearProperty("manyplay.opencl.options");
        assertThat(churnOn(session, 9, 3)).isEqualTo(churned(9, 3));
        assertThat(joclThrows()).as("the host's switch").isEqualTo(exceptions);
      } finally {
        CL.setExceptionsEnabled(false);
      }
    }
  }

  private static boolean joclThrows() {
    try {
      CL.clGetPlatformIDs(0, new cl_platform_id[1], null);
      return false;
    } catch (CLException e) {
      return true;
    }
  }

  @Test
  void manyLaunchesLeaveNoHandleAndStartNoThread() {
    try (Session session = inProcess().open()) {
      Set<Thread> threads = Thread.getAllStackTraces().keySet();
      List<Command> commands = SampleKernels.churning(session, new long[] {1}, new long[3]);
      long handles = NativeHandles.live();
      for (int i = 0; i < 300; i++) {
        session.execute(commands);
      }
      assertThat(NativeHandles.live()).isEqualTo(handles).isGreaterThan(handlesBefore);
      assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(threads);
    }
  }

  @Test
  void aLaunchRunsInSlicesWhenScratchMemoryIsShort() {
    System.setProperty("manyplay.opencl.scratchBytes", "1");
    int[] expected = new int[150];
    for (int lane = 0; lane < expected.length; lane++) {
      SampleKernels.sift(lane, new SampleKernels.Sieve(), expected);
    }
    int[] output = new int[expected.length];
    try (Session session = first().open()) {
      int kernel = session.load(SampleKernels.image("sift"));
      int buffer = session.allocate(Kind.INT, output.length);
      session.execute(
          List.of(
              new Command.Launch(kernel, output.length, List.of(buffer)),
              new Command.Read(buffer, 0, output, 0, output.length)));
    }
    assertThat(output).isEqualTo(expected);
  }

  @Test
  void anInterruptEndsTheWaitAndCloseReturnsWhileTheKernelRuns() {
    Session session = inProcess().open();
    long[] turns = {10_000_000};
    List<Command> commands = SampleKernels.churning(session, turns, new long[1]);
    session.execute(commands);
    // Four times as long as close() waits, yet finite, since nothing can stop it.
    turns[0] *= Duration.ofSeconds(4).toNanos() / session.execute(commands).kernelNanos();
    Thread.currentThread().interrupt();
    assertFails(Reason.HUNG, "interrupted", () -> session.execute(commands));
    assertFails(Reason.LOST, "never finished", () -> session.allocate(Kind.INT, 1));
    session.close();
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aWorkerKilledInMidLaunchIsLostAndANewOneWorks() {
    Adapter adapter = TestDevices.isolated();
    Set<ProcessHandle> others = ProcessHandle.current().children().collect(Collectors.toSet());
    try (Session session = adapter.open()) {
      List<Command> endless = SampleKernels.churning(session, new long[] {1L << 60}, new long[1]);
      FutureTask<?> launch = new FutureTask<>(() -> session.execute(endless));
      Thread owner = new Thread(launch);
      owner.start();
      await().until(() -> owner.getState() == Thread.State.TIMED_WAITING);
      ProcessHandle.current()
          .children()
          .filter(child -> !others.contains(child))
          .filter(child -> child.info().command().orElse("").contains("java"))
          .forEach(ProcessHandle::destroyForcibly);
      assertThat(launch)
          .failsWithin(Duration.ofMinutes(1))
          .withThrowableThat()
          .havingCause()
          .isInstanceOfSatisfying(
              DeviceException.class, lost -> assertThat(lost.reason()).isEqualTo(Reason.LOST));
    }
    try (Session session = adapter.open()) {
      assertThat(churnOn(session, 9, 3)).isEqualTo(churned(9, 3));
    }
  }

  @Test
  @MultiDevice
  @Tag(TestDevices.TAG)
  void threadsSwitchBetweenDevicesAndCarryBuffersAcross() {
    List<Adapter> adapters = TestDevices.require(2);
    try (Session one = adapters.get(0).open();
        Session two = adapters.get(1).open()) {
      List<Lease> leases = List.of(new Lease(one), new Lease(two));
      List<CompletableFuture<long[]>> threads = new ArrayList<>();
      for (int thread = 0; thread < 6; thread++) {
        int start = thread;
        threads.add(
            CompletableFuture.supplyAsync(
                () -> relay(leases, start), task -> new Thread(task).start()));
      }
      for (int start = 0; start < threads.size(); start++) {
        long[] expected = {start};
        for (int hop = 0; hop < 20; hop++) {
          expected = churned(1, expected[0] & 63);
        }
        assertThat(threads.get(start).join()).isEqualTo(expected);
      }
    }
  }

  /** Feeds each device's output to the other. */
  private static long[] relay(List<Lease> leases, int start) {
    long value = start;
    for (int hop = 0; hop < 20; hop++) {
      value = leases.get((start + hop) % 2).churn(value & 63);
    }
    return new long[] {value};
  }

  /** A session that any one thread at a time may use. */
  private static final class Lease {
    private final long[] turns = new long[1];
    private final long[] output = new long[1];
    private final Session session;
    private final List<Command> commands;

    Lease(Session session) {
      this.session = session;
      this.commands = SampleKernels.churning(session, turns, output);
    }

    synchronized long churn(long count) {
      turns[0] = count;
      session.execute(commands);
      return output[0];
    }
  }
}
