package dev.manyplay.internal.device.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/** One of the {@code clGet...Info} calls, bound to its object. A refused query reads as empty. */
@FunctionalInterface
interface InfoQuery {
  int query(int name, long size, @Nullable Pointer value, long @Nullable [] sizeNeeded);

  /** JOCL loses what a driver writes to a Java array if the JVM copies it, as -Xcheck:jni does. */
  static ByteBuffer output(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  static byte[] contents(ByteBuffer output) {
    byte[] bytes = new byte[output.capacity()];
    output.get(0, bytes);
    return bytes;
  }

  default byte[] bytes(int name) {
    try {
      long[] size = new long[1];
      if (query(name, 0, null, size) != CL.CL_SUCCESS || size[0] <= 0 || size[0] > 1 << 26) {
        return new byte[0];
      }
      ByteBuffer value = output((int) size[0]);
      return query(name, size[0], Pointer.to(value), null) == CL.CL_SUCCESS
          ? contents(value)
          : new byte[0];
    } catch (CLException e) {
      return new byte[0];
    }
  }

  default String text(int name) {
    return new String(bytes(name), UTF_8).replace('\0', ' ').strip();
  }

  default long number(int name) {
    ByteBuffer value = ByteBuffer.wrap(bytes(name)).order(ByteOrder.nativeOrder());
    return switch (value.remaining()) {
      case 4 -> Integer.toUnsignedLong(value.getInt());
      case 8 -> value.getLong();
      default -> 0;
    };
  }
}
