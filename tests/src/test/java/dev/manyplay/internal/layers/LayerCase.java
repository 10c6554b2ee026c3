package dev.manyplay.internal.layers;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import java.util.SplittableRandom;

/** A network and a batch of random numbers, which a test may change before it runs them. */
public final class LayerCase {
  public final NetworkShape shape;
  public final int rows;
  public final byte[] weights;
  public final int[] biases;
  public final byte[] inputs;
  public final short[] outputGradients;

  public LayerCase(NetworkShape shape, int rows, long seed) {
    this.shape = shape;
    this.rows = rows;
    SplittableRandom random = new SplittableRandom(seed);
    weights = new byte[shape.weightCount()];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = (byte) (random.nextInt(-127, 128) / (random.nextInt(256) == 0 ? 1 : 16));
    }
    biases = random.ints(shape.biasCount(), -4096, 4096).toArray();
    inputs = new byte[rows * shape.inputs()];
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = (byte) (random.nextBoolean() ? 0 : random.nextInt(-127, 128));
    }
    outputGradients = new short[rows * shape.outputs()];
    int most = Math.min(NetworkShape.MOST_GRADIENT, (1 << 20) / shape.outputs());
    for (int i = 0; i < outputGradients.length; i++) {
      outputGradients[i] = (short) random.nextInt(-most, most + 1);
    }
  }

  /** The case in a device's buffers. */
  public final class Loaded {
    private final DenseLayers layers;
    private final CommandList commands;
    private final int weightBuffer;
    private final int biasBuffer;

    public Loaded(Device device, boolean training) {
      layers = new DenseLayers(device, shape, rows, training);
      commands =
          new CommandList(
              device, device.allocate(Kind.INT, LaunchProof.WORDS), new int[LaunchProof.WORDS]);
      weightBuffer = device.allocate(Kind.BYTE, weights.length);
      biasBuffer = device.allocate(Kind.INT, biases.length);
      writeParameters();
      commands.write(layers.inputs(), 0, inputs, 0, inputs.length);
      if (training) {
        commands.write(layers.outputGradients(), 0, outputGradients, 0, outputGradients.length);
      }
      commands.run();
    }

    void writeParameters() {
      commands.write(weightBuffer, 0, weights, 0, weights.length);
      commands.write(biasBuffer, 0, biases, 0, biases.length);
    }

    public void addForward(int count) {
      layers.forward(commands, weightBuffer, biasBuffer, count);
    }

    public void addBackward() {
      layers.backward(commands, weightBuffer);
    }

    public void run() {
      commands.run();
    }

    public short[] outputs(int count) {
      addForward(count);
      short[] outputs = new short[count * shape.outputs()];
      commands.read(layers.outputs(), 0, outputs, 0, outputs.length);
      run();
      return outputs;
    }

    public long[] gradients() {
      addForward(rows);
      addBackward();
      int[] slices = new int[layers.slices() * shape.parameterCount()];
      commands.read(layers.gradients(), 0, slices, 0, slices.length);
      run();
      long[] sums = new long[shape.parameterCount()];
      for (int i = 0; i < slices.length; i++) {
        sums[i % sums.length] += slices[i];
      }
      return sums;
    }
  }
}
