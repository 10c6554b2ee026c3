package dev.manyplay.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.manyplay.arena.Sprt;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The hypotheses and error rates of a sequential test. */
public final class SprtOptions {
  @Option(
      names = "--model",
      paramLabel = "MODEL",
      order = 51,
      description = "The scale of the test's Elo: logistic (default), normalized or bayesian.")
  Sprt.@Nullable Model model;

  @Option(
      names = "--elo0",
      paramLabel = "ELO",
      order = 52,
      description = "Reject a challenger that is only this much stronger (default: 0).")
  @Nullable Double elo0;

  @Option(
      names = "--elo1",
      paramLabel = "ELO",
      order = 53,
      description = "Promote a challenger that is this much stronger (default: 5).")
  @Nullable Double elo1;

  @Option(
      names = "--alpha",
      paramLabel = "RATE",
      order = 54,
      description = "How often to promote wrongly (default: 0.05).")
  @Nullable Double alpha;

  @Option(
      names = "--beta",
      paramLabel = "RATE",
      order = 55,
      description = "How often to reject wrongly (default: 0.05).")
  @Nullable Double beta;

  public boolean anyGiven() {
    return model != null || Stream.of(elo0, elo1, alpha, beta).anyMatch(Objects::nonNull);
  }

  public Sprt sprt() {
    return new Sprt(
        requireNonNullElse(model, Sprt.Model.LOGISTIC),
        requireNonNullElse(elo0, 0.0),
        requireNonNullElse(elo1, 5.0),
        requireNonNullElse(alpha, 0.05),
        requireNonNullElse(beta, 0.05));
  }
}
