package dev.manyplay;

import dev.manyplay.internal.check.CodeCheck;
import dev.manyplay.internal.check.Findings;
import dev.manyplay.internal.check.PlainJava;
import dev.manyplay.internal.check.PlayCounts;
import dev.manyplay.internal.check.RuleCheck;
import dev.manyplay.internal.check.SpeedAdvice;
import dev.manyplay.internal.check.SurveyCheck;
import dev.manyplay.internal.compiler.bytecode.LoopLimitException;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.rollout.BatchConfig;
import dev.manyplay.internal.state.StateLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Supplier;

/**
 * Tests that a game keeps the contract of {@link Game}, that devices can run it, and that they
 * agree with the JVM and with plain Java. It plays random games, so it can miss a fault in a rare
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

  private final Findings findings = new Findings();
  private final List<String> devices = new ArrayList<>();
  private PlayCounts counts = new PlayCounts();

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
      if (CodeCheck.run(first, check.findings)) {
        check.checkCompiled(observed(batch), engines);
      } else if (hasState(first)) {
        check.counts = RuleCheck.run(request, check.findings);
      }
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

  private static boolean hasState(Game position) {
    try {
      GameTraits.of(position);
      StateLayout.of(position);
      return true;
    } catch (UnsupportedGameException alreadyListed) {
      return false;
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
    text.add("rules:   " + counts);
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
