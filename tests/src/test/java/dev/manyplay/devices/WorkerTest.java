package dev.manyplay.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.NativeHandles;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.jvm.JvmBackend;
import dev.manyplay.internal.device.worker.WorkerCommand;
import dev.manyplay.internal.device.worker.WorkerProcess;
import dev.manyplay.internal.device.worker.WorkerTask;
import dev.manyplay.internal.device.worker.Workers;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.testing.ChildJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Worker processes, with no driver in them. */
class WorkerTest {
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final WorkerCommand COMMAND =
      WorkerCommand.standard().withClassPathOf(WorkerTest.class);

  private final long handlesBefore = NativeHandles.live();

  record Echo(String text) implements WorkerTask<String> {
    @Override
    public String run() {
      byte[] noise = new byte[200_000];
      new Random(1).nextBytes(noise);
      System.out.writeBytes(noise);
      System.err.writeBytes(noise);
      return text;
    }
  }

  enum Act implements WorkerTask<Long> {
    TELL_PID,
    REFUSE,
    DIE,
    HANG;

    @Override
    public Long run() {
      if (this == REFUSE) {
        throw new IllegalArgumentException("not like that");
      } else if (this == DIE) {
        System.err.println("last words");
        Runtime.getRuntime().halt(7);
      }
      while (this == HANG) {
        LockSupport.park();
      }
      return ProcessHandle.current().pid();
    }
  }

  /** Prints its worker's process number, then waits on it for ever. */
  static final class Parent {
    public static void main(String[] arguments) {
      try (WorkerProcess worker =
          WorkerProcess.start(WorkerCommand.standard().withClassPathOf(Parent.class))) {
        System.out.println(worker.ask(Act.TELL_PID, Duration.ofMinutes(1)));
        worker.ask(Act.HANG, Duration.ofMinutes(1));
      }
    }
  }

  /** In a container nothing may collect an orphan, which then lingers as a zombie. */
  static boolean ended(long pid) {
    try {
      return Files.readString(Path.of("/proc/" + pid + "/status")).contains("zombie");
    } catch (IOException e) {
      return ProcessHandle.of(pid).filter(ProcessHandle::isAlive).isEmpty();
    }
  }

  @AfterEach
  void nothingIsLeft() {
    assertThat(NativeHandles.live()).isEqualTo(handlesBefore);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().startsWith("manyplay-worker"));
  }

  @Test
  void messagesOfAnyLengthSurviveNoiseAndRefusals() {
    long pid;
    try (WorkerProcess worker = WorkerProcess.start(COMMAND)) {
      // The lengths around a megabyte end on either side of the shared memory's last byte.
      for (int length = (1 << 20) - 320; length < (1 << 20) - 120; length += 7) {
        String text = "x".repeat(length - 1) + "y";
        assertThat(worker.ask(new Echo(text), LIMIT).equals(text)).as("%d", length).isTrue();
      }
      assertThatIllegalArgumentException()
          .isThrownBy(() -> worker.ask(Act.REFUSE, LIMIT))
          .withMessage("not like that");
      pid = worker.ask(Act.TELL_PID, LIMIT);
    }
    assertThat(ended(pid)).isTrue();
  }

  record Property(String name) implements WorkerTask<String> {
    @Override
    public String run() {
      return System.getProperty(name) + ProcessHandle.current().info().commandLine().orElse("");
    }
  }

  @Test
  void propertiesArriveWholeAndStayOffTheCommandLine() {
    String awkward = "C:\\\"Program Files\";\u0416\u65e5";
    System.setProperty("manyplay.awkward", awkward);
    try {
      assertThat(Workers.ask(COMMAND, new Property("manyplay.awkward"), LIMIT))
          .startsWith(awkward)
          .doesNotContain("manyplay.awkward", "java.io.tmpdir", ".channel");
    } finally {
      System.clearProperty("manyplay.awkward");
    }
  }

  @Test
  void aDeadWorkerIsLostWithItsLastWords() {
    try (WorkerProcess worker = WorkerProcess.start(COMMAND)) {
      assertFails(Reason.LOST, "status 7: last words", () -> worker.ask(Act.DIE, LIMIT));
      assertFails(Reason.LOST, "status 7", () -> worker.ask(Act.TELL_PID, LIMIT));
    }
  }

  @Test
  void aWorkerThatCannotStartSaysWhy() {
    WorkerCommand wrong = COMMAND.withOptions(List.of("-Xmx1k"));
    assertFails(Reason.LOST, "maximum heap", () -> Workers.ask(wrong, Act.TELL_PID, LIMIT));
    WorkerCommand absent = COMMAND.withJava(Path.of("no-such-java"));
    assertFails(Reason.LOST, "no-such-java", () -> Workers.ask(absent, Act.DIE, LIMIT));
  }

  @Test
  void aHungWorkerIsKilledAtItsLimit() {
    try (WorkerProcess worker = WorkerProcess.start(COMMAND)) {
      long pid = worker.ask(Act.TELL_PID, LIMIT);
      assertFails(Reason.HUNG, "no answer", () -> worker.ask(Act.HANG, Duration.ofMillis(50)));
      assertThat(ended(pid)).isTrue();
    }
  }

  @Test
  void anInterruptKillsTheWorkerAndIsKept() {
    try (WorkerProcess worker = WorkerProcess.start(COMMAND)) {
      long pid = worker.ask(Act.TELL_PID, LIMIT);
      Thread.currentThread().interrupt();
      assertFails(Reason.HUNG, "interrupted", () -> worker.ask(Act.HANG, LIMIT));
      assertThat(Thread.interrupted()).isTrue();
      assertThat(ended(pid)).isTrue();
    }
  }

  @Test
  void aWorkerEndsWhenItsParentIsKilled(@TempDir Path folder) throws IOException {
    long pid;
    try (ChildJvm parent = ChildJvm.start(folder, Map.of(), Parent.class.getName())) {
      await().atMost(LIMIT).until(() -> Files.readString(parent.out()).endsWith("\n"));
      pid = Long.parseLong(parent.printed().get(0));
      assertThat(ended(pid)).isFalse();
    }
    await().until(() -> ended(pid));
  }

  record OpenJvm() implements WorkerTask<Session> {
    @Override
    public Session run() {
      return JvmBackend.adapter(new DeviceSettings(Path.of(""), 1, false)).open();
    }
  }

  @Test
  void aSessionsFailureCrossesWithItsReasonAndTheWorkerGoesOn() {
    try (Session session = Workers.open(COMMAND, new OpenJvm())) {
      assertFails(
          Reason.OUT_OF_MEMORY, "Java heap", () -> session.allocate(Kind.LONG, Integer.MAX_VALUE));
      session.free(session.allocate(Kind.LONG, 1));
    }
  }

  static void assertFails(Reason reason, String words, Runnable call) {
    assertThatExceptionOfType(DeviceException.class)
        .isThrownBy(call::run)
        .withMessageContaining(words)
        .extracting(DeviceException::reason)
        .isEqualTo(reason);
  }
}
