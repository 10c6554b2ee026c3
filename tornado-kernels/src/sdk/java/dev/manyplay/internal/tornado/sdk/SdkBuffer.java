package dev.manyplay.internal.tornado.sdk;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.PrimitiveArrays;
import dev.manyplay.internal.ir.Kind;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import uk.ac.manchester.tornado.api.common.Access;
import uk.ac.manchester.tornado.api.memory.XPUBuffer;
import uk.ac.manchester.tornado.api.types.arrays.TornadoNativeArray;
import uk.ac.manchester.tornado.drivers.opencl.OCLContext.OCLBufferResult;
import uk.ac.manchester.tornado.drivers.opencl.OCLDeviceContext;
import uk.ac.manchester.tornado.drivers.opencl.enums.OCLMemFlags;
import uk.ac.manchester.tornado.drivers.opencl.mm.OCLMemorySegmentWrapper;

/**
 * Device memory laid out as TornadoVM lays out an array. It belongs to no task graph, so kernels
 * can share it, and any range of it can be copied.
 */
final class SdkBuffer {
  static final int HEADER_BYTES = (int) TornadoNativeArray.ARRAY_HEADER;

  /** Names the command queue for copies. TornadoVM numbers its plans' queues from 1. */
  static final long COPY_QUEUE = 0;

  /** A worker has one session, and that has one thread. */
  private static final byte[] STAGING = new byte[4 << 20];

  final Kind kind;
  final int length;
  final XPUBuffer memory;
  private final OCLDeviceContext context;

  SdkBuffer(SdkDevice device, Kind kind, int length) {
    this.kind = kind;
    this.length = length;
    context = device.context();
    long bytes = (long) length * kind.bytes();
    if (bytes > device.maxBufferBytes()) {
      throw new DeviceException(
          Reason.OUT_OF_MEMORY,
          "a buffer of "
              + bytes
              + " bytes is past the device's limit of "
              + device.maxBufferBytes());
    }
    OCLBufferResult made =
        context
            .getMemoryManager()
            .createBuffer(HEADER_BYTES + bytes, OCLMemFlags.CL_MEM_READ_WRITE);
    if (made == null || made.getResult() != 0) {
      throw new DeviceException(Reason.OUT_OF_MEMORY, "the driver refused " + bytes + " bytes");
    }
    memory =
        new OCLMemorySegmentWrapper(
            HEADER_BYTES + bytes, context, 0, Access.READ_WRITE, kind.bytes());
    memory.setBuffer(new XPUBuffer.XPUBufferWrapper(made.getBuffer(), 0));
  }

  /** Makes a buffer with the contents of a primitive array. */
  static SdkBuffer of(SdkDevice device, Object array) {
    int length = Array.getLength(array);
    SdkBuffer buffer = new SdkBuffer(device, PrimitiveArrays.kindOf(array), Math.max(1, length));
    buffer.write(0, array, 0, length);
    return buffer;
  }

  void write(int offset, Object array, int from, int count) {
    for (int done = 0, part; done < count; done += part) {
      part = Math.min(count - done, STAGING.length / kind.bytes());
      PrimitiveArrays.put(kind, array, from + done, part, ByteBuffer.wrap(STAGING), 0);
      long at = HEADER_BYTES + bytes(offset + done);
      context.writeBuffer(COPY_QUEUE, memory.toBuffer(), at, bytes(part), STAGING, 0, null);
    }
    // A blocking write only promises that the array is free again, and plans have other queues.
    context.sync(COPY_QUEUE);
  }

  void read(int offset, Object array, int to, int count) {
    for (int done = 0, part; done < count; done += part) {
      part = Math.min(count - done, STAGING.length / kind.bytes());
      long at = HEADER_BYTES + bytes(offset + done);
      context.readBuffer(COPY_QUEUE, memory.toBuffer(), at, bytes(part), STAGING, 0, null);
      PrimitiveArrays.get(kind, array, to + done, part, ByteBuffer.wrap(STAGING), 0);
    }
  }

  private long bytes(int elements) {
    return (long) elements * kind.bytes();
  }

  void release() {
    context.getMemoryManager().releaseBuffer(memory.toBuffer());
  }
}
