package dev.manyplay.internal.distill;

import dev.manyplay.Report;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.layers.LayerWeights;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.layers.Optimiser;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.ResidentRunner;
import dev.manyplay.internal.schedule.Scheduler;
import dev.manyplay.internal.swarm.ControllerFile;
import dev.manyplay.internal.swarm.Student;
import dev.manyplay.internal.swarm.Student.Role;
import dev.manyplay.internal.swarm.kernel.Observation;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the rounds of a distillation, and then its trials. */
public final class Distiller {
  private static final NetworkShape SHAPE = ControllerFile.shape(64, 5);
  private static final int CHECKPOINT_UPDATES = 4096;

  private final Scheduler scheduler;
  private final @Nullable Cluster cluster;
  private final DistillConfig config;
  private final Consumer<String> stages;
  private final Meter episodes;
  private final Meter updates;
  private final List<EpisodeLog> logs = new ArrayList<>();
  private final ImitationJob.Progress progress;

  /** What a distillation leaves. The reports count episodes and updates. */
  public record Outcome(
      LayerWeights network,
      long samples,
      List<TrialFigures> trials,
      Report episodes,
      Report updates) {}

  private Distiller(EngineCore core, DistillConfig config, Consumer<String> stages) {
    scheduler = core.scheduler();
    cluster = core.cluster();
    this.config = config;
    this.stages = stages;
    episodes = scheduler.newMeter();
    updates = scheduler.newMeter();
    progress =
        new ImitationJob.Progress(Optimiser.initialState(SHAPE, config.seed, Distiller::gain));
  }

  public static Outcome run(EngineCore core, DistillConfig config, Consumer<String> stages) {
    return new Distiller(core, config, stages).run();
  }

  private Outcome run() {
    LayerWeights echo = LayerWeights.zero(SHAPE);
    LayerWeights first = learn(0, List.of(new Student(echo, Role.WATCHING)));
    LayerWeights last = first;
    for (int round = 1; round <= config.daggerRounds; round++) {
      last = learn(round, List.of(new Student(last, Role.SHIELDED), new Student(last, Role.ALONE)));
    }
    long samples = logs.stream().mapToLong(log -> log.size).sum();
    logs.clear();

    stages.accept(
        "trying the teacher and the baselines on " + config.trials + " held-out episodes");
    List<TrialFigures> trials = new ArrayList<>();
    List<EpisodeLog> teacher = heldOut(echo, Role.WATCHING);
    trials.add(Evaluation.of("teacher", Role.WATCHING, teacher, teacher));
    trials.add(Evaluation.of("echo", Role.ALONE, teacher, heldOut(echo, Role.ALONE)));
    LayerWeights inertia = LayerWeights.zero(SHAPE);
    inertia.biases[SHAPE.biasesAt(SHAPE.depth() + 1)] =
        Observation.KEEP_VELOCITY * (NetworkShape.BIAS_ONE / NetworkShape.OUTPUT_ONE);
    trials.add(
        Evaluation.of(
            "inertia", Role.ALONE, heldOut(inertia, Role.WATCHING), heldOut(inertia, Role.ALONE)));
    trials.addAll(trialsOf("student", first));
    if (config.daggerRounds > 0) {
      trials.addAll(trialsOf("student after DAgger", last));
    }
    return new Outcome(last, samples, List.copyOf(trials), episodes.report(), updates.report());
  }

  /** Normals are longer than the inputs that He's weights expect, and a new student is an echo. */
  private static double gain(int layer) {
    return layer <= SHAPE.depth() ? 0.3 : 0.02;
  }

  private LayerWeights learn(int round, List<Student> drivers) {
    int count = config.updatesOf(round);
    stages.accept(
        "round %s: %s episodes, then %s updates".formatted(round, config.episodesOf(round), count));
    logs.addAll(play(round, config.episodesOf(round), drivers));
    List<EpisodeLog> all = List.copyOf(logs);
    try (ResidentRunner runner =
        new ResidentRunner(
            scheduler,
            1,
            CHECKPOINT_UPDATES,
            devices -> new ImitationJob(devices, config, SHAPE, round, all, progress))) {
      runner.step(count, updates);
      runner.checkpoint(updates);
    }
    progress.earlierUpdates += count;
    LayerWeights network = LayerWeights.zero(SHAPE);
    Optimiser.roundAverage(progress.state, network.weights, network.biases);
    return network;
  }

  private List<TrialFigures> trialsOf(String name, LayerWeights network) {
    stages.accept("trying the " + name);
    List<EpisodeLog> watched = heldOut(network, Role.WATCHING);
    return List.of(
        Evaluation.of(name, Role.ALONE, watched, heldOut(network, Role.ALONE)),
        Evaluation.of("shielded " + name, Role.SHIELDED, watched, heldOut(network, Role.SHIELDED)));
  }

  private List<EpisodeLog> heldOut(LayerWeights network, Role role) {
    return play(Episode.HELD_OUT, config.trials, List.of(new Student(network, role)));
  }

  private List<EpisodeLog> play(int round, int count, List<Student> drivers) {
    if (cluster != null) {
      return new ClusterEpisodes(config, round, drivers).play(count, cluster, episodes);
    }
    EpisodeJob job = new EpisodeJob(config, round, 0, count, drivers);
    scheduler.run(job, episodes);
    return job.logs();
  }
}
