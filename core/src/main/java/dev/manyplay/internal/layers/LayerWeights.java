package dev.manyplay.internal.layers;

import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.storage.Tensor;
import dev.manyplay.internal.storage.TensorFile;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;

/** The weights and biases of all layers, and their tensors in a file. Nobody changes its arrays. */
public final class LayerWeights {
  public final NetworkShape shape;
  public final byte[] weights;
  public final int[] biases;

  public LayerWeights(NetworkShape shape, byte[] weights, int[] biases) {
    this.shape = shape;
    this.weights = weights;
    this.biases = biases;
  }

  public static LayerWeights zero(NetworkShape shape) {
    return new LayerWeights(shape, new byte[shape.weightCount()], new int[shape.biasCount()]);
  }

  /** Returns a hash of it and of what it means, which stays the same from release to release. */
  public long checksum(int[]... meaning) {
    long hash = RandomStream.mix((long) shape.width() << 32 | shape.depth());
    for (int part = 0; part <= meaning.length; part++) {
      for (int word : part < meaning.length ? meaning[part] : biases) {
        hash = RandomStream.mix(hash + 1) ^ word;
      }
    }
    LongBuffer packed = ByteBuffer.wrap(weights).asLongBuffer();
    while (packed.hasRemaining()) {
      hash = RandomStream.mix(hash + 1) ^ packed.get();
    }
    return RandomStream.mix(hash);
  }

  public void putInto(TensorFile file, String prefix) {
    for (int layer = 0; layer < shape.layers(); layer++) {
      int outputs = shape.outputsOf(layer);
      file.put(
          weightName(prefix, layer),
          Tensor.of(weights, shape.weightsAt(layer), outputs, shape.inputsOf(layer)));
      file.put(
          biasName(prefix, layer),
          Tensor.of(IntBuffer.wrap(biases, shape.biasesAt(layer), outputs), outputs));
    }
  }

  /** Reads what {@link #putInto} wrote, or throws {@link IllegalArgumentException}. */
  public static LayerWeights of(TensorFile file, String prefix, NetworkShape shape) {
    // Nothing is allocated for a shape that only the metadata claims.
    Tensor[] matrices = new Tensor[shape.layers()];
    for (int layer = 0; layer < matrices.length; layer++) {
      matrices[layer] =
          file.tensor(
              weightName(prefix, layer),
              Tensor.Type.I8,
              shape.outputsOf(layer),
              shape.inputsOf(layer));
    }
    byte[] weights = new byte[shape.weightCount()];
    int[] biases = new int[shape.biasCount()];
    for (int layer = 0; layer < matrices.length; layer++) {
      byte[] matrix = matrices[layer].bytes();
      for (int i = 0; i < matrix.length; i++) {
        if (matrix[i] < -NetworkShape.MOST_BYTE) {
          throw outOfRange(weightName(prefix, layer), i, matrix[i], NetworkShape.MOST_BYTE);
        }
      }
      String name = biasName(prefix, layer);
      int[] vector = file.tensor(name, Tensor.Type.I32, shape.outputsOf(layer)).ints();
      for (int i = 0; i < vector.length; i++) {
        if (Math.abs((long) vector[i]) > NetworkShape.MOST_BIAS) {
          throw outOfRange(name, i, vector[i], NetworkShape.MOST_BIAS);
        }
      }
      System.arraycopy(matrix, 0, weights, shape.weightsAt(layer), matrix.length);
      System.arraycopy(vector, 0, biases, shape.biasesAt(layer), vector.length);
    }
    return new LayerWeights(shape, weights, biases);
  }

  private static IllegalArgumentException outOfRange(String name, int index, int value, int most) {
    return new IllegalArgumentException(
        "element %d of \"%s\" must be from %d to %d, not %d"
            .formatted(index, name, -most, most, value));
  }

  private static String weightName(String prefix, int layer) {
    return prefix + "layers." + layer + ".weight";
  }

  private static String biasName(String prefix, int layer) {
    return prefix + "layers." + layer + ".bias";
  }
}
