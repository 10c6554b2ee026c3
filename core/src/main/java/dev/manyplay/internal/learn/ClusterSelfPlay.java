package dev.manyplay.internal.learn;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.network.DeviceNetwork;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.Job;
import dev.manyplay.internal.schedule.Shard;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;

/**
 * One cycle of self-play as executors get it. They keep no games between cycles, so any executor
 * can play any of them.
 *
 * @param run tells one training from another
 */
@SuppressWarnings("ArrayRecordComponent")
record ClusterSelfPlay(UUID run, TrainingConfig config, Model model, long cycle)
    implements Cluster.Work<ClusterSelfPlay.Games, ClusterSelfPlay.Played> {

  /** The states of consecutive games. */
  record Games(int first, int[] states) {}

  /** The games after the cycle, and their samples in a row for each move. */
  record Played(int[] states, int[] samples) {}

  private record Surveyed(UUID run, SelfPlaySetup setup) {}

  /** Each engine's latest run, since surveying the game takes longer than a cycle may. */
  private static final Map<EngineCore, Surveyed> LATEST =
      Collections.synchronizedMap(new WeakHashMap<>());

  @Override
  public Played run(Games games, Cluster.Site site) {
    SelfPlaySetup setup =
        LATEST.compute(
                site.core(),
                (core, known) ->
                    known != null && known.run.equals(run)
                        ? known
                        : new Surveyed(run, new SelfPlaySetup(new Recipe(config))))
            .setup;
    if (!Arrays.equals(setup.recipe.encoding.features(), model.encoding.features())
        || !Arrays.equals(setup.recipe.encoding.moves(), model.encoding.moves())) {
      throw new IllegalStateException(
          "the game has other features or moves on an executor than on the driver");
    }
    CycleJob job = new CycleJob(setup, games);
    site.core().scheduler().run(job, site.meter());
    return job.played;
  }

  /** A unit is a game. */
  private final class CycleJob implements Job {
    final Played played;
    private final SelfPlaySetup setup;
    private final Recipe recipe;
    private final Games games;
    private final int count;

    CycleJob(SelfPlaySetup setup, Games games) {
      this.setup = setup;
      this.games = games;
      recipe = setup.recipe;
      count = games.states.length / setup.gameWords;
      played =
          new Played(
              new int[games.states.length], new int[recipe.moves * count * recipe.sample.words]);
    }

    @Override
    public long units() {
      return count;
    }

    @Override
    public Object profile() {
      return List.of(setup.kernel.image(), recipe.shape, config.simulations);
    }

    @Override
    public List<String> problems() {
      return setup.kernel.image().problems();
    }

    @Override
    public void prepare(Device device) {
      setup.on(device);
      DeviceNetwork.prepare(device);
    }

    @Override
    public long fit(Device device, long from, long wanted, long most) {
      return most;
    }

    @Override
    public Shard run(Device device, long from, long length) {
      return new CycleShard(device, (int) from, (int) length);
    }

    private final class CycleShard implements Shard {
      private final Device device;
      private final int from;
      private final int first;
      private final int end;
      private final DeviceSelfPlay player;
      private final DeviceSelfPlay.Cycle playing;
      private final int[] states = new int[config.games * setup.gameWords];
      private final int[] samples;
      private final int outbox;

      CycleShard(Device device, int from, int length) {
        this.device = device;
        this.from = from;
        first = games.first + from;
        end = first + length;
        samples = new int[recipe.moves * length * recipe.sample.words];
        outbox = device.allocate(Kind.INT, samples.length);
        int words = setup.gameWords;
        System.arraycopy(games.states, from * words, states, first * words, length * words);
        player = new DeviceSelfPlay(setup, device);
        player.writeGames(cycle, states, first, end);
        playing =
            player
            .new Cycle(
                cycle, model, first, end, new DeviceSelfPlay.Target(outbox, 0, first, length));
      }

      @Override
      public boolean advance() {
        if (playing.advance()) {
          return true;
        }
        if (cycle % recipe.cyclesPerRound == 0 && !device.facts().backend().equals("jvm")) {
          playing.spotCheck();
        }
        player.readGames(cycle + 1, states, first, end);
        device.execute(List.of(new Command.Read(outbox, 0, samples, 0, samples.length)));
        return false;
      }

      @Override
      public void commit() {
        int words = setup.gameWords;
        System.arraycopy(states, first * words, played.states, from * words, (end - first) * words);
        int row = samples.length / recipe.moves;
        for (int move = 0; move < recipe.moves; move++) {
          int at = (move * count + from) * recipe.sample.words;
          System.arraycopy(samples, move * row, played.samples, at, row);
        }
      }
    }
  }
}
