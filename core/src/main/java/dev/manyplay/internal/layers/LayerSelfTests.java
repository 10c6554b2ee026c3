package dev.manyplay.internal.layers;

import dev.manyplay.internal.schedule.SelfTest;
import java.util.SplittableRandom;

/** Sample launches of the layers' kernels, on noise. */
final class LayerSelfTests {
  /** Has more inputs than a GPU stages at once, and tiles that do not share out evenly. */
  private static final NetworkShape WIDE = new NetworkShape(576, 320, 1, 128);

  private static final NetworkShape NARROW = new NetworkShape(64, 64, 2, 64);
  private static final int ROWS = 128;

  private final SplittableRandom random = new SplittableRandom(1);

  private LayerSelfTests() {}

  static SelfTest of(LayerKernel kernel) {
    return new LayerSelfTests().sample(kernel);
  }

  private SelfTest sample(LayerKernel kernel) {
    NetworkShape shape = kernel == LayerKernel.NARROW_FORWARD ? NARROW : WIDE;
    BatchLayout batch = new BatchLayout(shape, ROWS, shape.depth() + 1);
    int hidden = batch.planes() * ROWS * shape.width();
    int[] control = {3, 0};
    byte[] weights = bytes(shape.weightCount(), -127);
    byte[] inputs = bytes(ROWS * shape.inputs(), -127);
    byte[] activations = bytes(hidden, 0);
    short[] outputs = gradients(ROWS * shape.outputs(), 2000);
    short[] deltas = gradients(hidden, NetworkShape.MOST_GRADIENT);
    int[] biases = random.ints(shape.biasCount(), -9999, 9999).toArray();
    return switch (kernel) {
      case FORWARD, NARROW_FORWARD ->
          new SelfTest(
              "forward",
              ROWS,
              control,
              batch.words(),
              weights,
              biases,
              inputs,
              activations,
              outputs);
      case BACKWARD ->
          new SelfTest(
              "backward", ROWS, control, batch.words(), weights, activations, outputs, deltas);
      case GRADIENTS ->
          new SelfTest(
              "gradients",
              batch.lanesPerSlice(),
              control,
              batch.words(),
              inputs,
              activations,
              outputs,
              deltas,
              new int[shape.parameterCount()]);
    };
  }

  /** Most are small, so that not every sum ends at a clamp. */
  private byte[] bytes(int count, int least) {
    byte[] bytes = new byte[count];
    for (int i = 0; i < count; i++) {
      bytes[i] = (byte) (random.nextInt(least, 128) / (random.nextInt(16) == 0 ? 1 : 8));
    }
    return bytes;
  }

  private short[] gradients(int count, int most) {
    short[] shorts = new short[count];
    for (int i = 0; i < count; i++) {
      shorts[i] = (short) random.nextInt(-most, most + 1);
    }
    return shorts;
  }
}
