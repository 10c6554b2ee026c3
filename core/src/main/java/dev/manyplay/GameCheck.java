package dev.manyplay;

import dev.manyplay.internal.check.BoundCheck;
import dev.manyplay.internal.check.CodeCheck;
import dev.manyplay.internal.check.DeterminismCheck;
import dev.manyplay.internal.check.Findings;
import dev.manyplay.internal.check.Lockstep;
import dev.manyplay.internal.check.PlainJava;
import dev.manyplay.internal.check.PlayCounts;
import dev.manyplay.internal.check.RuleCheck;
import dev.manyplay.internal.check.SpeedAdvice;
import dev.manyplay.internal.check.SurveyCheck;
import dev.manyplay.internal.compiler.bytecode.LoopLimitException;
import dev.manyplay.internal.compiler.collections.BoundExceededException;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.rollout.BatchConfig;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.Positions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;

/**
 * Tests that a game keeps the contract of {@link Game}, and that devices agree with the JVM and
 * with plain Java. For a game that devices cannot run it says why, and looks for what would make
 * its results differ between runs. It plays random games, so it can miss a fault in a rare
 * position. Any thread may run a check, and its outcome is immutable.
 *
 * <p>A check plays on the very positions that it is given, and puts them back as they were. Other
 * threads must leave them alone meanwhile; two checks of one position take turns.
 *
 * <pre>{@code
 * GameCheck.run(new MyGame()).assertPassed();
 * }</pre>
 */
public final class GameCheck {
  private static final int PLAIN_ROLLOUTS = 1_000;
  private static final long COMPARED_PLIES = 20_000;
  private static final int LEAST_JVM_ROLLOUTS = 16;
  private static final int JVM_THREADS = 4;

  private final Findings findings = new Findings();
  private final List<String> devices = new ArrayList<>();
  private List<String> jvmOnly = List.of();
  private PlayCounts counts = new PlayCounts();
  private String comparison = "";
  private boolean pastBound;

  private GameCheck() {}

  /** Checks 1,000 playouts from a position, on every usable device. */
  public static GameCheck run(Game start) {
    Batch batch = Batch.of(start).rolloutsEach(1_000);
    return run(batch, () -> Engine.builder().devices(Devices.all()));
  }

  /**
   * Checks the playouts of a batch, with its priors and its horizon. The batch needs no observer.
   *
   * @param engines gives a new builder at each call; each device that it chooses is tested alone
   * @throws IllegalArgumentException if the batch has no rollouts, or the engine would refuse it
   */
  public static GameCheck run(Batch batch, Supplier<Engine.Builder> engines) {
    BatchConfig request = batch.request;
    if (request.positions.length == 0 || request.rolloutsEach == 0) {
      throw new IllegalArgumentException("a check needs at least one position and one rollout");
    }
    GameCheck check = new GameCheck();
    Game first = request.positions[0];
    synchronized (first) {
      if (check.isPlayable(request)) {
        check.jvmOnly = CodeCheck.problems(first);
        if (check.jvmOnly.isEmpty()) {
          check.checkCompiled(observed(batch), engines);
        } else {
          check.checkOnJvm(observed(batch), engines);
        }
        if (!check.counts.stuck
            && (check.pastBound || check.jvmOnly.stream().anyMatch(Bounds::wouldSolve))) {
          BoundCheck.run(request, check.findings);
        }
      }
    }
    return check;
  }

  /**
   * As {@link #run(Batch, Supplier)}, and also plays the batch's first position in step with
   * another, as of the class that it was ported from. The two must have the same turns, the same
   * moves and weights in any order, and the same final scores, in the batch's playouts or as many
   * as take about 20,000 moves.
   */
  public static GameCheck runAgainst(Batch batch, Game other, Supplier<Engine.Builder> engines) {
    GameTraits.of(other);
    GameCheck check = run(batch, engines);
    if (!check.counts.stuck) {
      long agreed = Lockstep.against(batch.request, other, COMPARED_PLIES, check.findings);
      check.comparison = agreed + " playouts agree with " + other.getClass().getName();
    }
    return check;
  }

  /**
   * Plays the first rollouts of a batch, about 1,000 and at least one of each position, on an
   * engine and in plain Java on the positions themselves, which are put back as they were.
   *
   * @return how the two differ, if they do; the wording may change
   */
  public static Optional<String> differenceFromPlainJava(Batch batch, Engine engine) {
    int positions = batch.request.positions.length;
    long each = Math.max(1, PLAIN_ROLLOUTS / Math.max(1, positions));
    Batch sample = batch.rolloutsEach(Math.min(each, batch.request.rolloutsEach));
    Results results = engine.rollouts(sample);
    for (int i = 0; i < positions; i++) {
      long[] expected = new long[1 + results.players()];
      expected[0] = results.plies(i);
      for (int seat = 0; seat < results.players(); seat++) {
        expected[1 + seat] = results.scoreSum(i, seat).longValue();
      }
      String plain;
      try {
        long[] totals = PlainJava.totals(sample.request, i);
        if (Arrays.equals(totals, expected)) {
          continue;
        }
        plain = "gives " + Arrays.toString(totals);
      } catch (RuntimeException | AssertionError e) {
        plain = "throws " + Findings.describe(e);
      }
      return Optional.of(
          "in %d rollouts of position %d, the plies and score sums are %s, but plain Java on the position itself %s"
              .formatted(sample.request.rolloutsEach, i, Arrays.toString(expected), plain));
    }
    return Optional.empty();
  }

  private static Batch observed(Batch batch) {
    boolean unset = batch.request.observer == Batch.of().request.observer;
    return unset && GameTraits.of(batch.request.positions[0]).hidden() ? batch.observer(0) : batch;
  }

  private boolean isPlayable(BatchConfig request) {
    try {
      GameTraits.of(request.positions[0]);
      States.copy(request.positions[0]);
      return true;
    } catch (UnsupportedGameException e) {
      e.problems().forEach(findings::problem);
      return false;
    }
  }

  private void checkOnJvm(Batch batch, Supplier<Engine.Builder> engines) {
    boolean devicesRequired;
    try (Engine engine = engines.get().open()) {
      devicesRequired = Wrappers.unwrap(engine).scheduler().requiresDevices();
    }
    if (devicesRequired) {
      jvmOnly.forEach(findings::problem);
    }
    DeterminismCheck.run(batch.request, findings);
    counts = RuleCheck.run(batch.request, findings);
    Game first = batch.request.positions[0];
    boolean hasFeatures = GameTraits.of(first).ownFeatures() || Positions.isRigid(first);
    if (hasFeatures && findings.problems().isEmpty()) {
      SurveyCheck.run(first, batch.request.seed, findings);
    }
    if (!findings.problems().isEmpty()) {
      return;
    }
    long each = Math.max(LEAST_JVM_ROLLOUTS, counts.playouts) / batch.request.positions.length;
    Batch sample = batch.rolloutsEach(Math.min(Math.max(1, each), batch.request.rolloutsEach));
    try (Engine one = engines.get().devices(Devices.jvm()).hostThreads(1).open();
        Engine many = engines.get().devices(Devices.jvm()).hostThreads(JVM_THREADS).open()) {
      if (one.rollouts(sample).checksum() != many.rollouts(sample).checksum()) {
        findings.problem(
            "one thread gives other results than "
                + JVM_THREADS
                + "; keep all that the rules change in the position's own fields");
      }
      devices.add("jvm");
    } catch (RuntimeException e) {
      String place = FailedRollout.of(e).orElseThrow(() -> e).getMessage();
      findings.problem("a rollout failed: " + Findings.describe(e) + "\n" + place);
    }
  }

  private void checkCompiled(Batch batch, Supplier<Engine.Builder> engines) {
    // The JVM device goes first because it limits loops, which plain calls on the host cannot.
    Results expected = null;
    RuntimeException failure = null;
    try (Engine jvm = engines.get().devices(Devices.jvm()).open()) {
      expected = jvm.rollouts(batch);
    } catch (RuntimeException e) {
      if (FailedRollout.of(e).isEmpty()) {
        throw e;
      }
      failure = e;
      pastBound = e instanceof BoundExceededException;
    }
    // So does the survey. Its finding comes last, since a fault of the rules explains it better.
    Findings surveyed = new Findings();
    boolean ends = !(failure instanceof LoopLimitException);
    if (ends && SurveyCheck.run(batch.request.positions[0], batch.request.seed, surveyed)) {
      counts = RuleCheck.run(batch.request, findings);
    }
    if (findings.problems().isEmpty()) {
      surveyed.problems().forEach(findings::problem);
      surveyed.warnings().forEach(findings::warning);
    }
    if (failure != null && findings.problems().isEmpty()) {
      String place = FailedRollout.of(failure).orElseThrow().getMessage();
      findings.problem("a rollout failed: " + Findings.describe(failure) + "\n" + place);
    }
    SpeedAdvice.give(batch.request.positions[0], counts, findings);
    if (expected != null) {
      if (findings.problems().isEmpty()) {
        try (Engine jvm = engines.get().devices(Devices.jvm()).open()) {
          differenceFromPlainJava(batch, jvm).ifPresent(findings::problem);
        }
      }
      devices.add("jvm");
      compareDevices(batch, expected, engines);
    }
  }

  private void compareDevices(Batch batch, Results expected, Supplier<Engine.Builder> engines) {
    List<String> ids;
    try (Engine engine = engines.get().open()) {
      ids = engine.devices().stream().map(DeviceInfo::id).filter(id -> !id.equals("jvm")).toList();
    }
    for (String id : ids) {
      try (Engine engine = engines.get().devices(Devices.of(id)).open()) {
        compare(id, expected, engine.rollouts(batch));
      }
    }
  }

  private void compare(String id, Results expected, Results actual) {
    List<Report.Failure> failures = actual.report().failures();
    boolean same = actual.checksum() == expected.checksum();
    if (!same) {
      findings.problem(id + " gives other results than the JVM");
    } else if (failures.isEmpty()) {
      devices.add(id);
    }
    // A failover gives the right totals, but they say nothing of the device that failed.
    for (Report.Failure failure : failures) {
      String text = id + " (" + failure.kind() + "): " + failure.message();
      if (failure.kind().equals("wrong-answer") || failure.kind().equals("build-failed")) {
        findings.problem(text);
      } else {
        findings.warning("not tested on " + text);
      }
    }
  }

  /** Returns what is wrong with the game, each with its place. The wording may change. */
  public List<String> problems() {
    return findings.problems();
  }

  /** Returns what will be slow or awkward, and the devices that could not be tested. */
  public List<String> warnings() {
    return findings.warnings();
  }

  /**
   * Returns all that keeps the game from devices other than the JVM, each with its place. These are
   * {@link #problems} too only if the engines ask for such a device by its kind or its name.
   */
  public List<String> jvmOnly() {
    return jvmOnly;
  }

  /** Returns the ids of the devices that played the batch alike: the JVM first, if any did. */
  public List<String> devices() {
    return List.copyOf(devices);
  }

  /** Throws an {@link AssertionError} that lists the problems, if there are any. */
  public void assertPassed() {
    if (!problems().isEmpty()) {
      throw new AssertionError(this);
    }
  }

  /** Returns the findings and what was tested, for people. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n");
    problems().forEach(problem -> text.add("problem: " + problem.replace("\n", "\n  ")));
    warnings().forEach(warning -> text.add("warning: " + warning.replace("\n", "\n  ")));
    jvmOnly.stream()
        .filter(reason -> !problems().contains(reason))
        .forEach(reason -> text.add("JVM only: " + reason.replace("\n", "\n  ")));
    text.add("rules:   " + counts);
    if (!comparison.isEmpty()) {
      text.add("against: " + comparison);
    }
    text.add(
        "devices: "
            + (devices.isEmpty()
                ? "not run"
                : devices.size() == 1
                    ? "only the JVM ran"
                    : String.join(", ", devices) + " agree"));
    int count = problems().size();
    text.add(count == 0 ? "PASSED" : "FAILED: " + count + (count == 1 ? " problem" : " problems"));
    return text.toString();
  }
}
