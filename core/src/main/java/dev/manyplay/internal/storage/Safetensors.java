package dev.manyplay.internal.storage;

import static dev.manyplay.internal.storage.TensorFile.quoted;
import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.internal.storage.SafetensorsHeader.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.FileSystemException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Reads and writes one of the library's formats as safetensors: the length of a header, the header,
 * and the tensors. Equal contents give equal bytes.
 *
 * @param kind what a file holds, for its metadata and for messages
 * @param mostBytes the limit on all tensors together
 */
public record Safetensors(String kind, int version, long mostBytes) {
  private static final int MOST_HEADER_BYTES = 4 << 20;
  private static final int MOST_TENSOR_BYTES = Integer.MAX_VALUE - 8;
  private static final String FORMAT = "format";
  private static final String VERSION = "format_version";
  private static final String CHECKSUM = "crc32";

  /** Leaves the stream open. It writes nothing that {@link #read} would refuse for its size. */
  public void write(TensorFile file, OutputStream out) throws IOException {
    file.put(FORMAT, format());
    file.put(VERSION, version);
    Map<String, String> metadata = new TreeMap<>(file.metadata);
    metadata.put(CHECKSUM, file.checksum());

    // With the widest first, every tensor is aligned for those who map the file.
    List<Map.Entry<String, Tensor>> tensors = new ArrayList<>(file.tensors.entrySet());
    tensors.sort(Comparator.comparing(named -> named.getValue().type));
    List<Entry> entries = new ArrayList<>();
    long end = 0;
    for (Map.Entry<String, Tensor> named : tensors) {
      Tensor tensor = named.getValue();
      List<Long> shape = tensor.shape.stream().map(Integer::longValue).toList();
      long begin = end;
      end += tensor.byteCount();
      entries.add(new Entry(named.getKey(), tensor.type.name(), shape, begin, end));
    }
    byte[] json = new SafetensorsHeader(metadata, entries).toJson().getBytes(UTF_8);
    int padding = -json.length & 7;
    if (json.length + padding > MOST_HEADER_BYTES || isTooLarge(entries)) {
      throw new IOException("the " + kind + " is too large for its format");
    }
    out.write(ByteBuffer.allocate(8).order(LITTLE_ENDIAN).putLong(json.length + padding).array());
    out.write(json);
    out.write(" ".repeat(padding).getBytes(UTF_8));
    for (Map.Entry<String, Tensor> named : tensors) {
      named.getValue().writeTo(out);
    }
  }

  /**
   * Reads a stream to its end, and leaves it open. Memory grows only with the bytes that arrive.
   *
   * @param decoder throws {@link IllegalArgumentException} with the cause to refuse the contents
   * @throws IllegalArgumentException naming the file, if it is not a sound one of this format
   */
  public <T> T read(InputStream in, String name, Function<TensorFile, T> decoder)
      throws IOException {
    try {
      return decoder.apply(read(in));
    } catch (Refusal refusal) {
      throw new IllegalArgumentException(name + " " + refusal.getMessage(), refusal);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(name + " is damaged: " + e.getMessage(), e);
    } catch (FileSystemException named) {
      throw named;
    } catch (IOException e) {
      throw new IOException("cannot read " + name + ": " + e.getMessage(), e);
    }
  }

  private TensorFile read(InputStream in) throws IOException, Refusal {
    SafetensorsHeader header = readHeader(in);
    TensorFile file = new TensorFile();
    file.metadata.putAll(header.metadata());
    checkFormat(file);
    List<Entry> entries = new ArrayList<>(header.entries());
    entries.sort(Comparator.comparingLong(Entry::begin).thenComparingLong(Entry::end));
    checkLayout(entries);
    for (Entry entry : entries) {
      byte[] bytes = readFully(in, entry.end() - entry.begin(), "tensor " + quoted(entry.name()));
      file.put(entry.name(), Tensor.decode(entry.type(), entry.checkedShape(), bytes));
    }
    if (in.read() >= 0) {
      throw new IllegalArgumentException("it goes on after its last tensor");
    }
    String stored = file.text(CHECKSUM);
    file.metadata.remove(CHECKSUM);
    if (!stored.equals(file.checksum())) {
      throw new IllegalArgumentException("its contents do not match its check sum");
    }
    return file;
  }

  private SafetensorsHeader readHeader(InputStream in) throws IOException, Refusal {
    byte[] start = in.readNBytes(9);
    if (start.length == 0) {
      throw new Refusal("is empty");
    }
    long length = start.length < 9 ? 0 : ByteBuffer.wrap(start).order(LITTLE_ENDIAN).getLong();
    if (length < 2 || length > Integer.MAX_VALUE || start[8] != '{') {
      throw foreign(
          new String(start, UTF_8).startsWith("version h")
              ? "it is a Git LFS pointer, so fetch the file itself"
              : "it does not begin as safetensors do");
    }
    if (length > MOST_HEADER_BYTES) {
      throw new Refusal(
          "is too large: its header claims %d bytes, and the limit is %d"
              .formatted(length, MOST_HEADER_BYTES));
    }
    return SafetensorsHeader.parse("{" + new String(readFully(in, length - 1, "header"), UTF_8));
  }

  private void checkFormat(TensorFile file) throws Refusal {
    String found = file.metadata.get(FORMAT);
    if (!format().equals(found)) {
      throw foreign(
          found == null ? "its metadata names no format" : "its format is " + quoted(found));
    }
    int foundVersion = file.number(VERSION, 1, Integer.MAX_VALUE);
    if (foundVersion > version) {
      throw new Refusal(
          "has format version %d, and this release reads up to %d; use a newer release"
              .formatted(foundVersion, version));
    }
  }

  private void checkLayout(List<Entry> entries) throws Refusal {
    long end = 0;
    for (Entry entry : entries) {
      entry.checkedShape();
      if (entry.begin() != end) {
        throw entry.fault("begins at " + entry.begin() + ", not at " + end);
      }
      end = entry.end();
    }
    if (isTooLarge(entries)) {
      throw new Refusal(
          "is too large: its tensors claim %d bytes, and the limit is %d"
              .formatted(end, end > mostBytes ? mostBytes : MOST_TENSOR_BYTES));
    }
  }

  private boolean isTooLarge(List<Entry> entries) {
    return entries.stream()
        .anyMatch(
            entry -> entry.end() > mostBytes || entry.end() - entry.begin() > MOST_TENSOR_BYTES);
  }

  private static byte[] readFully(InputStream in, long count, String part)
      throws IOException, Refusal {
    byte[] bytes = in.readNBytes((int) count);
    if (bytes.length < count) {
      throw new Refusal("is cut short: it ends within its " + part);
    }
    return bytes;
  }

  private String format() {
    return "manyplay-" + kind;
  }

  private Refusal foreign(String why) {
    return new Refusal("is not a Manyplay " + kind + ": " + why);
  }

  /** A reason other than damage, in words that follow the file's name. */
  private static final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message);
    }
  }
}
