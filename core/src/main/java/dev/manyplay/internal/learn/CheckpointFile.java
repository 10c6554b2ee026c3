package dev.manyplay.internal.learn;

import static dev.manyplay.internal.storage.TensorFile.ANY;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.internal.learn.Checkpoint.CycleStart;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.ModelFile;
import dev.manyplay.internal.storage.DurableFiles;
import dev.manyplay.internal.storage.Safetensors;
import dev.manyplay.internal.storage.Tensor;
import dev.manyplay.internal.storage.TensorFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A checkpoint and its run's settings, in the format of docs/network-files.md. All its models have
 * the champion's encoding and shape.
 */
record CheckpointFile(List<String> settings, Checkpoint checkpoint) {
  private static final Safetensors FORMAT = new Safetensors("checkpoint", 1, 64L << 30);

  static CheckpointFile read(Path path) throws IOException {
    try (InputStream in = DurableFiles.open(path)) {
      return FORMAT.read(in, path.toString(), CheckpointFile::decode);
    }
  }

  void write(OutputStream out) throws IOException {
    TensorFile file = new TensorFile();
    file.put("settings", String.join("\n", settings));
    ModelFile.putEncoding(file, checkpoint.champion().encoding, checkpoint.champion().shape);
    ModelFile.putLayers(file, "champion.", checkpoint.champion());
    ModelFile.putLayers(file, "latest.", checkpoint.latest());
    file.put("optimiser", Tensor.of(checkpoint.optimiser()));
    file.put(gamesOf("", checkpoint.asMoves()), Tensor.of(checkpoint.games()));
    file.put("window", checkpoint.window().size());
    for (int cycle = 0; cycle < checkpoint.window().size(); cycle++) {
      CycleStart start = checkpoint.window().get(cycle);
      ModelFile.putLayers(file, prefixOf(cycle), start.model());
      file.put(gamesOf(prefixOf(cycle), checkpoint.asMoves()), Tensor.of(start.games()));
    }
    // A long run's rounds would outgrow the header.
    file.put("rounds", Tensor.unsigned(RoundsJson.write(checkpoint.rounds()).getBytes(UTF_8)));
    FORMAT.write(file, out);
  }

  private static CheckpointFile decode(TensorFile file) {
    Encoding encoding = ModelFile.encodingOf(file);
    List<CycleStart> window = new ArrayList<>();
    boolean asMoves = file.hasTensor(gamesOf("", true));
    int cycles = file.number("window", 0, file.tensorCount());
    for (int cycle = 0; cycle < cycles; cycle++) {
      window.add(
          new CycleStart(
              ModelFile.layersOf(file, prefixOf(cycle), encoding),
              file.tensor(gamesOf(prefixOf(cycle), asMoves), Tensor.Type.I32, ANY).ints()));
    }
    return new CheckpointFile(
        file.text("settings").lines().toList(),
        new Checkpoint(
            ModelFile.layersOf(file, "champion.", encoding),
            ModelFile.layersOf(file, "latest.", encoding),
            file.tensor("optimiser", Tensor.Type.F32, ANY).floats(),
            file.tensor(gamesOf("", asMoves), Tensor.Type.I32, ANY).ints(),
            List.copyOf(window),
            RoundsJson.read(new String(file.tensor("rounds", Tensor.Type.U8, ANY).bytes(), UTF_8)),
            asMoves));
  }

  private static String gamesOf(String prefix, boolean asMoves) {
    return prefix + (asMoves ? "histories" : "games");
  }

  private static String prefixOf(int cycle) {
    return "window." + cycle + ".";
  }
}
