package dev.manyplay.internal.network;

import static dev.manyplay.internal.storage.TensorFile.ANY;

import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.storage.DurableFiles;
import dev.manyplay.internal.storage.Safetensors;
import dev.manyplay.internal.storage.Tensor;
import dev.manyplay.internal.storage.TensorFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.IntBuffer;
import java.nio.file.Path;

/**
 * A model as a file, in the format of docs/network-files.md. Reading throws {@link
 * IllegalArgumentException}, with the file's name and the cause, for all but a sound model.
 */
public final class ModelFile {
  /** The largest shape takes 49 MiB. */
  private static final Safetensors FORMAT = new Safetensors("network", 1, 64 << 20);

  /** The limit of {@code @Rules} on legal moves. */
  private static final int MOST_MOVES = 1 << 16;

  private ModelFile() {}

  /** Returns a model that remembers the path. */
  public static Model read(Path path) throws IOException {
    try (InputStream in = DurableFiles.open(path)) {
      Model model = read(in, path.toString());
      return new Model(model.encoding, model.shape, model.weights, model.biases, path);
    }
  }

  /** Reads the stream to its end, and leaves it open. */
  public static Model read(InputStream in, String name) throws IOException {
    return FORMAT.read(in, name, ModelFile::decode);
  }

  public static void write(Model model, OutputStream out) throws IOException {
    TensorFile file = new TensorFile();
    putEncoding(file, model.encoding, model.shape);
    putLayers(file, "", model);
    FORMAT.write(file, out);
  }

  private static Model decode(TensorFile file) {
    Encoding encoding = encodingOf(file);
    Model model = layersOf(file, "", encoding);
    int expected = 2 * model.shape.layers() + 2;
    if (file.tensorCount() != expected) {
      throw new IllegalArgumentException(
          "it has " + file.tensorCount() + " tensors, and its depth calls for " + expected);
    }
    return model;
  }

  /** Adds all but the weights and biases, so that several models can share it. */
  public static void putEncoding(TensorFile file, Encoding encoding, NetworkShape shape) {
    file.put("game", encoding.game());
    file.put("players", encoding.players());
    file.put("own_features", encoding.ownFeatures() ? 1 : 0);
    file.put("observation_words", encoding.observationWords());
    file.put("nodes_per_leaf", encoding.nodesPerLeaf());
    file.put("most_moves", encoding.mostMoves());
    file.put("signature", encoding.signature());
    file.put("width", shape.width());
    file.put("depth", shape.depth());
    IntBuffer features = IntBuffer.wrap(encoding.features());
    file.put("features", Tensor.of(features, encoding.inputs(), Encoding.FEATURE_WORDS));
    file.put("moves", Tensor.of(encoding.moves()));
  }

  public static Encoding encodingOf(TensorFile file) {
    int[] moves = file.tensor("moves", Tensor.Type.I32, ANY).ints();
    for (int i = 1; i < moves.length; i++) {
      if (moves[i] <= moves[i - 1]) {
        throw new IllegalArgumentException("its moves do not ascend at index " + i);
      }
    }
    Encoding encoding =
        new Encoding(
            file.text("game"),
            file.number("players", 1, GameSurvey.MOST_PLAYERS),
            file.number("own_features", 0, 1) == 1,
            file.number("observation_words", 1, Integer.MAX_VALUE),
            file.tensor("features", Tensor.Type.I32, ANY, Encoding.FEATURE_WORDS).ints(),
            moves,
            file.number("nodes_per_leaf", 1, 2 * MOST_MOVES),
            file.number("most_moves", 1, MOST_MOVES),
            file.text("signature"));
    FeatureTable.check(encoding);
    return encoding;
  }

  public static void putLayers(TensorFile file, String prefix, Model model) {
    NetworkShape shape = model.shape;
    for (int layer = 0; layer < shape.layers(); layer++) {
      int outputs = shape.outputsOf(layer);
      file.put(
          weightName(prefix, layer),
          Tensor.of(model.weights, shape.weightsAt(layer), outputs, shape.inputsOf(layer)));
      file.put(
          biasName(prefix, layer),
          Tensor.of(IntBuffer.wrap(model.biases, shape.biasesAt(layer), outputs), outputs));
    }
  }

  public static Model layersOf(TensorFile file, String prefix, Encoding encoding) {
    NetworkShape shape =
        encoding.shape(
            file.number("width", NetworkShape.TILE, NetworkShape.MOST_WIDTH),
            file.number("depth", 0, NetworkShape.MOST_DEPTH));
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
    return new Model(encoding, shape, weights, biases);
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
