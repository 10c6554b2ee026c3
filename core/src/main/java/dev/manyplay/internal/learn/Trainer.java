package dev.manyplay.internal.learn;

import dev.manyplay.States;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.network.Observer;
import dev.manyplay.internal.schedule.ResidentRunner;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a training on the calling thread. Self-play always uses the latest network, so the gate
 * decides only which one is the champion, and a round does not depend on how many follow it.
 */
public final class Trainer {
  private final EngineCore core;
  private final TrainingConfig config;
  private final DoubleConsumer progress;
  private final long startNanos = System.nanoTime();
  private final Recipe recipe;
  private final SelfPlaySetup setup;

  private Trainer(EngineCore core, TrainingConfig config, DoubleConsumer progress) {
    this.core = core;
    this.config = config;
    this.progress = progress;
    recipe = new Recipe(config);
    setup = new SelfPlaySetup(recipe);
    // A refusal of the game comes before anything is written.
    core.scheduler().admit(setup.kernel.image().problems(), core.scheduler().newMeter());
    Observer.requireFeatures(GameTraits.of(config.start), setup.kernel.usesSnapshots());
    if (core.cluster() != null && setup.kernel.usesSnapshots()) {
      throw new IllegalArgumentException(
          "this game runs on the JVM only, so its self-play cannot leave this machine; 'manyplay check' says why");
    }
  }

  /**
   * Trains until the rounds or the time are spent.
   *
   * @param progress takes the part done, from 0 to 1, after each cycle
   * @throws CancellationException on an interrupt
   */
  public static TrainingOutcome run(
      EngineCore core, TrainingConfig config, DoubleConsumer progress) {
    Trainer trainer = new Trainer(core, config, progress);
    Path path = config.folder;
    try (RunFolder folder = path == null ? null : RunFolder.open(path, trainer.settings())) {
      return trainer.run(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Returns all that the rounds depend on. The survey's results stand for the rules. */
  private List<String> settings() {
    List<String> settings = new ArrayList<>(config.describe());
    Encoding encoding = recipe.encoding;
    int sample =
        Objects.hash(
            Arrays.hashCode(encoding.features()),
            Arrays.hashCode(encoding.moves()),
            encoding.signature(),
            recipe.survey.meanTurns());
    settings.add("start: hash " + Long.toHexString(States.hash(config.start)));
    settings.add("rules: sample " + Integer.toHexString(sample));
    return settings;
  }

  private TrainingOutcome run(@Nullable RunFolder folder) throws IOException {
    Checkpoint stored = folder == null ? null : folder.load();
    StoredGames games = new StoredGames(setup);
    Checkpoint checkpoint = stored == null ? initial() : games.toPlay(stored);
    int resumed = checkpoint.rounds().size();
    checkpoint.rounds().forEach(config.resumedListener);
    TrainingState state = new TrainingState(checkpoint, recipe.cyclesPerRound, core.scheduler());
    Cluster cluster = core.cluster();
    try (ResidentRunner runner =
        new ResidentRunner(
            core.scheduler(),
            cluster == null ? Integer.MAX_VALUE : 1,
            facts -> setup.kernel.image().isLowered(),
            recipe.cyclesPerRound,
            devices ->
                cluster == null
                    ? new TrainingJob(setup, state, devices)
                    : new ClusterTrainingJob(setup, state, devices, cluster))) {
      while (wantsAnother(checkpoint.rounds(), resumed)) {
        for (int cycle = 0; cycle < recipe.cyclesPerRound; cycle++) {
          runner.step(1, state.selfPlayMeter);
          report((double) runner.steps() / recipe.cyclesPerRound, resumed);
        }
        runner.checkpoint(state.trainingMeter);
        checkpoint = endRound(checkpoint, state);
        if (folder != null) {
          folder.save(games.toStore(checkpoint));
        }
        RoundRecord round = checkpoint.rounds().get(checkpoint.rounds().size() - 1);
        if (round.promoted()) {
          config.championListener.accept(checkpoint.champion());
        }
        config.listener.accept(round);
      }
    }
    return new TrainingOutcome(checkpoint.champion(), checkpoint.rounds(), resumed);
  }

  private Checkpoint initial() {
    float[] optimiser = Learner.initialOptimiser(recipe);
    Model model = Learner.initialModel(recipe, optimiser);
    return new Checkpoint(
        model, model, optimiser, new int[config.games * setup.gameWords], List.of(), List.of());
  }

  /** A timed run does one round, and then each that should end in time. */
  private boolean wantsAnother(List<RoundRecord> rounds, int resumed) {
    if (config.nanos == 0) {
      return rounds.size() < config.rounds;
    } else if (rounds.size() == resumed) {
      return true;
    }
    RoundRecord last = rounds.get(rounds.size() - 1);
    double seconds =
        last.selfPlayReport().seconds()
            + last.trainingReport().seconds()
            + last.gateReport().seconds();
    return System.nanoTime() - startNanos + seconds * 1e9 <= config.nanos;
  }

  private void report(double newRounds, int resumed) {
    progress.accept(
        Math.min(
            1,
            config.nanos == 0
                ? (resumed + newRounds) / config.rounds
                : (double) (System.nanoTime() - startNanos) / config.nanos));
  }

  private Checkpoint endRound(Checkpoint before, TrainingState state) {
    List<RoundRecord> rounds = new ArrayList<>(before.rounds());
    double championElo =
        rounds.stream()
            .filter(RoundRecord::promoted)
            .mapToDouble(RoundRecord::elo)
            .reduce(0, (earlier, later) -> later);
    MatchResult gate = Gate.play(core, recipe, rounds.size(), state.latest, before.champion());
    boolean promoted = Gate.promotes(gate.standing());
    long positions = (long) recipe.cyclesPerRound * recipe.samplesPerCycle();
    rounds.add(
        new RoundRecord(
            rounds.size() + 1,
            positions,
            positions * config.simulations,
            Arrays.stream(state.policyLosses).average().orElseThrow(),
            Arrays.stream(state.valueLosses).average().orElseThrow(),
            gate.standing(),
            promoted,
            championElo + Gate.lead(gate.standing()),
            state.latest.checksum(),
            state.selfPlayMeter.report(),
            state.trainingMeter.report(),
            gate.report()));
    state.selfPlayMeter = core.scheduler().newMeter();
    state.trainingMeter = core.scheduler().newMeter();
    return new Checkpoint(
        promoted ? state.latest : before.champion(),
        state.latest,
        state.optimiser,
        state.games,
        state.window,
        List.copyOf(rounds));
  }
}
