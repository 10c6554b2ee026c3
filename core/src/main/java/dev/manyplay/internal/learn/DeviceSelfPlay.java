package dev.manyplay.internal.learn;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.layers.DenseLayers;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.DeviceNetwork;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.schedule.LaunchSizer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One device's share of the self-play games. It plays them in chunks that fit its memory and its
 * longest launch. Games and trees stay on the device. Used on its thread.
 */
final class DeviceSelfPlay {
  /** More rows would only push a processor's weights and trees out of its cache. */
  private static final int MOST_CPU_ROWS = 2048;

  private static final int MOST_GPU_ROWS = 1 << 17;

  /** Where a cycle's samples go: in rows of one for each game, a row for each move. */
  record Target(int buffer, int at, int firstGame, int games) {}

  private final SelfPlaySetup setup;
  private final Recipe recipe;
  private final Device device;
  private final int mostRows;
  private final DeviceNetwork network;
  private final LaunchSizer sizer;
  private final int inputBuffer;
  private final int statusBuffer;
  private final int regionBuffer;
  private final int observationBuffer;
  private final int[] status;

  /**
   * The games as the latest cycles begin. A cycle keeps its own start, to play a game again from.
   */
  private final int gameBuffer;

  DeviceSelfPlay(SelfPlaySetup setup, Device device) {
    this.setup = setup;
    this.recipe = setup.recipe;
    this.device = device;
    setup.on(device);
    DeviceNetwork.prepare(device);
    int observationWords = recipe.encoding.observationWords();
    long rowBytes =
        (long) Integer.BYTES * (setup.regionWords + observationWords)
            + DenseLayers.bytesPerRow(recipe.shape);
    long affordable = Math.min(device.memoryBudget(), 4L * Integer.MAX_VALUE - 256) / rowBytes;
    int useful =
        Math.min(recipe.config.games, device.facts().gpu() ? MOST_GPU_ROWS : MOST_CPU_ROWS);
    mostRows = (int) Math.max(1, Math.min(useful, affordable));
    network = new DeviceNetwork(device, recipe.encoding, recipe.shape, mostRows);
    sizer = device.newSizer(NetworkShape.TILE, LaunchSizer.USUAL_GROWTH);
    inputBuffer = device.upload(setup.input(0, 0, 0));
    status = new int[mostRows * SelfPlayKernel.STATUS_WORDS];
    statusBuffer = device.allocate(Kind.INT, status.length);
    regionBuffer = device.allocate(Kind.INT, mostRows * setup.regionWords);
    observationBuffer = device.allocate(Kind.INT, mostRows * observationWords);
    gameBuffer = device.allocate(Kind.INT, Recipe.WINDOW * recipe.config.games * setup.gameWords);
  }

  private int gameAt(long cycle, int game) {
    return ((int) (cycle % Recipe.WINDOW) * recipe.config.games + game) * setup.gameWords;
  }

  /** Writes some games as a cycle begins, from an array of all games. */
  void writeGames(long cycle, int[] games, int first, int end) {
    int words = setup.gameWords;
    device.execute(
        List.of(
            new Command.Write(
                gameBuffer, gameAt(cycle, first), games, first * words, (end - first) * words)));
  }

  void readGames(long cycle, int[] games, int first, int end) {
    int words = setup.gameWords;
    device.execute(
        List.of(
            new Command.Read(
                gameBuffer, gameAt(cycle, first), games, first * words, (end - first) * words)));
  }

  /** One cycle of the games from {@code first} to {@code end - 1}. */
  final class Cycle {
    private final long cycle;
    private final Model model;
    private final Target target;
    private final int first;
    private final int end;

    // The chunk in play.
    private @Nullable CommandList commands;
    private int game;
    private int rows;
    private int tick;

    Cycle(long cycle, Model model, int first, int end, Target target) {
      this.cycle = cycle;
      this.model = model;
      this.target = target;
      this.first = first;
      this.end = end;
      game = first;
    }

    /** Plays for about one launch's time, and returns whether more is left. */
    boolean advance() {
      if (game == end) {
        return false;
      }
      CommandList list = commands == null ? beginChunk() : commands;
      int ticks = (int) Math.max(1, Math.min(sizer.limit() / rows, setup.ticks - tick));
      int kernel = setup.on(device);
      for (int i = 0; i < ticks; i++) {
        list.launchWithReceipts(
            kernel,
            rows,
            statusBuffer,
            gameBuffer,
            regionBuffer,
            target.buffer,
            observationBuffer,
            network.outputs());
        if (++tick < setup.ticks) {
          network.evaluate(list, observationBuffer, rows);
        } else {
          list.read(statusBuffer, 0, status, 0, rows * SelfPlayKernel.STATUS_WORDS);
        }
      }
      sizer.record((long) ticks * rows, list.run());
      if (tick == setup.ticks) {
        checkReceipts(list);
        game += rows;
        commands = null;
      }
      return game < end;
    }

    private CommandList beginChunk() {
      int left = end - game;
      int chunks = (int) ((left - 1) / Math.min(mostRows, sizer.limit()) + 1);
      rows = Math.min(Math.min(mostRows, left), NetworkShape.padded((left - 1) / chunks + 1));
      tick = 0;
      int[] header =
          Arrays.copyOf(setup.input(cycle, game, target.games), SelfPlayKernel.HEADER_WORDS);
      header[SelfPlayKernel.FROM] = gameAt(cycle, game);
      header[SelfPlayKernel.TO] = gameAt(cycle + 1, game);
      header[SelfPlayKernel.SAMPLES_AT] = sampleAt(0, game);
      CommandList list = new CommandList(device, inputBuffer, header);
      if (game == first) {
        network.load(list, model);
      }
      int words = rows * SelfPlayKernel.STATUS_WORDS;
      list.write(statusBuffer, 0, new int[words], 0, words);
      commands = list;
      return list;
    }

    private int sampleAt(int move, int ofGame) {
      return target.at + (move * target.games + ofGame - target.firstGame) * recipe.sample.words;
    }

    private void checkReceipts(CommandList list) {
      for (int lane = 0; lane < rows; lane++) {
        if (!list.isComplete(status[lane * SelfPlayKernel.STATUS_WORDS + SelfPlayKernel.RECEIPT])) {
          replay(game + lane);
          throw DeviceException.wrongAnswer(
              "self-play game " + (game + lane) + " stopped, but plays well on the JVM");
        }
      }
    }

    /** Holds one game of the finished cycle against the JVM. */
    void spotCheck() {
      if (first == end) {
        return;
      }
      int chosen = first + Math.floorMod(RandomStream.mix(device.nonce()), end - first);
      int words = recipe.sample.words;
      int[] samples = new int[recipe.moves * words];
      for (int move = 0; move < recipe.moves; move++) {
        device.execute(
            List.of(
                new Command.Read(
                    target.buffer, sampleAt(move, chosen), samples, move * words, words)));
      }
      if (!replay(chosen).agreesWith(readGame(cycle + 1, chosen), samples)) {
        throw DeviceException.wrongAnswer(
            "self-play game " + chosen + " differs from its replay on the JVM");
      }
      device.countSpotCheck();
    }

    private HostSelfPlay replay(int chosen) {
      HostSelfPlay replay = new HostSelfPlay(setup, model, cycle, chosen, readGame(cycle, chosen));
      replay.play();
      return replay;
    }

    private int[] readGame(long asOf, int chosen) {
      int[] words = new int[setup.gameWords];
      device.execute(
          List.of(new Command.Read(gameBuffer, gameAt(asOf, chosen), words, 0, words.length)));
      return words;
    }
  }
}
