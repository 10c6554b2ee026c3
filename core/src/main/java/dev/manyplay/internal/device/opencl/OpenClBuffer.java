package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.ir.Kind;
import org.jocl.CL;
import org.jocl.cl_context;
import org.jocl.cl_mem;

/** Device memory. It is compared by identity, since a driver may reuse a freed one's address. */
final class OpenClBuffer {
  final cl_mem memory;
  final Kind kind;
  final long length;

  OpenClBuffer(cl_context context, OpenClDevice device, Kind kind, long length) {
    long bytes = length * kind.bytes();
    long largest = device.limits().bufferBytes();
    if (bytes > largest) {
      throw new DeviceException(
          DeviceException.Reason.OUT_OF_MEMORY,
          "a buffer of " + bytes + " bytes is past the device's limit of " + largest);
    }
    int[] status = new int[1];
    this.memory =
        Jocl.created(
            CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, bytes, null, status),
            status,
            "allocating a buffer");
    this.kind = kind;
    this.length = length;
  }

  void release() {
    Jocl.release(() -> CL.clReleaseMemObject(memory));
  }
}
