package dev.manyplay.internal.storage;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;

/** A view of an array, in row-major order. Nobody changes the array. */
public final class Tensor {
  private static final int CHUNK_BYTES = 1 << 16;

  /** The kinds of element, by their names in safetensors. The widest come first. */
  public enum Type {
    F32(4),
    I32(4),
    I8(1),
    U8(1);

    final int bytes;

    Type(int bytes) {
      this.bytes = bytes;
    }
  }

  final Type type;
  final List<Integer> shape;
  private final Buffer elements;

  private Tensor(Type type, List<Integer> shape, Buffer elements) {
    if (shape.stream().mapToLong(size -> size).reduce(1, (a, b) -> a * b) != elements.limit()) {
      throw new IllegalArgumentException(elements.limit() + " elements cannot have shape " + shape);
    }
    this.type = type;
    this.shape = shape;
    this.elements = elements;
  }

  public static Tensor of(byte[] array, int from, int rows, int columns) {
    return new Tensor(
        Type.I8, List.of(rows, columns), ByteBuffer.wrap(array, from, rows * columns).slice());
  }

  public static Tensor of(IntBuffer elements, int... shape) {
    return new Tensor(Type.I32, Arrays.stream(shape).boxed().toList(), elements.slice());
  }

  public static Tensor of(int[] array) {
    return of(IntBuffer.wrap(array), array.length);
  }

  public static Tensor of(float[] array) {
    return new Tensor(Type.F32, List.of(array.length), FloatBuffer.wrap(array));
  }

  public static Tensor unsigned(byte[] array) {
    return new Tensor(Type.U8, List.of(array.length), ByteBuffer.wrap(array));
  }

  static Tensor decode(Type type, List<Integer> shape, byte[] stored) {
    ByteBuffer bytes = ByteBuffer.wrap(stored).order(LITTLE_ENDIAN);
    return new Tensor(
        type,
        shape,
        switch (type) {
          case F32 -> bytes.asFloatBuffer();
          case I32 -> bytes.asIntBuffer();
          case I8, U8 -> bytes;
        });
  }

  public byte[] bytes() {
    byte[] copy = new byte[elements.limit()];
    ((ByteBuffer) elements).get(0, copy);
    return copy;
  }

  public int[] ints() {
    int[] copy = new int[elements.limit()];
    ((IntBuffer) elements).get(0, copy);
    return copy;
  }

  public float[] floats() {
    float[] copy = new float[elements.limit()];
    ((FloatBuffer) elements).get(0, copy);
    return copy;
  }

  long byteCount() {
    return (long) elements.limit() * type.bytes;
  }

  /** Writes the elements, little-endian, without a copy of them all. */
  void writeTo(OutputStream out) throws IOException {
    ByteBuffer chunk = ByteBuffer.allocate(CHUNK_BYTES).order(LITTLE_ENDIAN);
    for (int done = 0; done < elements.limit(); ) {
      int count = Math.min(CHUNK_BYTES / type.bytes, elements.limit() - done);
      switch (type) {
        case F32 -> chunk.asFloatBuffer().put(0, (FloatBuffer) elements, done, count);
        case I32 -> chunk.asIntBuffer().put(0, (IntBuffer) elements, done, count);
        case I8, U8 -> chunk.put(0, (ByteBuffer) elements, done, count);
      }
      out.write(chunk.array(), 0, count * type.bytes);
      done += count;
    }
  }
}
