package dev.manyplay.internal.layers;

import dev.manyplay.internal.storage.OnnxGraph;
import dev.manyplay.internal.storage.OnnxGraph.Element;
import java.util.Arrays;

/** The layers as nodes of an ONNX graph, with the same integer arithmetic. */
public final class OnnxLayers {
  private static final int MOST_OUTPUT = Short.MAX_VALUE;

  /**
   * Added to signed bytes to make them unsigned. Without VNNI, x86 multiplies unsigned by signed
   * bytes into sums that saturate at 16 bits; unsigned by unsigned is exact everywhere.
   */
  private static final int ZERO_POINT = 128;

  private final OnnxGraph graph;
  private final LayerWeights layers;

  public OnnxLayers(OnnxGraph graph, LayerWeights layers) {
    this.graph = graph;
    this.layers = layers;
  }

  /** Takes rows of ints, and returns rows of ints. Neither has the padding. */
  public String apply(String rows, int inputs, int outputs) {
    int width = layers.shape.width();
    int one = NetworkShape.WEIGHT_ONE;
    String hidden = scaleDown(sums(0, rows, inputs, width), one, 0, NetworkShape.MOST_BYTE);
    for (int layer = 1; layer <= layers.shape.depth(); layer++) {
      String skip = graph.apply("Mul", hidden, graph.int32(one));
      String total = graph.apply("Add", skip, sums(layer, hidden, width, width));
      hidden = scaleDown(total, one, 0, NetworkShape.MOST_BYTE);
    }
    return scaleDown(
        sums(layers.shape.depth() + 1, hidden, width, outputs),
        NetworkShape.BIAS_ONE / NetworkShape.OUTPUT_ONE,
        -MOST_OUTPUT,
        MOST_OUTPUT);
  }

  private String sums(int layer, String rows, int inputs, int outputs) {
    NetworkShape shape = layers.shape;
    byte[] transposed = new byte[inputs * outputs];
    for (int output = 0; output < outputs; output++) {
      int row = shape.weightsAt(layer) + output * shape.inputsOf(layer);
      for (int input = 0; input < inputs; input++) {
        transposed[input * outputs + output] = (byte) (layers.weights[row + input] + ZERO_POINT);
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
        "Add", product, graph.int32(Arrays.copyOfRange(layers.biases, first, first + outputs)));
  }

  /** Divides, rounds half up, and clamps. Div rounds towards 0, so it is given nothing negative. */
  private String scaleDown(String sums, int divisor, int least, int most) {
    String raised = graph.apply("Add", sums, graph.int32(divisor / 2 - least * divisor));
    String quotient =
        graph.apply("Div", graph.apply("Max", raised, graph.int32(0)), graph.int32(divisor));
    String clamped = graph.apply("Min", quotient, graph.int32(most - least));
    return least == 0 ? clamped : graph.apply("Add", clamped, graph.int32(least));
  }
}
