package dev.manyplay.internal.learn;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.schedule.DeviceGroup;
import dev.manyplay.internal.schedule.ResidentJob;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Self-play and learning on a group of devices. A step is a cycle. Every device plays a share of
 * the games, and the first also learns. Its own samples never leave it; the others' cross the host.
 *
 * <p>A checkpoint holds no samples. It holds the games and networks that they came from, and
 * restoring plays those cycles again.
 */
final class TrainingJob implements ResidentJob {
  private static final long UNTIMED = -1;

  private final Recipe recipe;
  private final TrainingState state;
  private final DeviceGroup devices;
  private final List<DeviceSelfPlay> players;
  private final Learner learner;

  /** For each device but the first, a buffer for one cycle's samples. */
  private final List<Integer> outboxes;

  /** The networks of the cycles in the replay window, and last that of the next cycle. */
  private final Deque<Model> models = new ArrayDeque<>();

  /** Each device's first game, and then the count of games. */
  private int[] borders = {};

  private long cycle;

  TrainingJob(SelfPlaySetup setup, TrainingState state, DeviceGroup devices) {
    this.state = state;
    this.devices = devices;
    recipe = setup.recipe;
    cycle = state.cycle;
    players = devices.callAll(UNTIMED, member -> device -> new DeviceSelfPlay(setup, device));
    int cycleWords = recipe.samplesPerCycle() * recipe.sample.words;
    outboxes =
        devices.callAll(
            UNTIMED, member -> device -> member == 0 ? -1 : device.allocate(Kind.INT, cycleWords));
    learner = devices.call(UNTIMED, device -> new Learner(recipe, device, state.optimiser));
    rebalance();
    for (Checkpoint.CycleStart start : state.window) {
      play(cycle - state.window.size() + models.size(), start.model(), UNTIMED);
      models.add(start.model());
    }
    models.add(state.latest);
  }

  /** Divides the games by the devices' shares, and sends each its own from the checkpoint. */
  @Override
  public void rebalance() {
    double[] shares = devices.shares();
    double total = Arrays.stream(shares).sum();
    int tiles = recipe.config.games / NetworkShape.TILE;
    int[] next = new int[shares.length + 1];
    double below = total;
    for (int member = shares.length; member > 0; below -= shares[--member]) {
      next[member] = (int) Math.round(tiles * below / total) * NetworkShape.TILE;
    }
    borders = next;
    devices.run(
        member -> UNTIMED,
        (member, device) -> {
          long earlier = cycle - state.window.size();
          for (Checkpoint.CycleStart start : state.window) {
            players
                .get(member)
                .writeGames(earlier++, start.games(), next[member], next[member + 1]);
          }
          players.get(member).writeGames(cycle, state.games, next[member], next[member + 1]);
          return false;
        });
  }

  @Override
  public long step(long from, long most) {
    devices.reportTo(state.selfPlayMeter);
    play(cycle, models.getLast(), (long) recipe.moves * recipe.config.simulations);
    state.selfPlayMeter.pause();

    models.add(learn(learner, cycle++, recipe, state, devices));
    if (models.size() > Recipe.WINDOW) {
      models.remove();
    }
    return 1;
  }

  /** Makes a cycle's updates on the first device, and returns the network after them. */
  static Model learn(
      Learner learner, long cycle, Recipe recipe, TrainingState state, DeviceGroup devices) {
    devices.reportTo(state.trainingMeter);
    Learner.Cycle updates = learner.new Cycle(cycle);
    devices.runOnFirst((long) recipe.updatesPerCycle() * recipe.batch, device -> updates.advance());
    state.trainingMeter.pause();
    Learner.Result result = updates.result();
    state.noteLosses(cycle, result);
    return result.model();
  }

  /** Plays a cycle of all games, and leaves its samples in the replay window. */
  private void play(long played, Model model, long unitsPerGame) {
    int[] first = borders;
    int words = recipe.sample.words;
    List<DeviceSelfPlay.Cycle> cycles = new ArrayList<>();
    int[][] crossing = new int[devices.size()][];
    for (int member = 0; member < devices.size(); member++) {
      int games = first[member + 1] - first[member];
      DeviceSelfPlay.Target target =
          member == 0
              ? new DeviceSelfPlay.Target(
                  learner.window, recipe.samplesAt(played), 0, recipe.config.games)
              : new DeviceSelfPlay.Target(outboxes.get(member), 0, first[member], games);
      cycles.add(
          players.get(member).new Cycle(played, model, first[member], first[member + 1], target));
      crossing[member] = new int[member == 0 ? 0 : recipe.moves * games * words];
    }
    boolean checked = played % recipe.cyclesPerRound == 0;
    devices.run(
        member ->
            unitsPerGame == UNTIMED ? UNTIMED : unitsPerGame * (first[member + 1] - first[member]),
        (member, device) -> {
          if (cycles.get(member).advance()) {
            return true;
          }
          if (checked && !device.facts().backend().equals("jvm")) {
            cycles.get(member).spotCheck();
          }
          int[] samples = crossing[member];
          if (samples.length > 0) {
            device.execute(
                List.of(new Command.Read(outboxes.get(member), 0, samples, 0, samples.length)));
          }
          return false;
        });
    List<Command> writes = new ArrayList<>();
    for (int member = 1; member < devices.size(); member++) {
      int row = crossing[member].length / recipe.moves;
      for (int move = 0; move < recipe.moves && row > 0; move++) {
        int at = recipe.samplesAt(played) + (move * recipe.config.games + first[member]) * words;
        writes.add(new Command.Write(learner.window, at, crossing[member], move * row, row));
      }
    }
    if (!writes.isEmpty()) {
      devices.call(unitsPerGame == UNTIMED ? UNTIMED : 0, device -> device.execute(writes));
    }
  }

  @Override
  public void checkpoint() {
    int[] first = borders;
    List<Model> kept = List.copyOf(models);
    int[][] games = new int[kept.size()][state.games.length];
    devices.run(
        member -> 0,
        (member, device) -> {
          for (int i = 0; i < games.length; i++) {
            players
                .get(member)
                .readGames(
                    cycle + 1 - games.length + i, games[i], first[member], first[member + 1]);
          }
          return false;
        });
    state.optimiser = devices.call(0, device -> learner.readOptimiser());
    state.trainingMeter.pause();
    int last = kept.size() - 1;
    state.cycle = cycle;
    state.latest = kept.get(last);
    state.games = games[last];
    state.window =
        IntStream.range(0, last)
            .mapToObj(i -> new Checkpoint.CycleStart(kept.get(i), games[i]))
            .toList();
  }
}
