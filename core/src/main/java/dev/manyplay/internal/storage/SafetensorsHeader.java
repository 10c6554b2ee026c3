package dev.manyplay.internal.storage;

import static dev.manyplay.internal.storage.TensorFile.quoted;

import com.grack.nanojson.JsonParserException;
import com.grack.nanojson.JsonReader;
import com.grack.nanojson.JsonStringWriter;
import com.grack.nanojson.JsonWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The JSON at the head of a safetensors file. */
record SafetensorsHeader(Map<String, String> metadata, List<Entry> entries) {
  private static final String METADATA = "__metadata__";
  private static final int MOST_AXES = 16;

  /** A tensor as the header describes it. The offsets count from the header's end. */
  record Entry(String name, String dtype, List<Long> shape, long begin, long end) {
    Tensor.Type type() {
      return Arrays.stream(Tensor.Type.values())
          .filter(type -> type.name().equals(dtype))
          .findAny()
          .orElseThrow(() -> fault("has the type " + quoted(dtype)));
    }

    /** Returns the shape, if the offsets agree with it. */
    List<Integer> checkedShape() {
      double bytes = type().bytes;
      for (long size : shape) {
        bytes *= size < 0 || size > Integer.MAX_VALUE ? Double.NaN : (double) size;
      }
      if (bytes != (double) end - (double) begin) {
        throw fault("has the shape " + shape + ", but " + (end - begin) + " bytes");
      }
      return shape.stream().map(Long::intValue).toList();
    }

    IllegalArgumentException fault(String what) {
      return new IllegalArgumentException("the tensor " + quoted(name) + " " + what);
    }
  }

  String toJson() {
    JsonStringWriter json = JsonWriter.string().object().object(METADATA, new TreeMap<>(metadata));
    for (Entry entry : entries) {
      json.object(entry.name).value("dtype", entry.dtype).array("shape", entry.shape);
      json.array("data_offsets", List.of(entry.begin, entry.end)).end();
    }
    return json.end().done();
  }

  /** Reads token by token, so that no nesting can exhaust the stack. */
  static SafetensorsHeader parse(String text) {
    SafetensorsHeader header = new SafetensorsHeader(new TreeMap<>(), new ArrayList<>());
    try {
      JsonReader json = JsonReader.from(text);
      json.object();
      while (json.next()) {
        String name = json.key();
        json.object();
        if (name.equals(METADATA)) {
          while (json.next()) {
            header.metadata.put(json.key(), string(json));
          }
        } else {
          header.entries.add(entry(name, json));
        }
      }
    } catch (JsonParserException | NumberFormatException e) {
      throw new IllegalArgumentException("its header is not the JSON of safetensors", e);
    }
    if (!text.stripTrailing().endsWith("}")) {
      throw new IllegalArgumentException("its header goes on after the JSON");
    }
    return header;
  }

  private static Entry entry(String name, JsonReader json) throws JsonParserException {
    String dtype = "";
    List<Long> shape = List.of();
    List<Long> offsets = List.of();
    while (json.next()) {
      String key = json.key();
      switch (key) {
        case "dtype" -> dtype = string(json);
        case "shape" -> shape = numbers(json);
        case "data_offsets" -> offsets = numbers(json);
        default -> throw new IllegalArgumentException("its header has the key " + quoted(key));
      }
    }
    if (offsets.size() != 2) {
      throw new IllegalArgumentException("the tensor " + quoted(name) + " lacks its two offsets");
    }
    return new Entry(name, dtype, shape, offsets.get(0), offsets.get(1));
  }

  private static String string(JsonReader json) throws JsonParserException {
    String text = json.string();
    if (text == null) {
      throw new IllegalArgumentException("its header has null in place of text");
    }
    return text;
  }

  private static List<Long> numbers(JsonReader json) throws JsonParserException {
    List<Long> numbers = new ArrayList<>();
    json.array();
    while (json.next()) {
      if (json.current() != JsonReader.Type.NUMBER || numbers.size() == MOST_AXES) {
        throw new IllegalArgumentException("its header has a list that is no shape or range");
      }
      numbers.add(Long.parseLong(json.number().toString()));
    }
    return numbers;
  }
}
