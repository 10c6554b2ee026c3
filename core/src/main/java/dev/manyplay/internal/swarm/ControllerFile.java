package dev.manyplay.internal.swarm;

import dev.manyplay.internal.layers.LayerWeights;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.layers.OnnxLayers;
import dev.manyplay.internal.storage.OnnxGraph;
import dev.manyplay.internal.storage.OnnxGraph.Element;
import dev.manyplay.internal.storage.Safetensors;
import dev.manyplay.internal.storage.TensorFile;
import dev.manyplay.internal.swarm.kernel.Observation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.Map;

/** A controller's network as safetensors and as ONNX, in the formats of docs/distill.md. */
public final class ControllerFile {
  /** Also stands for what an {@link Observation} means. */
  private static final int VERSION = 1;

  private static final Safetensors FORMAT = new Safetensors("controller", VERSION, 64 << 20);

  private ControllerFile() {}

  public static NetworkShape shape(int width, int depth) {
    return new NetworkShape(Observation.INPUTS, width, depth, Observation.ROW_OUTPUTS);
  }

  /**
   * Reads the stream to its end, and leaves it open.
   *
   * @throws IllegalArgumentException with the name and the cause, for all but a sound controller
   */
  public static LayerWeights read(InputStream in, String name) throws IOException {
    return FORMAT.read(in, name, ControllerFile::decode);
  }

  public static void write(LayerWeights network, OutputStream out) throws IOException {
    TensorFile file = new TensorFile();
    file.put("width", network.shape.width());
    file.put("depth", network.shape.depth());
    network.putInto(file, "");
    FORMAT.write(file, out);
  }

  public static void writeOnnx(LayerWeights network, OutputStream out) throws IOException {
    OnnxGraph graph = new OnnxGraph();
    String inputs =
        graph.cast(graph.input("inputs", Element.INT8, Observation.INPUTS), Element.INT32);
    String outputs =
        new OnnxLayers(graph, network).apply(inputs, Observation.INPUTS, Observation.OUTPUTS);
    graph.output("outputs", outputs, Element.INT32, Observation.OUTPUTS);

    int groups = Observation.GROUPS;
    String grouped =
        graph.apply("Reshape", inputs, graph.int64(0, groups, Observation.GROUP_BYTES));
    String amounts =
        graph.apply("Reshape", graph.slice(outputs, 1, 0, groups), graph.int64(0, groups, 1));
    String terms = graph.apply("Mul", graph.slice(grouped, 2, 0, 2), amounts);
    String sums =
        graph.apply("Reshape", graph.apply("ReduceSum", terms, graph.int64(1)), graph.int64(0, 2));
    String axes =
        graph.apply(
            "Mul", graph.slice(outputs, 1, groups, groups + 2), graph.int32(Observation.UNIT));
    String coarse =
        graph.apply("Mul", graph.apply("Add", sums, axes), graph.int32(Observation.FINE));
    String fine = graph.apply("Mul", graph.slice(inputs, 1, 2, 4), graph.slice(outputs, 1, 0, 1));
    String total = graph.cast(graph.apply("Add", coarse, fine), Element.FLOAT);
    String correction = graph.apply("Mul", total, graph.float32(Observation.CORRECTION_SCALE));
    graph.output("correction", correction, Element.FLOAT, 2);
    graph.write(
        Map.of(
            "format_version",
            Integer.toString(VERSION),
            "checksum",
            HexFormat.of().toHexDigits(network.checksum())),
        out);
  }

  private static LayerWeights decode(TensorFile file) {
    NetworkShape shape =
        shape(
            file.number("width", NetworkShape.TILE, NetworkShape.MOST_WIDTH),
            file.number("depth", 0, NetworkShape.MOST_DEPTH));
    LayerWeights network = LayerWeights.of(file, "", shape);
    if (file.tensorCount() != 2 * shape.layers()) {
      throw new IllegalArgumentException(
          "it has "
              + file.tensorCount()
              + " tensors, and its depth calls for "
              + 2 * shape.layers());
    }
    return network;
  }
}
