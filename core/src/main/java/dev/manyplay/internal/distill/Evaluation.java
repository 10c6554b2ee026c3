package dev.manyplay.internal.distill;

import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.swarm.Student.Role;
import dev.manyplay.internal.swarm.kernel.Layout.Sample;
import java.util.List;
import org.eclipse.collections.impl.list.mutable.primitive.FloatArrayList;

/** Turns the logs of held-out episodes into {@link TrialFigures}. */
final class Evaluation {
  /** The teacher avoids where it changes the wish by more than this part of the top speed. */
  private static final double AVOIDING = 0.05;

  private Evaluation() {}

  /** Takes the logs of the teacher's episodes, which this student watched, and those of its own. */
  static TrialFigures of(String name, Role role, List<EpisodeLog> watched, List<EpisodeLog> own) {
    double agents = (double) own.size() * Episode.AGENTS;
    return new TrialFigures(
        name,
        errors(watched, role),
        errors(own, role),
        own.stream().mapToInt(log -> log.collided.cardinality()).sum() / agents,
        own.stream().mapToLong(log -> log.overlaps).sum(),
        own.stream().mapToInt(log -> log.arrived).sum() / agents,
        own.stream().mapToLong(log -> log.underWay).sum() * Episode.STEPS_PER_SAMPLE / agents);
  }

  private static TrialFigures.Errors errors(List<EpisodeLog> logs, Role role) {
    FloatArrayList all = new FloatArrayList();
    FloatArrayList avoiding = new FloatArrayList();
    int word = role == Role.SHIELDED ? Sample.SHIELDED_ERROR : Sample.ERROR;
    for (EpisodeLog log : logs) {
      for (int at = 0; at < log.samples.length; at += Sample.WORDS) {
        float error = role == Role.WATCHING ? 0 : real(log.samples, at + word);
        double x = real(log.samples, at + Sample.LABEL_X);
        double y = real(log.samples, at + Sample.LABEL_Y);
        all.add(error);
        if (x * x + y * y > AVOIDING * AVOIDING) {
          avoiding.add(error);
        }
      }
    }
    return new TrialFigures.Errors(
        all.median(), avoiding.median(), (double) avoiding.size() / all.size());
  }
}
