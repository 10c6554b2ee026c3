package dev.manyplay.internal.network;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.playout.FeatureWriter;
import dev.manyplay.internal.state.Words;

/**
 * Does one step of a {@link SteppedGame}. It never goes to a device; it is a kernel so that the
 * rules run with the loop limit, and with generated code to load and store states.
 */
@Terminates
final class StepKernel {
  // The words of the control buffer: arguments, then results.
  static final int STEP = 0;
  static final int SEED = 1;
  static final int STREAM = 3;
  static final int ARGUMENT = 5;
  static final int RESULT = 6;
  static final int COUNT = 7;
  static final int WORDS = 8;

  /** Gives the player to move or {@link #OVER}, and lists the moves, or else the scores. */
  static final int LIST = 0;

  /** As {@link #LIST}, and then puts the move of the game's policy in the argument. */
  static final int LIST_AND_PICK = 1;

  /** Plays the argument as the move that follows so many others. */
  static final int PLAY = 2;

  static final int REDRAW = 3;

  /** Writes a player's own features after word 0, and gives their hash and the room left. */
  static final int OBSERVE = 4;

  /** As {@link #OBSERVE}, but describes the calls. */
  static final int DESCRIBE = 5;

  static final int OVER = Game.CHANCE - 1;

  /** The key that keeps these random streams apart from those of all other work. */
  private static final long KEY = 0x5355_5256_4559L;

  private StepKernel() {}

  static final class Workspace {
    final Simulator simulator;
    final boolean ownPolicy;
    final FeatureWriter values = new FeatureWriter(false);
    final FeatureWriter calls = new FeatureWriter(true);

    Workspace(Game game) {
      simulator = new Simulator(game);
      ownPolicy = GameTraits.of(game).ownPolicy();
    }
  }

  @Kernel
  public static void step(int lane, Workspace workspace, int[] control, int[] state, int[] out) {
    Simulator simulator = workspace.simulator;
    int step = control[STEP];
    int argument = control[ARGUMENT];
    simulator.slot.load(state, 0);
    simulator.priors.view(control, 0, 0);
    simulator.random.family(Words.getLong(control, SEED), KEY + step);
    simulator.random.start(Words.getLong(control, STREAM));
    if (step == LIST || step == LIST_AND_PICK) {
      list(workspace, control, out);
    } else if (step == PLAY) {
      simulator.checkPlies(control[COUNT]);
      simulator.play(argument);
      simulator.slot.store(state, 0);
    } else if (step == REDRAW) {
      simulator.redraw(argument);
      simulator.slot.store(state, 0);
    } else {
      FeatureWriter writer = step == OBSERVE ? workspace.values : workspace.calls;
      writer.begin(out, 1, out.length - 1);
      simulator.game.features(argument, new Features(writer));
      control[RESULT] = writer.hash();
      control[COUNT] = writer.roomLeft();
    }
  }

  private static void list(Workspace workspace, int[] control, int[] out) {
    Simulator simulator = workspace.simulator;
    if (simulator.game.isOver()) {
      control[RESULT] = OVER;
      control[COUNT] = simulator.seats();
      for (int seat = 0; seat < control[COUNT]; seat++) {
        out[seat] = simulator.score(seat);
      }
      return;
    }
    control[RESULT] = simulator.player();
    simulator.listSomeMoves();
    control[COUNT] = simulator.list.size();
    for (int i = 0; i < simulator.list.size(); i++) {
      out[i] = simulator.list.move(i);
    }
    if (control[STEP] == LIST_AND_PICK) {
      // The default policy would list the moves a second time.
      control[ARGUMENT] =
          workspace.ownPolicy
              ? simulator.game.pickMove(simulator.playout)
              : out[simulator.list.pickIndex(simulator.random)];
    }
  }
}
