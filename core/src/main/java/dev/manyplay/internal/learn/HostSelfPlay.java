package dev.manyplay.internal.learn;

import dev.manyplay.FailureSite;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.RuleExceptions;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.network.HostNetwork;
import dev.manyplay.internal.network.Model;
import java.util.Arrays;

/** One game's cycle, played again on the calling thread to check or to explain a device's. */
final class HostSelfPlay {
  private final SelfPlaySetup setup;
  private final HostNetwork network;
  private final long cycle;
  private final int game;
  private final int[] before;

  /** The game and its samples, after {@link #play}. */
  private int[] after = {};

  private int[] samples = {};

  HostSelfPlay(SelfPlaySetup setup, Model model, long cycle, int game, int[] before) {
    this.setup = setup;
    this.network = new HostNetwork(model);
    this.cycle = cycle;
    this.game = game;
    this.before = before;
  }

  /** Plays the cycle, and throws what the rules throw. */
  void play() {
    Throwable thrown = RuleExceptions.thrownBy(() -> playOn(setup.kernel::runOnHost));
    if (thrown != null) {
      Throwable real = RuleExceptions.recover(setup.kernel, thrown, this::playOn);
      real.addSuppressed(
          new FailureSite(
              "in game %d of round %d of the self-play with seed %d"
                  .formatted(
                      game, cycle / setup.recipe.cyclesPerRound + 1, setup.recipe.config.seed)));
      throw Threads.unchecked(real);
    }
  }

  private void playOn(JvmKernel.Runner runner) {
    Object[] buffers = setup.hostBuffers(cycle, game, 1);
    after = before.clone();
    buffers[2] = after;
    samples = (int[]) buffers[4];
    for (int tick = 0; tick < setup.ticks; tick++) {
      runner.run(0, 1, buffers);
      network.evaluate((int[]) buffers[5], 0, (short[]) buffers[6], 0);
    }
  }

  boolean agreesWith(int[] foundGame, int[] foundSamples) {
    SampleLayout layout = setup.recipe.sample;
    for (int at = 0; at < samples.length; at += layout.words) {
      // A sample's words after its last move hold anything.
      int end = at + layout.movesAt + samples[at + layout.countAt()];
      if (!Arrays.equals(samples, at, end, foundSamples, at, end)) {
        return false;
      }
    }
    return Arrays.equals(after, foundGame);
  }
}
