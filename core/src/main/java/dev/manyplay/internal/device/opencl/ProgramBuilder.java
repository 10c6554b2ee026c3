package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.DiskCache;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.util.List;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_kernel;
import org.jocl.cl_program;

/** Builds OpenCL C for one device, from the cache where it can. */
record ProgramBuilder(
    cl_context context, cl_device_id id, OpenClDevice device, ProgramCache cache) {
  private static final int LOG_CHARACTERS = 2000;

  /** A kernel, and the most lanes that a group of it can have. */
  record Built(cl_program program, cl_kernel kernel, int largestGroup) {
    void release() {
      Jocl.release(() -> CL.clReleaseKernel(kernel));
      Jocl.release(() -> CL.clReleaseProgram(program));
    }
  }

  Built build(String source, String entry, String options) {
    String key = DiskCache.key(List.of(device.compilerIdentity(), options, source));
    byte[] cached = cache.find(key);
    if (cached != null) {
      try {
        return finish(fromBinary(cached), entry, options);
      } catch (DeviceException | CLException e) {
        System.getLogger(ProgramBuilder.class.getName())
            .log(Level.DEBUG, "the driver refused its cached binary of " + entry, e);
      }
    }
    int[] status = new int[1];
    cl_program program =
        CL.clCreateProgramWithSource(context, 1, new String[] {source}, null, status);
    Built built = finish(Jocl.created(program, status, "creating a program"), entry, options);
    byte[] binary = binary(program);
    if (binary.length > 0) {
      cache.store(key, binary);
    }
    return built;
  }

  private cl_program fromBinary(byte[] binary) {
    int[] status = new int[1];
    cl_program program =
        CL.clCreateProgramWithBinary(
            context,
            1,
            new cl_device_id[] {id},
            new long[] {binary.length},
            new byte[][] {binary},
            new int[1],
            status);
    return Jocl.created(program, status, "loading a binary");
  }

  private Built finish(cl_program program, String entry, String options) {
    int[] status = new int[1];
    String step = "building";
    try {
      status[0] = CL.clBuildProgram(program, 1, new cl_device_id[] {id}, options, null, null);
      if (status[0] == CL.CL_SUCCESS) {
        step = "creating";
        cl_kernel kernel = CL.clCreateKernel(program, entry, status);
        if (status[0] == CL.CL_SUCCESS) {
          return new Built(program, Jocl.created(kernel, status, step), largestGroup(kernel));
        }
      }
    } catch (CLException e) {
      status[0] = e.getStatus();
    }
    String log = log(program);
    Jocl.release(() -> CL.clReleaseProgram(program));
    boolean memory = Jocl.failure(status[0], step).reason() == Reason.OUT_OF_MEMORY;
    throw new DeviceException(
        memory ? Reason.OUT_OF_MEMORY : Reason.BUILD_FAILED,
        step + " the kernel " + entry + " failed with " + Jocl.name(status[0]) + log);
  }

  private int largestGroup(cl_kernel kernel) {
    InfoQuery info =
        (name, size, value, need) ->
            CL.clGetKernelWorkGroupInfo(kernel, id, name, size, value, need);
    long largest = info.number(CL.CL_KERNEL_WORK_GROUP_SIZE);
    return largest == 0 ? device.limits().groupSize() : (int) largest;
  }

  private String log(cl_program program) {
    InfoQuery info =
        (name, size, value, need) -> CL.clGetProgramBuildInfo(program, id, name, size, value, need);
    String log = info.text(CL.CL_PROGRAM_BUILD_LOG);
    return log.isEmpty()
        ? ", and the driver's log is empty"
        : ": " + log.substring(0, Math.min(log.length(), LOG_CHARACTERS));
  }

  /** Returns no bytes if the driver keeps none. */
  private static byte[] binary(cl_program program) {
    InfoQuery info =
        (name, size, value, need) -> CL.clGetProgramInfo(program, name, size, value, need);
    long size = info.number(CL.CL_PROGRAM_BINARY_SIZES);
    if (size <= 0 || size > 1 << 28) {
      return new byte[0];
    }
    ByteBuffer binary = InfoQuery.output((int) size);
    try {
      Pointer list = Pointer.to(Pointer.to(binary));
      int status = info.query(CL.CL_PROGRAM_BINARIES, Sizeof.POINTER, list, null);
      return status == CL.CL_SUCCESS ? InfoQuery.contents(binary) : new byte[0];
    } catch (CLException e) {
      return new byte[0];
    }
  }
}
