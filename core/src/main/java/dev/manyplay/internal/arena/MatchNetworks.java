package dev.manyplay.internal.arena;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.network.DeviceNetwork;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import java.util.ArrayList;
import java.util.List;

/** The networks of a batch of games, in one device's memory. */
final class MatchNetworks {
  private final List<DeviceNetwork> networks = new ArrayList<>();
  private final int observations;
  private final int[] outputs = new int[2];

  /** Adds the transfer of the weights to the commands. */
  MatchNetworks(MatchSetup setup, Device device, int games, CommandList commands) {
    observations = device.allocate(Kind.INT, games * setup.observationWords);
    for (int player = 0; player < outputs.length; player++) {
      Model model = setup.model(player);
      if (model == null) {
        outputs[player] = device.allocate(Kind.SHORT, 1);
      } else {
        DeviceNetwork network = new DeviceNetwork(device, model.encoding, model.shape, games);
        network.load(commands, model);
        networks.add(network);
        outputs[player] = network.outputs();
      }
    }
  }

  /** Adds a launch of {@link NetworkMatchKernel}, and the answers to what its lanes ask. */
  void launch(CommandList commands, int kernel, int lanes, int records, int regions, int logs) {
    commands.launchWithReceipts(
        kernel, lanes, records, regions, logs, observations, outputs[0], outputs[1]);
    networks.forEach(network -> network.evaluate(commands, observations, lanes));
  }
}
