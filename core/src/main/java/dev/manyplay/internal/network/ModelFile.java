package dev.manyplay.internal.network;

import static dev.manyplay.internal.storage.TensorFile.ANY;

import dev.manyplay.internal.layers.LayerWeights;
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
    new LayerWeights(model.shape, model.weights, model.biases).putInto(file, prefix);
  }

  public static Model layersOf(TensorFile file, String prefix, Encoding encoding) {
    NetworkShape shape =
        encoding.shape(
            file.number("width", NetworkShape.TILE, NetworkShape.MOST_WIDTH),
            file.number("depth", 0, NetworkShape.MOST_DEPTH));
    LayerWeights layers = LayerWeights.of(file, prefix, shape);
    return new Model(encoding, shape, layers.weights, layers.biases);
  }
}
