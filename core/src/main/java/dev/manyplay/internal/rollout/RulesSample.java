package dev.manyplay.internal.rollout;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.RandomStream;
import java.util.Arrays;

/** Hashes how a game behaves in a few playouts, to tell whether two processes have the same. */
public final class RulesSample {
  private static final int PLAYOUTS = 16;
  private static final int HORIZON = 200;

  private RulesSample() {}

  public static long of(Game position, EngineCore core) {
    BatchConfig request = new BatchConfig(new Game[] {position});
    request.observer = Simulator.OMNISCIENT;
    request.horizon = HORIZON;
    request.rolloutsEach = PLAYOUTS;
    Snapshot batch = Snapshot.of(request, core);
    long hash = 0;
    for (int playout = 0; playout < PLAYOUTS; playout++) {
      long[] tally = RolloutReplay.tally(batch, LaunchShape.lane(0, playout, 1), 1);
      hash = RandomStream.mix(hash + 1 + Arrays.hashCode(tally));
    }
    return hash;
  }
}
