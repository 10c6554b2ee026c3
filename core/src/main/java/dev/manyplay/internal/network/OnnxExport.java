package dev.manyplay.internal.network;

import dev.manyplay.internal.layers.NetworkShape;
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
  private static final int MOST_OUTPUT = Short.MAX_VALUE;

  /**
   * Added to signed bytes to make them unsigned. Without VNNI, x86 multiplies unsigned by signed
   * bytes into sums that saturate at 16 bits; unsigned by unsigned is exact everywhere.
   */
  private static final int ZERO_POINT = 128;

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
    int width = model.shape.width();
    int one = NetworkShape.WEIGHT_ONE;
    String inputs =
        graph.cast(graph.input("inputs", Element.INT8, encoding.inputs()), Element.INT32);
    String hidden =
        scaleDown(sums(0, inputs, encoding.inputs(), width), one, 0, NetworkShape.MOST_BYTE);
    for (int layer = 1; layer <= model.shape.depth(); layer++) {
      String skip = graph.apply("Mul", hidden, graph.int32(one));
      String total = graph.apply("Add", skip, sums(layer, hidden, width, width));
      hidden = scaleDown(total, one, 0, NetworkShape.MOST_BYTE);
    }
    return scaleDown(
        sums(model.shape.depth() + 1, hidden, width, encoding.outputs()),
        NetworkShape.BIAS_ONE / NetworkShape.OUTPUT_ONE,
        -MOST_OUTPUT,
        MOST_OUTPUT);
  }

  private String sums(int layer, String rows, int inputs, int outputs) {
    NetworkShape shape = model.shape;
    byte[] transposed = new byte[inputs * outputs];
    for (int output = 0; output < outputs; output++) {
      int row = shape.weightsAt(layer) + output * shape.inputsOf(layer);
      for (int input = 0; input < inputs; input++) {
        transposed[input * outputs + output] = (byte) (model.weights[row + input] + ZERO_POINT);
      }
    }
    String zero = graph.uint8(new byte[] {(byte) ZERO_POINT});
    String product =
        graph.apply(
            "MatMulInteger",
            graph.cast(graph.apply("Add", rows, graph.int32(ZERO_POINT)), Element.UINT8),
            graph.uint8(transposed, inputs, outputs),
            zero,
            zero);
    int first = shape.biasesAt(layer);
    return graph.apply(
        "Add", product, graph.int32(Arrays.copyOfRange(model.biases, first, first + outputs)));
  }

  /** Divides, rounds half up, and clamps. Div rounds towards 0, so it is given nothing negative. */
  private String scaleDown(String sums, int divisor, int least, int most) {
    String raised = graph.apply("Add", sums, graph.int32(divisor / 2 - least * divisor));
    String quotient =
        graph.apply("Div", graph.apply("Max", raised, graph.int32(0)), graph.int32(divisor));
    String clamped = graph.apply("Min", quotient, graph.int32(most - least));
    return least == 0 ? clamped : graph.apply("Add", clamped, graph.int32(least));
  }

  private void addOutputs(String outputs) {
    int players = encoding.players();
    int values = players * players;
    graph.output("outputs", outputs, Element.INT32, encoding.outputs());
    String logits =
        graph.apply(
            "Mul", graph.cast(outputs, Element.FLOAT), graph.float32(1f / NetworkShape.OUTPUT_ONE));
    String policy = columns(logits, values, encoding.outputs());
    graph.output("policy_logits", policy, Element.FLOAT, encoding.outputs() - values);
    String flat = graph.apply("Sigmoid", columns(logits, 0, values));
    String square = graph.apply("Reshape", flat, graph.int64(0, players, players));
    graph.output("values", square, Element.FLOAT, players, players);
  }

  private String columns(String rows, int from, int to) {
    return graph.apply("Slice", rows, graph.int64(from), graph.int64(to), graph.int64(1));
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
