package dev.manyplay.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedOutputStream;

/**
 * Tensors and text by name. Its getters throw {@link IllegalArgumentException} for what is missing
 * or of another kind.
 */
public final class TensorFile {
  /** In an expected shape, stands for every size. */
  public static final int ANY = -1;

  final SortedMap<String, String> metadata = new TreeMap<>();
  final SortedMap<String, Tensor> tensors = new TreeMap<>();

  public void put(String key, String text) {
    metadata.put(key, text);
  }

  public void put(String key, int number) {
    put(key, Integer.toString(number));
  }

  public void put(String name, Tensor tensor) {
    tensors.put(name, tensor);
  }

  public String text(String key) {
    String text = metadata.get(key);
    if (text == null) {
      throw new IllegalArgumentException("its metadata lacks \"" + key + "\"");
    }
    return text;
  }

  public int number(String key, int least, int most) {
    String text = text(key);
    long number = text.matches("[0-9]{1,10}") ? Long.parseLong(text) : Long.MIN_VALUE;
    if (number < least || number > most) {
      throw new IllegalArgumentException(
          "\"%s\" must be from %d to %d, not %s".formatted(key, least, most, quoted(text)));
    }
    return (int) number;
  }

  public Tensor tensor(String name, Tensor.Type type, Integer... shape) {
    Tensor tensor = tensors.get(name);
    if (tensor == null) {
      throw new IllegalArgumentException("it lacks the tensor \"" + name + "\"");
    }
    boolean fits = tensor.type == type && tensor.shape.size() == shape.length;
    for (int axis = 0; fits && axis < shape.length; axis++) {
      fits = shape[axis] == ANY || shape[axis].equals(tensor.shape.get(axis));
    }
    if (!fits) {
      String expected = List.of(shape).toString().replace(Integer.toString(ANY), "n");
      throw new IllegalArgumentException(
          "the tensor \"%s\" must be %s %s, not %s %s"
              .formatted(name, type, expected, tensor.type, tensor.shape));
    }
    return tensor;
  }

  public boolean hasTensor(String name) {
    return tensors.containsKey(name);
  }

  public int tensorCount() {
    return tensors.size();
  }

  /** Covers the contents and not their layout, so it survives being saved by another program. */
  String checksum() throws IOException {
    CRC32 crc = new CRC32();
    OutputStream out = new CheckedOutputStream(OutputStream.nullOutputStream(), crc);
    for (Map.Entry<String, String> entry : metadata.entrySet()) {
      out.write((entry.getKey() + "\0" + entry.getValue() + "\0").getBytes(UTF_8));
    }
    for (Map.Entry<String, Tensor> entry : tensors.entrySet()) {
      Tensor tensor = entry.getValue();
      out.write((entry.getKey() + "\0" + tensor.type + "\0" + tensor.shape + "\0").getBytes(UTF_8));
      tensor.writeTo(out);
    }
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }

  /** Returns text from a file in a form that is fit for a message. */
  static String quoted(String text) {
    String shown = text.length() > 60 ? text.substring(0, 60) + "..." : text;
    return '"' + shown.replaceAll("\\p{C}", "?") + '"';
  }
}
