package dev.manyplay.internal.learn;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.ClusterRanges;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.ResidentJob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;

/**
 * As {@link TrainingJob}, but a cluster plays the games, which the host holds between cycles. Only
 * the learner is on a device of this machine.
 */
final class ClusterTrainingJob implements ResidentJob {
  private final UUID run = UUID.randomUUID();
  private final SelfPlaySetup setup;
  private final Recipe recipe;
  private final TrainingState state;
  private final DeviceGroup devices;
  private final Cluster cluster;
  private final Learner learner;

  /** The earlier cycles whose samples are still in use. */
  private final Deque<Checkpoint.CycleStart> window;

  private Checkpoint.CycleStart next;
  private long cycle;

  ClusterTrainingJob(
      SelfPlaySetup setup, TrainingState state, DeviceGroup devices, Cluster cluster) {
    this.setup = setup;
    this.state = state;
    this.devices = devices;
    this.cluster = cluster;
    recipe = setup.recipe;
    cycle = state.cycle;
    window = new ArrayDeque<>(state.window);
    next = new Checkpoint.CycleStart(state.latest, state.games);
    learner = devices.call(-1, device -> new Learner(recipe, device, state.optimiser));
    long earlier = cycle - window.size();
    for (Checkpoint.CycleStart start : window) {
      play(earlier++, start, 0);
    }
  }

  @Override
  public long step(long from, long most) {
    int[] games = play(cycle, next, (long) recipe.moves * recipe.config.simulations);
    Model learned = TrainingJob.learn(learner, cycle++, recipe, state, devices);
    window.add(next);
    if (window.size() == Recipe.WINDOW) {
      window.remove();
    }
    next = new Checkpoint.CycleStart(learned, games);
    return 1;
  }

  /** Leaves a cycle's samples in the replay window, and returns the games after it. */
  private int[] play(long played, Checkpoint.CycleStart start, long unitsPerGame) {
    Meter meter = state.selfPlayMeter;
    meter.touch();
    List<ClusterSelfPlay.Games> parts = divide(start.games());
    int[] games = new int[start.games().length];
    int words = recipe.sample.words;
    List<Command> writes = new ArrayList<>();
    try (Cluster.Sent<ClusterSelfPlay.Games, ClusterSelfPlay.Played> sent =
        cluster.send(
            new ClusterSelfPlay(run, recipe.config, start.model(), played), recipe.config.start)) {
      List<CompletableFuture<Cluster.Reply<ClusterSelfPlay.Played>>> replies = sent.start(parts);
      for (int part = 0; part < parts.size(); part++) {
        Cluster.Reply<ClusterSelfPlay.Played> reply = ClusterRanges.await(replies.get(part));
        ClusterSelfPlay.Played result = reply.value();
        meter.ranOn(reply.executor(), reply.report(), unitsPerGame);
        int first = parts.get(part).first();
        int[] states = result.states();
        System.arraycopy(states, 0, games, first * setup.gameWords, states.length);
        int row = result.samples().length / recipe.moves;
        for (int move = 0; move < recipe.moves; move++) {
          int at = recipe.samplesAt(played) + (move * recipe.config.games + first) * words;
          writes.add(new Command.Write(learner.window, at, result.samples(), move * row, row));
        }
      }
    }
    meter.pause();
    devices.reportTo(state.trainingMeter);
    devices.call(0, device -> device.execute(writes));
    return games;
  }

  private List<ClusterSelfPlay.Games> divide(int[] games) {
    int tiles = recipe.config.games / NetworkShape.TILE;
    int count = Math.min(tiles, cluster.capacity().executors());
    List<ClusterSelfPlay.Games> parts = new ArrayList<>();
    for (int part = 0; part < count; part++) {
      int first = (int) ((long) tiles * part / count) * NetworkShape.TILE;
      int end = (int) (tiles * (part + 1L) / count) * NetworkShape.TILE;
      parts.add(
          new ClusterSelfPlay.Games(
              first, Arrays.copyOfRange(games, first * setup.gameWords, end * setup.gameWords)));
    }
    return parts;
  }

  @Override
  public void checkpoint() {
    state.optimiser = devices.call(0, device -> learner.readOptimiser());
    state.trainingMeter.pause();
    state.cycle = cycle;
    state.latest = next.model();
    state.games = next.games();
    state.window = List.copyOf(window);
  }
}
