package dev.manyplay.internal.gtp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.manyplay.internal.device.Threads;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;

/** A running engine, and the exchange of commands and answers with it. One thread at a time. */
final class GtpProcess implements AutoCloseable {
  record Answer(boolean success, String text) {}

  /** Debian installs engines here, and leaves it off the path of services and of root. */
  private static final String GAMES_FOLDER = "/usr/games";

  private static final int LONGEST_ANSWER = 1 << 16;
  private static final int LONGEST_QUOTE = 200;
  private static final long GRACE_MILLIS = 500;

  private final GtpConfig config;
  private final Process process;
  private final Reader answers;
  private final Thread errorReader = Threads.daemon("gtp-errors", this::readErrors);
  private final Thread atExit = Threads.daemon("gtp-exit", this::endWithProgram);
  private final CountDownLatch programEnding = new CountDownLatch(1);

  /** Once the engine has died, the system no longer knows these as its descendants. */
  private final Set<ProcessHandle> descendants = new HashSet<>();

  private Thread exchanger = Threads.daemon("gtp", () -> {});
  private volatile String lastError = "";

  /** Throws {@link UnusableEngine} if there is no such program. */
  GtpProcess(GtpConfig config) {
    this.config = config;
    List<String> command = new ArrayList<>(config.command());
    command.set(0, locate(command.get(0)));
    try {
      process = new ProcessBuilder(command).start();
    } catch (IOException e) {
      throw new UnusableEngine(config, "cannot be started: " + e.getMessage());
    }
    answers = process.inputReader(UTF_8);
    errorReader.start();
    try {
      Runtime.getRuntime().addShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      kill();
      throw new CancellationException("the program is ending");
    }
  }

  private static String locate(String program) {
    String path = Objects.requireNonNullElse(System.getenv("PATH"), "");
    File game = new File(GAMES_FOLDER, program);
    boolean onlyThere =
        !program.contains("/")
            && game.canExecute()
            && Arrays.stream(path.split(File.pathSeparator))
                .noneMatch(folder -> new File(folder, program).canExecute());
    return onlyThere ? game.getPath() : program;
  }

  /** Sends a command and waits for its answer. After an exception the process must be closed. */
  Answer ask(String command) {
    try {
      return exchange(command, config.timeLimit().toNanos());
    } catch (TimeoutException e) {
      throw new Forfeit(
          "did not answer \"%s\" within %s ms".formatted(command, config.timeLimit().toMillis()));
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException) {
        String end = describeEnd();
        checkProgramGoesOn();
        throw new Forfeit(end + " before it answered \"" + command + "\"" + lastWords());
      }
      throw Threads.unchecked(Objects.requireNonNullElse(e.getCause(), e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("the match has ended");
    }
  }

  /** A pipe can block for ever either way and ignores interrupts, so another thread works it. */
  private Answer exchange(String command, long nanos)
      throws InterruptedException, ExecutionException, TimeoutException {
    FutureTask<Answer> task =
        new FutureTask<>(
            () -> {
              process.getOutputStream().write((command + "\n").getBytes(UTF_8));
              process.getOutputStream().flush();
              return readAnswer(command);
            });
    exchanger = Threads.daemon("gtp", task);
    exchanger.start();
    Answer answer = task.get(nanos, NANOSECONDS);
    exchanger.join();
    return answer;
  }

  /** An answer runs from a line that begins with = or ? to an empty one. Banners are skipped. */
  private Answer readAnswer(String command) throws IOException {
    StringBuilder text = new StringBuilder();
    int previous = '\n';
    for (int count = 0; count < LONGEST_ANSWER; count++) {
      int next = answers.read();
      if (next < 0) {
        throw new IOException("the engine's output has ended");
      }
      if (next == '\r') {
        continue;
      }
      if (previous == '\n' && next == '\n' && !text.isEmpty()) {
        return new Answer(text.charAt(0) == '=', quotable(text.substring(1)));
      }
      if (!text.isEmpty() || (previous == '\n' && (next == '=' || next == '?'))) {
        text.append((char) next);
      }
      previous = next;
    }
    throw new Forfeit(
        "wrote " + LONGEST_ANSWER + " characters and no answer to \"" + command + "\"");
  }

  private static String quotable(String text) {
    String line = text.replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
    return line.substring(0, Math.min(line.length(), LONGEST_QUOTE));
  }

  private void readErrors() {
    StringBuilder tail = new StringBuilder();
    char[] chunk = new char[4096];
    try (Reader errors = process.errorReader(UTF_8)) {
      for (int count = errors.read(chunk); count >= 0; count = errors.read(chunk)) {
        tail.append(chunk, 0, count).delete(0, Math.max(0, tail.length() - LONGEST_QUOTE));
        lastError = tail.toString();
      }
    } catch (IOException closed) {
      // The engine has been killed.
    }
  }

  private String describeEnd() {
    return awaitEnd() ? "exited with status " + process.exitValue() : "closed its input or output";
  }

  /** Ctrl-C reaches the engine too, and a journal must not keep that as a forfeit. */
  private void checkProgramGoesOn() {
    boolean signalled = !process.isAlive() && Integer.compareUnsigned(process.exitValue(), 128) > 0;
    try {
      if (!programEnding.await(signalled ? GRACE_MILLIS : 0, MILLISECONDS)) {
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new CancellationException("the match has ended");
  }

  private void endWithProgram() {
    programEnding.countDown();
    kill();
  }

  private String lastWords() {
    Threads.join(errorReader, GRACE_MILLIS);
    return lastError.isBlank() ? "" : "; its last words were \"" + quotable(lastError) + "\"";
  }

  private boolean awaitEnd() {
    boolean interrupted = Thread.interrupted();
    try {
      return process.waitFor(GRACE_MILLIS, MILLISECONDS);
    } catch (InterruptedException e) {
      interrupted = true;
      return false;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Notes the processes that the engine has started, so that they end with it. */
  synchronized void noteDescendants() {
    descendants.removeIf(each -> !each.isAlive());
    if (process.isAlive()) {
      process.descendants().forEach(descendants::add);
    }
  }

  private synchronized void kill() {
    noteDescendants();
    // The process's own method would also wait to close a pipe that is being written.
    process.toHandle().destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
  }

  /** Asks an idle engine to quit, and then kills whatever is left of it. */
  @Override
  public void close() {
    noteDescendants();
    if (!exchanger.isAlive()) {
      exchanger = Threads.daemon("gtp", this::sendQuit);
      exchanger.start();
      awaitEnd();
    }
    kill();
    awaitEnd();
    Threads.join(exchanger, GRACE_MILLIS);
    Threads.join(errorReader, GRACE_MILLIS);
    try {
      Runtime.getRuntime().removeShutdownHook(atExit);
    } catch (IllegalStateException exiting) {
      // The hook is running, and finds nothing to do.
    }
  }

  private void sendQuit() {
    try (OutputStream commands = process.getOutputStream()) {
      commands.write("quit\n".getBytes(UTF_8));
    } catch (IOException gone) {
      // It needs no telling.
    }
  }
}
