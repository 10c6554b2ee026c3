package dev.manyplay.internal.device;

import dev.manyplay.internal.ir.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Copies primitive arrays to and from bytes in the machine's own order. */
public final class PrimitiveArrays {
  private PrimitiveArrays() {}

  public static Kind kindOf(Object array) {
    Class<?> element = array.getClass().getComponentType();
    if (element == null) {
      throw new IllegalArgumentException(array.getClass() + " is not an array");
    }
    return Kind.of(element);
  }

  /** Copies {@code count} elements to the bytes from {@code at} on. */
  public static void put(Kind kind, Object array, int from, int count, ByteBuffer bytes, int at) {
    ByteBuffer view = bytes.slice(at, count * kind.bytes()).order(ByteOrder.nativeOrder());
    switch (kind) {
      case BOOLEAN -> {
        boolean[] flags = (boolean[]) array;
        for (int i = 0; i < count; i++) {
          view.put(i, (byte) (flags[from + i] ? 1 : 0));
        }
      }
      case BYTE -> view.put((byte[]) array, from, count);
      case SHORT -> view.asShortBuffer().put((short[]) array, from, count);
      case CHAR -> view.asCharBuffer().put((char[]) array, from, count);
      case INT -> view.asIntBuffer().put((int[]) array, from, count);
      case LONG -> view.asLongBuffer().put((long[]) array, from, count);
      case FLOAT -> view.asFloatBuffer().put((float[]) array, from, count);
      case DOUBLE -> view.asDoubleBuffer().put((double[]) array, from, count);
    }
  }

  /** Copies {@code count} elements out of the bytes from {@code at} on. */
  public static void get(Kind kind, Object array, int to, int count, ByteBuffer bytes, int at) {
    ByteBuffer view = bytes.slice(at, count * kind.bytes()).order(ByteOrder.nativeOrder());
    switch (kind) {
      case BOOLEAN -> {
        boolean[] flags = (boolean[]) array;
        for (int i = 0; i < count; i++) {
          flags[to + i] = view.get(i) != 0;
        }
      }
      case BYTE -> view.get((byte[]) array, to, count);
      case SHORT -> view.asShortBuffer().get((short[]) array, to, count);
      case CHAR -> view.asCharBuffer().get((char[]) array, to, count);
      case INT -> view.asIntBuffer().get((int[]) array, to, count);
      case LONG -> view.asLongBuffer().get((long[]) array, to, count);
      case FLOAT -> view.asFloatBuffer().get((float[]) array, to, count);
      case DOUBLE -> view.asDoubleBuffer().get((double[]) array, to, count);
    }
  }
}
