package dev.manyplay.internal.check;

import dev.manyplay.Game;
import dev.manyplay.internal.rollout.BatchConfig;
import dev.manyplay.internal.state.DeepHash;
import dev.manyplay.internal.state.GraphSurvey;
import dev.manyplay.internal.state.GraphWalk;
import dev.manyplay.internal.state.RuleReach;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Finds what would make the results of a game on the JVM depend on the threads, the run or the
 * machine. The compiler rules all of it out for a game that devices run.
 */
public final class DeterminismCheck {
  private static final long MOST_PLIES = 3_000;
  private static final String USE_PLAYOUT =
      "draw from the Playout in play(int, Playout), or make the draw a move of CHANCE";
  private static final String USE_ORDER =
      "use LinkedHashMap, LinkedHashSet, EnumMap or a list, or give the keys a hashCode() of"
          + " their contents";

  private record Suspect(String pattern, String remedy) {}

  private static final List<Suspect> SUSPECTS =
      List.of(
          new Suspect(
              "java/lang/(Strict)?Math\\.random.*|java/util/(Splittable)?Random\\.<init>\\(\\)V"
                  + "|.*/(ThreadLocalRandom|SecureRandom)\\..*|java/util/UUID\\.randomUUID.*"
                  + "|java/util/Collections\\.shuffle\\(Ljava/util/List;\\)V",
              "which no seed repeats; " + USE_PLAYOUT),
          new Suspect(
              "java/lang/System\\.(nanoTime|currentTimeMillis).*|java/time/\\w+\\.now.*",
              "which reads the clock; count moves instead"),
          new Suspect(
              "java/lang/System\\.identityHashCode.*",
              "which differs between copies; give the objects numbers"),
          new Suspect(
              "java/lang/Math\\.(a?(sin|cos|tan)h?|atan2|exp|expm1|log|log10|log1p|pow|cbrt|hypot)\\(.*",
              "whose last bit may differ between machines; StrictMath's does not"));

  /** Data that all copies have in common, and its hash before any play. */
  private record Watched(Supplier<@Nullable Object> value, long hash, String complaint) {}

  private final Game position;
  private final Findings findings;
  private final RuleReach reach;
  private final List<Watched> watched = new ArrayList<>();

  private DeterminismCheck(Game position, Findings findings) {
    this.position = position;
    this.findings = findings;
    reach = GraphSurvey.of(position).reach();
  }

  /** Must come before any other play, which would hide the first change to a static. */
  public static void run(BatchConfig request, Findings findings) {
    for (int i = 0; i < request.positions.length; i++) {
      DeterminismCheck check = new DeterminismCheck(request.positions[i], findings);
      check.inspect();
      String difference =
          Lockstep.againstCopies(
              request, i, Math.max(1, MOST_PLIES / request.positions.length), check::findChanges);
      check.judge(difference);
    }
  }

  private void inspect() {
    GraphWalk state = GraphWalk.of(position);
    inspect(state);
    watch(
        () -> position,
        "playing on a copy changes the original; have copy() copy all that changes, and keep the"
            + " state out of statics");
    for (GraphWalk.Common common : state.common()) {
      if (!GraphSurvey.of(position).leadsBack(common.field())) {
        watch(
            common::value,
            "the rules change %s, which all copies have in common; make it neither @Shared nor transient"
                .formatted(common.path()));
      }
    }
    reach
        .statics()
        .forEach(
            (field, place) -> {
              String name = field.getDeclaringClass().getSimpleName() + "." + field.getName();
              Object value = GraphSurvey.valueOf(field);
              inspect(GraphWalk.of(value, name));
              watch(
                  () -> GraphSurvey.valueOf(field),
                  "the rules change the static %s (used in %s), which all threads have in common; make it a field of the position or a local, or fill it before the first move"
                      .formatted(name, place));
            });
  }

  private void inspect(GraphWalk walk) {
    for (GraphWalk.Found found : walk.found()) {
      if (found.object() instanceof RandomGenerator) {
        findings.problem(
            "%s is a %s, which the seed does not reach, and whose copies all draw the same numbers; %s"
                .formatted(found.path(), found.object().getClass().getSimpleName(), USE_PLAYOUT));
      } else if (found.hasUnstableOrder()) {
        findings.warning(
            "the order of %s differs from run to run; if the rules iterate over it, %s"
                .formatted(found.path(), USE_ORDER));
      }
    }
  }

  private void watch(Supplier<@Nullable Object> value, String complaint) {
    watched.add(new Watched(value, DeepHash.of(value.get()), complaint));
  }

  private void findChanges() {
    for (Watched one : watched) {
      if (DeepHash.of(one.value.get()) != one.hash) {
        findings.problem(one.complaint);
      }
    }
  }

  /** A call may lie in code that never runs, so it is only a warning until the copies differ. */
  private void judge(@Nullable String difference) {
    reach
        .jdkCalls()
        .forEach(
            (call, place) -> {
              for (Suspect suspect : SUSPECTS) {
                if (call.matches(suspect.pattern)) {
                  String name = call.replaceAll("\\(.*|\\.<init>", "").replaceAll(".*/", "");
                  findings.warning("%s calls %s, %s".formatted(place, name, suspect.remedy));
                }
              }
            });
    // What the rules throw, and where they hang, the check of the rules reports.
    if (difference != null && difference.startsWith("the position")) {
      findings.problem(
          "copies",
          () ->
              "the same moves do not give the same game: %s\nIf the rules iterate over a HashMap or HashSet whose keys hash by identity, %s. If they draw numbers, %s. If a class is Copyable, have copy() copy every field."
                  .formatted(difference, USE_ORDER, USE_PLAYOUT));
    }
  }
}
