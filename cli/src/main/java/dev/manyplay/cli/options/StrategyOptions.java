package dev.manyplay.cli.options;

import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.search.Searcher;
import dev.manyplay.search.Strategy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to search. */
public final class StrategyOptions extends PlayoutOptions {
  private static final int WARM_UP_SEARCHES = 8;
  private static final Duration WARM_UP_TIME = Duration.ofMillis(25);

  @Option(
      names = {"-n", "--rollouts"},
      paramLabel = "N",
      order = 0,
      description = "Rollouts for each search, which give the same result on any devices.")
  @Nullable Long rollouts;

  @Option(
      names = {"-t", "--time"},
      paramLabel = "TIME",
      order = 1,
      description = "Time for each search, such as 50ms.")
  public @Nullable Duration time;

  @Option(
      names = "--strategy",
      paramLabel = "SPEC",
      order = 2,
      description =
          "uct (default), gumbel or policy, with settings as in uct:level=3,"
              + " uct:c=0.5,leaf=32,width=128 or"
              + " gumbel:sims=32,net=FILE.")
  String spec = "uct";

  @Option(
      names = "--priors",
      paramLabel = "FILE",
      order = 122,
      description = "Personality priors, which steer rollouts and the choice, as JSON.")
  public @Nullable Path priors;

  public boolean hasBudget() {
    return rollouts != null || time != null || specHasBudget();
  }

  public Strategy strategy() {
    int budgets = (rollouts == null ? 0 : 1) + (time == null ? 0 : 1) + (specHasBudget() ? 1 : 0);
    if (budgets > 1 || (budgets == 0 && !specHas("level"))) {
      throw new IllegalArgumentException(
          isPolicy()
              ? "policy does not search, so it takes no --rollouts and no --time"
              : "give one budget: --rollouts N, or --time such as 50ms");
    }
    Strategy strategy = Strategy.parse(spec);
    if (strategy.toString().startsWith("random")) {
      throw new IllegalArgumentException("random plays matches only; search with uct or gumbel");
    }
    strategy = rollouts == null ? strategy : strategy.rollouts(rollouts);
    strategy = time == null ? strategy : strategy.time(time);
    strategy = horizon == null ? strategy : strategy.horizon(horizon);
    return strategy.seed(seed);
  }

  /** Compiles and warms what a timed search needs, so that none of its time goes on that. */
  public void warmUp(Engine engine, Strategy strategy, Game position) {
    if (isTimed()) {
      engine.search(position, strategy.rollouts(1000));
      for (int i = 0; i < WARM_UP_SEARCHES; i++) {
        engine.search(position, strategy.time(WARM_UP_TIME));
      }
    }
  }

  /**
   * Returns a searcher that fits a timed strategy to the game and the devices, and announces it.
   */
  public Searcher searcher(
      Engine engine, Strategy strategy, Game position, Consumer<Strategy> announce) {
    return isTimed()
        ? new FittingSearcher(engine, strategy, position, announce)
        : engine.searcher(strategy);
  }

  private boolean isTimed() {
    return time != null || specHas("time");
  }

  private boolean specHasBudget() {
    return isPolicy() || specHas("sims|rollouts|time");
  }

  private boolean isPolicy() {
    return spec.strip().toLowerCase(Locale.ROOT).startsWith("policy");
  }

  private boolean specHas(String keys) {
    return spec.toLowerCase(Locale.ROOT).matches(".*[:,] *(" + keys + ") *=.*");
  }
}
