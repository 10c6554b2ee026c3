package dev.manyplay.swarm;

import dev.manyplay.Engine;
import dev.manyplay.Report;
import dev.manyplay.internal.distill.DistillConfig;
import dev.manyplay.internal.distill.Distiller;
import dev.manyplay.internal.engine.Arguments;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.layers.NetworkShape;
import java.util.List;
import java.util.function.Consumer;

/**
 * Trains a {@link Controller} to imitate ORCA, and tries it on held-out crowds. The result follows
 * from these settings alone, and never from the devices. Immutable.
 */
public final class Distillation {
  /** Together they keep all samples within one buffer. */
  private static final int MOST_EPISODES = 512;

  private static final int MOST_DAGGER_ROUNDS = 8;

  private final DistillConfig config;

  private Distillation(DistillConfig config) {
    this.config = config;
  }

  /** Returns the default settings, which are sized for a GPU. */
  public static Distillation standard() {
    return new Distillation(new DistillConfig());
  }

  /** Returns the version of the algorithm. Releases with the same version give the same bits. */
  public static int version() {
    return 1;
  }

  public Distillation seed(long seed) {
    return new Distillation(config.with(next -> next.seed = seed));
  }

  /** Sets the teacher's episodes, of 400 agents and up to 500 steps. The default is 64. */
  public Distillation episodes(int episodes) {
    Arguments.checkRange("the number of episodes", episodes, 1, MOST_EPISODES);
    return new Distillation(config.with(next -> next.episodes = episodes));
  }

  /** Sets the updates of the weights on those episodes. The default is 50,000. */
  public Distillation updates(int updates) {
    Arguments.checkRange("the number of updates", updates, 1, 100_000_000);
    return new Distillation(config.with(next -> next.updates = updates));
  }

  /** Sets the samples of each update, a multiple of 64. The default is 2,048. */
  public Distillation batch(int samples) {
    Arguments.checkRange("the batch", samples, NetworkShape.TILE, 16_384);
    if (samples % NetworkShape.TILE != 0) {
      throw new IllegalArgumentException("the batch must be a multiple of 64, not " + samples);
    }
    return new Distillation(config.with(next -> next.batch = samples));
  }

  /**
   * Sets the rounds in which the student drives, and the teacher labels what it reaches. Each adds
   * half as many episodes and updates again. The default is 1.
   */
  public Distillation daggerRounds(int rounds) {
    Arguments.checkRange("the number of DAgger rounds", rounds, 0, MOST_DAGGER_ROUNDS);
    return new Distillation(config.with(next -> next.daggerRounds = rounds));
  }

  /** Sets the held-out episodes of each {@link Trial}. The default is 10. */
  public Distillation trials(int episodes) {
    Arguments.checkRange("the number of held-out episodes", episodes, 1, 100);
    return new Distillation(config.with(next -> next.trials = episodes));
  }

  /**
   * Runs it to its end.
   *
   * @param stages gets a phrase for people, on this thread, as each stage begins
   * @throws java.util.concurrent.CancellationException if the thread is interrupted
   */
  public Result run(Engine engine, Consumer<String> stages) {
    return new Result(Distiller.run(Wrappers.unwrap(engine), config, stages));
  }

  /** A trained controller, and how it did. Immutable. */
  public static final class Result {
    private final Distiller.Outcome outcome;

    private Result(Distiller.Outcome outcome) {
      this.outcome = outcome;
    }

    /** Returns the student after the last round. */
    public Controller controller() {
      return new Controller(outcome.network());
    }

    /** Returns how many samples it learned from. */
    public long samples() {
      return outcome.samples();
    }

    /**
     * Returns the teacher's, the baselines' and the students'. The last two are the controller's.
     */
    public List<Trial> trials() {
      return outcome.trials().stream().map(Trial::new).toList();
    }

    /** Returns where the episodes ran; they are its unit of work. */
    public Report episodeReport() {
      return outcome.episodes();
    }

    /** Returns where the updates ran; they are its unit of work. */
    public Report updateReport() {
      return outcome.updates();
    }
  }
}
