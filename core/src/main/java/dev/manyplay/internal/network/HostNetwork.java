package dev.manyplay.internal.network;

/** A network on the calling thread, from an observation to outputs. One thread at a time. */
public final class HostNetwork {
  private final Model model;
  private final byte[] inputs;

  public HostNetwork(Model model) {
    this.model = model;
    inputs = new byte[model.shape.inputs()];
  }

  public void evaluate(int[] observation, int at, short[] outputs, int to) {
    FeatureTable.encode(model.encoding, observation, at, inputs, 0);
    model.hostLayers().evaluate(inputs, 0, outputs, to);
  }
}
