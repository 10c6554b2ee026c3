package dev.manyplay.internal.network;

import dev.manyplay.internal.layers.LayerWeights;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.layers.OnnxLayers;
import dev.manyplay.internal.storage.OnnxGraph;
import dev.manyplay.internal.storage.OnnxGraph.Element;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;

/** A model as an ONNX graph with the same integer arithmetic, and without the padding. */
public final class OnnxExport {
  private static final int VERSION = 1;

  private final Model model;
  private final Encoding encoding;
  private final OnnxGraph graph = new OnnxGraph();

  private OnnxExport(Model model) {
    this.model = model;
    this.encoding = model.encoding;
  }

  public static void write(Model model, OutputStream out) throws IOException {
    OnnxExport export = new OnnxExport(model);
    export.addOutputs(export.addLayers());
    export.graph.write(export.metadata(), out);
  }

  private String addLayers() {
    String inputs =
        graph.cast(graph.input("inputs", Element.INT8, encoding.inputs()), Element.INT32);
    return new OnnxLayers(graph, new LayerWeights(model.shape, model.weights, model.biases))
        .apply(inputs, encoding.inputs(), encoding.outputs());
  }

  private void addOutputs(String outputs) {
    int players = encoding.players();
    int values = players * players;
    graph.output("outputs", outputs, Element.INT32, encoding.outputs());
    String logits =
        graph.apply(
            "Mul", graph.cast(outputs, Element.FLOAT), graph.float32(1f / NetworkShape.OUTPUT_ONE));
    String policy = graph.slice(logits, 1, values, encoding.outputs());
    graph.output("policy_logits", policy, Element.FLOAT, encoding.outputs() - values);
    String flat = graph.apply("Sigmoid", graph.slice(logits, 1, 0, values));
    String square = graph.apply("Reshape", flat, graph.int64(0, players, players));
    graph.output("values", square, Element.FLOAT, players, players);
  }

  private Map<String, String> metadata() {
    return Map.of(
        "format_version", Integer.toString(VERSION),
        "game", encoding.game(),
        "checksum", HexFormat.of().toHexDigits(model.checksum()),
        "signature", encoding.signature(),
        "observation_words", Integer.toString(encoding.observationWords()),
        "features", Arrays.toString(encoding.features()),
        "moves", Arrays.toString(encoding.moves()));
  }
}
