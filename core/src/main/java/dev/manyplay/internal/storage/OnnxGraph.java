package dev.manyplay.internal.storage;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;

/**
 * Builds an ONNX model of standard operators. A value goes by its name, which the method that adds
 * it returns. The graph's inputs and outputs have a first axis of any size, "rows".
 */
public final class OnnxGraph {
  private static final int IR_VERSION = 7;
  private static final int OPERATOR_SET = 13;

  // Field numbers of onnx.proto, by message.
  private static final int MODEL_IR_VERSION = 1;
  private static final int MODEL_PRODUCER = 2;
  private static final int MODEL_GRAPH = 7;
  private static final int MODEL_OPERATOR_SET = 8;
  private static final int MODEL_METADATA = 14;
  private static final int OPERATOR_SET_VERSION = 2;
  private static final int ENTRY_KEY = 1;
  private static final int ENTRY_VALUE = 2;
  private static final int GRAPH_NODE = 1;
  private static final int GRAPH_NAME = 2;
  private static final int GRAPH_INITIALIZER = 5;
  private static final int GRAPH_INPUT = 11;
  private static final int GRAPH_OUTPUT = 12;
  private static final int NODE_INPUT = 1;
  private static final int NODE_OUTPUT = 2;
  private static final int NODE_OPERATOR = 4;
  private static final int NODE_ATTRIBUTE = 5;
  private static final int ATTRIBUTE_NAME = 1;
  private static final int ATTRIBUTE_INT = 3;
  private static final int ATTRIBUTE_TYPE = 20;
  private static final int ATTRIBUTE_TYPE_INT = 2;
  private static final int TENSOR_DIMS = 1;
  private static final int TENSOR_TYPE = 2;
  private static final int TENSOR_NAME = 8;
  private static final int TENSOR_RAW_DATA = 9;
  private static final int VALUE_NAME = 1;
  private static final int VALUE_TYPE = 2;
  private static final int TYPE_TENSOR = 1;
  private static final int TENSOR_TYPE_ELEMENT = 1;
  private static final int TENSOR_TYPE_SHAPE = 2;
  private static final int SHAPE_DIM = 1;
  private static final int DIM_SIZE = 1;
  private static final int DIM_NAME = 2;

  /** The kinds of element. */
  public enum Element {
    FLOAT(1),
    UINT8(2),
    INT8(3),
    INT32(6),
    INT64(7);

    private final int code;

    Element(int code) {
      this.code = code;
    }
  }

  private final ProtobufMessage graph = new ProtobufMessage().add(GRAPH_NAME, "network");
  private int values;

  public String input(String name, Element element, int... rowShape) {
    graph.add(GRAPH_INPUT, describe(name, element, rowShape));
    return name;
  }

  public void output(String name, String value, Element element, int... rowShape) {
    graph.add(GRAPH_NODE, node("Identity", name, value));
    graph.add(GRAPH_OUTPUT, describe(name, element, rowShape));
  }

  public String apply(String operator, String... operands) {
    String name = fresh(operator);
    graph.add(GRAPH_NODE, node(operator, name, operands));
    return name;
  }

  public String cast(String value, Element element) {
    String name = fresh("Cast");
    ProtobufMessage to =
        new ProtobufMessage()
            .add(ATTRIBUTE_NAME, "to")
            .add(ATTRIBUTE_INT, element.code)
            .add(ATTRIBUTE_TYPE, ATTRIBUTE_TYPE_INT);
    graph.add(GRAPH_NODE, node("Cast", name, value).add(NODE_ATTRIBUTE, to));
    return name;
  }

  public String slice(String value, int axis, int from, int to) {
    return apply("Slice", value, int64(from), int64(to), int64(axis));
  }

  public String uint8(byte[] elements, int... shape) {
    return constant(Element.UINT8, elements, shape);
  }

  public String int32(int scalar) {
    return constant(Element.INT32, allocate(4).putInt(scalar).array());
  }

  public String int32(int[] vector) {
    ByteBuffer bytes = ByteBuffer.allocate(4 * vector.length).order(LITTLE_ENDIAN);
    bytes.asIntBuffer().put(vector);
    return constant(Element.INT32, bytes.array(), vector.length);
  }

  public String int64(long... vector) {
    ByteBuffer bytes = ByteBuffer.allocate(8 * vector.length).order(LITTLE_ENDIAN);
    bytes.asLongBuffer().put(vector);
    return constant(Element.INT64, bytes.array(), vector.length);
  }

  public String float32(float scalar) {
    return constant(Element.FLOAT, allocate(4).putFloat(scalar).array());
  }

  public void write(Map<String, String> metadata, OutputStream out) throws IOException {
    ProtobufMessage model =
        new ProtobufMessage()
            .add(MODEL_IR_VERSION, IR_VERSION)
            .add(MODEL_PRODUCER, "manyplay")
            .add(MODEL_GRAPH, graph)
            .add(MODEL_OPERATOR_SET, new ProtobufMessage().add(OPERATOR_SET_VERSION, OPERATOR_SET));
    new TreeMap<>(metadata)
        .forEach(
            (key, value) ->
                model.add(
                    MODEL_METADATA,
                    new ProtobufMessage().add(ENTRY_KEY, key).add(ENTRY_VALUE, value)));
    out.write(model.toBytes());
  }

  private String constant(Element element, byte[] bytes, int... shape) {
    String name = fresh("constant");
    ProtobufMessage tensor = new ProtobufMessage();
    for (int size : shape) {
      tensor.add(TENSOR_DIMS, size);
    }
    tensor.add(TENSOR_TYPE, element.code).add(TENSOR_NAME, name).add(TENSOR_RAW_DATA, bytes);
    graph.add(GRAPH_INITIALIZER, tensor);
    return name;
  }

  private String fresh(String kind) {
    return kind + "_" + values++;
  }

  private static ByteBuffer allocate(int bytes) {
    return ByteBuffer.allocate(bytes).order(LITTLE_ENDIAN);
  }

  private static ProtobufMessage node(String operator, String result, String... operands) {
    ProtobufMessage node = new ProtobufMessage();
    for (String operand : operands) {
      node.add(NODE_INPUT, operand);
    }
    return node.add(NODE_OUTPUT, result).add(NODE_OPERATOR, operator);
  }

  private static ProtobufMessage describe(String name, Element element, int[] rowShape) {
    ProtobufMessage shape =
        new ProtobufMessage().add(SHAPE_DIM, new ProtobufMessage().add(DIM_NAME, "rows"));
    for (int size : rowShape) {
      shape.add(SHAPE_DIM, new ProtobufMessage().add(DIM_SIZE, size));
    }
    ProtobufMessage tensor =
        new ProtobufMessage().add(TENSOR_TYPE_ELEMENT, element.code).add(TENSOR_TYPE_SHAPE, shape);
    return new ProtobufMessage()
        .add(VALUE_NAME, name)
        .add(VALUE_TYPE, new ProtobufMessage().add(TYPE_TENSOR, tensor));
  }
}
