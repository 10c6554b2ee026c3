package dev.manyplay.testing;

import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.network.ModelFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Random;

/** Models of no real game, with seeded weights. */
public final class SampleModels {
  private SampleModels() {}

  public static Encoding encoding() {
    int[] features = new int[40 * Encoding.FEATURE_WORDS];
    Random random = new Random(0);
    for (int input = 0; input < 40; input++) {
      int operation = input % 6;
      int a = operation == 2 ? random.nextInt(32) : random.nextInt(60) - 50;
      int b = operation == 3 ? 1 + random.nextInt(1 << 17) : operation == 1 ? 20 : input / 6;
      int[] entry = {operation, 1 + random.nextInt(2), a, b};
      System.arraycopy(entry, 0, features, input * Encoding.FEATURE_WORDS, entry.length);
    }
    int[] moves = {-3, 0, 1, 2, 700, 1 << 30};
    return new Encoding("example.Échecs", 2, false, 3, features, moves, 7, 6, "a \"b\"\n\\ ♞𝄞\t");
  }

  /** Returns the smallest kind with a residual layer. */
  public static Model small(long seed) {
    return random(encoding(), 64, 1, NetworkShape.MOST_BYTE, NetworkShape.MOST_BIAS, seed);
  }

  public static Model random(
      Encoding encoding, int width, int depth, int mostWeight, int mostBias, long seed) {
    NetworkShape shape = encoding.shape(width, depth);
    Random random = new Random(seed);
    byte[] weights = new byte[shape.weightCount()];
    for (int i = 0; i < weights.length; i++) {
      weights[i] = (byte) (random.nextInt(2 * mostWeight + 1) - mostWeight);
    }
    int[] biases = new int[shape.biasCount()];
    for (int i = 0; i < biases.length; i++) {
      biases[i] = random.nextInt(2 * mostBias + 1) - mostBias;
    }
    return new Model(encoding, shape, weights, biases);
  }

  public static byte[] bytesOf(Model model) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ModelFile.write(model, out);
    return out.toByteArray();
  }
}
