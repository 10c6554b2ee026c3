package dev.manyplay.swarm;

import dev.manyplay.internal.engine.Wrapper;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.layers.LayerWeights;
import dev.manyplay.internal.storage.DurableFiles;
import dev.manyplay.internal.swarm.ControllerFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Objects;

/**
 * A network that proposes each agent's velocity, as a {@link Distillation} trains it. It gives the
 * same bits on every device. Immutable.
 */
public final class Controller extends Wrapper<LayerWeights> {
  Controller(LayerWeights network) {
    super(network);
  }

  /**
   * Reads a file that {@link #save} wrote.
   *
   * @throws IllegalArgumentException if it is damaged, too large, no controller, or of a newer
   *     format
   */
  public static Controller load(Path file) throws IOException {
    try (InputStream in = DurableFiles.open(file)) {
      return new Controller(ControllerFile.read(in, file.toString()));
    }
  }

  /** Reads a stream to its end as {@link #load(Path)} reads a file, and leaves it open. */
  public static Controller load(InputStream in) throws IOException {
    Objects.requireNonNull(in, "the controller's stream is null; is the resource's name right?");
    return new Controller(ControllerFile.read(in, "the controller's stream"));
  }

  /** Writes it as safetensors. The file is replaced whole, or not at all. */
  public void save(Path file) throws IOException {
    DurableFiles.replace(file, out -> ControllerFile.write(Wrappers.unwrap(this), out));
  }

  /** Writes it in the same way as an ONNX model, whose outputs are exactly this network's. */
  public void exportOnnx(Path file) throws IOException {
    DurableFiles.replace(file, out -> ControllerFile.writeOnnx(Wrappers.unwrap(this), out));
  }

  /** Returns a hash of its weights, which stays the same in every release. */
  public long checksum() {
    return Wrappers.unwrap(this).checksum();
  }

  @Override
  public String toString() {
    return "controller of %s weights, checksum %016x"
        .formatted(Wrappers.unwrap(this).weights.length, checksum());
  }
}
