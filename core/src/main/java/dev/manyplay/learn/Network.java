package dev.manyplay.learn;

import dev.manyplay.internal.engine.Wrapper;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.network.ModelFile;
import dev.manyplay.internal.network.OnnxExport;
import dev.manyplay.internal.storage.DurableFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;

/** A trained network for one game. It gives the same outputs on every device. Immutable. */
public final class Network extends Wrapper<Model> {
  Network(Model model) {
    super(model);
  }

  /**
   * Reads a file that {@link #save} or a training run wrote.
   *
   * @throws IllegalArgumentException if it is damaged, too large, no network, or of a newer format
   */
  public static Network load(Path file) throws IOException {
    return new Network(ModelFile.read(file));
  }

  /**
   * Reads a stream, such as a game's resource, to its end, and leaves it open.
   *
   * @throws IllegalArgumentException as {@link #load(Path)} does
   */
  public static Network load(InputStream in) throws IOException {
    Objects.requireNonNull(in, "the network's stream is null; is the resource's name right?");
    return new Network(ModelFile.read(in, "the network's stream"));
  }

  /** Writes it as safetensors. The file is replaced whole, or not at all. */
  public void save(Path file) throws IOException {
    DurableFiles.replace(file, out -> ModelFile.write(Wrappers.unwrap(this), out));
  }

  /**
   * Writes it as an ONNX model, whose integer outputs are exactly this network's. The file is
   * replaced whole, or not at all.
   */
  public void exportOnnx(Path file) throws IOException {
    DurableFiles.replace(file, out -> OnnxExport.write(Wrappers.unwrap(this), out));
  }

  /** Returns a hash of its weights and their meaning, which stays the same in every release. */
  public long checksum() {
    return Wrappers.unwrap(this).checksum();
  }

  @Override
  public String toString() {
    Model model = Wrappers.unwrap(this);
    return "network for %s: %s inputs, width %s, depth %s, %s moves, checksum %016x"
        .formatted(
            model.encoding.game(),
            model.encoding.inputs(),
            model.shape.width(),
            model.shape.depth(),
            model.encoding.moves().length,
            model.checksum());
  }
}
