package dev.manyplay.internal.network;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.layers.DenseLayers;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;

/** A network in one device's memory, from observations to outputs. Used on that device's thread. */
public final class DeviceNetwork {
  private final Device device;
  private final Encoding encoding;
  private final DenseLayers layers;
  private final int table;
  private final int weights;
  private final int biases;

  public DeviceNetwork(Device device, Encoding encoding, NetworkShape shape, int mostRows) {
    this.device = device;
    this.encoding = encoding;
    layers = new DenseLayers(device, shape, mostRows, false);
    table = device.upload(FeatureKernels.deviceTable(encoding));
    weights = device.allocate(Kind.BYTE, shape.weightCount());
    biases = device.allocate(Kind.INT, shape.biasCount());
  }

  public static void prepare(Device device) {
    FeatureKernels.prepare(device);
    DenseLayers.prepare(device, false);
  }

  /** Adds the transfer of a model's weights. */
  public void load(CommandList commands, Model model) {
    commands.write(weights, 0, model.weights, 0, model.weights.length);
    commands.write(biases, 0, model.biases, 0, model.biases.length);
  }

  /** Adds the launches that turn so many observations into {@link #outputs}. */
  public void evaluate(CommandList commands, int observations, int rows) {
    FeatureKernels.encode(device, commands, encoding, table, observations, layers.inputs(), rows);
    layers.forward(commands, weights, biases, rows);
  }

  public int outputs() {
    return layers.outputs();
  }
}
