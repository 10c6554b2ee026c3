package dev.manyplay.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Writes the two kinds of Protocol Buffers field that ONNX needs, to spare games that library. */
final class ProtobufMessage {
  private static final int VARINT = 0;
  private static final int LENGTH_DELIMITED = 2;

  private final ByteArrayOutputStream encoded = new ByteArrayOutputStream();

  ProtobufMessage add(int field, long number) {
    varint((long) field << 3 | VARINT);
    varint(number);
    return this;
  }

  ProtobufMessage add(int field, byte[] bytes) {
    varint((long) field << 3 | LENGTH_DELIMITED);
    varint(bytes.length);
    encoded.writeBytes(bytes);
    return this;
  }

  ProtobufMessage add(int field, String text) {
    return add(field, text.getBytes(UTF_8));
  }

  ProtobufMessage add(int field, ProtobufMessage message) {
    return add(field, message.toBytes());
  }

  byte[] toBytes() {
    return encoded.toByteArray();
  }

  private void varint(long number) {
    for (; number >>> 7 != 0; number >>>= 7) {
      encoded.write((int) number | 0x80);
    }
    encoded.write((int) number);
  }
}
