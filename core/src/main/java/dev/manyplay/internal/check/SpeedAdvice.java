package dev.manyplay.internal.check;

import dev.manyplay.Game;
import dev.manyplay.internal.compiler.optimize.Optimizer;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.rollout.Rollouts;
import dev.manyplay.internal.state.StateLayout;

/** Warns of what will make a game slow, from its kernel and from how its playouts went. */
public final class SpeedAdvice {
  /** About twice the fast memory that a GPU has for each playout. */
  private static final int LARGE_ARRAYS = 1024;

  private static final int MANY_MOVES = 30;
  private static final int MANY_STATEMENTS = 50_000;

  private SpeedAdvice() {}

  public static void give(Game position, PlayCounts counts, Findings findings) {
    GameTraits traits = GameTraits.of(position);
    GameKernel kernel = Rollouts.kernel(position);
    Program program = Optimizer.optimize(kernel.image().program());
    if (program.needsDoubles()) {
      findings.warning(
          "the rules compute with double, which most GPUs run far slower than float and some lack;"
              + " use float, with an f on literals, and ExactMath");
    }
    if (program.privateBytes() > LARGE_ARRAYS) {
      findings.warning(
          "each playout has "
              + program.privateBytes()
              + " bytes of arrays (the state has "
              + StateLayout.of(position).bytes()
              + "), and a GPU keeps about 400 in fast memory; use narrower types or bit sets,"
              + " and mark what never changes @Shared");
    }
    if (!traits.ownPolicy() && counts.legalMoves > MANY_MOVES * counts.plies) {
      findings.warning(
          "playouts list "
              + counts.legalMoves / Math.max(counts.plies, 1)
              + " moves on average to pick one; override pickMove() to pick it directly");
    }
    if (counts.plies > 0 && traits.maxMoves() > Math.max(64, 8 * counts.mostMoves)) {
      findings.warning(
          "maxMoves is "
              + traits.maxMoves()
              + ", but no position had more than "
              + counts.mostMoves
              + " moves; a tighter bound saves memory");
    }
    if (program.statements().size() > MANY_STATEMENTS) {
      findings.warning(
          "the kernel has "
              + program.statements().size()
              + " statements and will be slow to build; calls share code only if they work on the same"
              + " objects, so call large methods from few places");
    }
    if (10 * counts.unfinished > counts.playouts) {
      findings.warning(
          counts.unfinished
              + " of "
              + counts.playouts
              + " playouts ran to maxPlies without an end; steer them with weights, or give"
              + " batches a horizon");
    }
  }
}
