package dev.manyplay.internal.check;

import dev.manyplay.Features;
import dev.manyplay.Game;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.playout.FeatureWriter;
import dev.manyplay.internal.state.StateLayout;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** Finds all in a game that devices cannot run. */
public final class CodeCheck {
  private CodeCheck() {}

  /** Returns every problem; none if the game compiles. */
  public static List<String> problems(Game position) {
    List<String> problems = new ArrayList<>();
    try {
      StateLayout layout = StateLayout.salvage(position, problems);
      CompiledKernel.compile(CodeCheck.class, "everyMethod", new Simulator(position, layout));
    } catch (UnsupportedGameException e) {
      problems.addAll(e.problems());
    }
    return List.copyOf(new LinkedHashSet<>(problems));
  }

  /**
   * Never launched. Unlike the rollout kernel, it reaches features(), and moves() beside a game's
   * own policy.
   */
  @Kernel
  static void everyMethod(int lane, Simulator simulator, int[] words) {
    simulator.slot.load(words, 0);
    simulator.priors.view(words, 0, lane);
    simulator.redraw(lane);
    FeatureWriter writer = new FeatureWriter(false);
    writer.begin(words, 0, lane);
    simulator.game.features(lane, new Features(writer));
    simulator.playOut(lane);
    words[0] = simulator.listMoves() + simulator.score(lane);
  }
}
