package dev.manyplay.internal.arena;

import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.network.HostNetwork;
import dev.manyplay.internal.network.Model;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The match kernel's buffers for a few games, on the heap. One thread at a time. */
final class HostBuffers {
  final int[] input;
  final int[] records;
  final int[] regions;
  final int[] logs;

  /** In the kernel's order. */
  final Object[] all;

  private final MatchSetup setup;
  private final int[] observations;
  private final List<short[]> outputs = new ArrayList<>();
  private final List<@Nullable HostNetwork> networks = new ArrayList<>();

  HostBuffers(MatchSetup setup, int games) {
    this.setup = setup;
    input = setup.input(0, games);
    records = new int[games * setup.recordWords];
    regions = new int[games * setup.regionWords];
    logs = new int[Math.max(1, games * setup.logWords)];
    observations = new int[games * setup.observationWords];
    for (int player = 0; player < 2; player++) {
      Model model = setup.model(player);
      outputs.add(new short[model == null ? 1 : games * model.shape.outputs()]);
      networks.add(model == null ? null : new HostNetwork(model));
    }
    all =
        setup.hasNetworks()
            ? new Object[] {
              input, records, regions, logs, observations, outputs.get(0), outputs.get(1)
            }
            : new Object[] {input, records, regions, logs};
  }

  /** Does one game's part of a launch, and answers what it asks of a network. */
  void launch(JvmKernel.Runner runner, int lane) {
    runner.run(lane, lane + 1, all);
    if (records[lane * setup.recordWords + MatchKernel.PHASE] == MatchKernel.EVALUATING) {
      int player = mover(lane);
      short[] rows = outputs.get(player);
      int games = records.length / setup.recordWords;
      Objects.requireNonNull(networks.get(player))
          .evaluate(
              observations, lane * setup.observationWords, rows, lane * (rows.length / games));
    }
  }

  /** Returns whether the challenger (0) or the champion (1) is to move. */
  int mover(int lane) {
    int seat = records[lane * setup.recordWords + MatchKernel.MOVER];
    return seat == setup.challengerSeat(input[MatchKernel.FIRST_GAME] + lane) ? 0 : 1;
  }
}
