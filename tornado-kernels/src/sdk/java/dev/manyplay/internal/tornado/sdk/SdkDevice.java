package dev.manyplay.internal.tornado.sdk;

import dev.manyplay.internal.compiler.opencl.OpenClTarget;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.tornado.TornadoBackend;
import dev.manyplay.internal.tornado.generate.UnsupportedProgramException;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.TornadoDeviceType;
import uk.ac.manchester.tornado.drivers.opencl.OCLDevice;
import uk.ac.manchester.tornado.drivers.opencl.OCLDeviceContext;

/** One device of TornadoVM's OpenCL backend: what it can do, and how to launch on it. */
record SdkDevice(TornadoDevice tornado) {
  private static final long FP_DENORMALS = 1;
  private static final long FP_ROUNDED_DIVISION = 1 << 7;
  private static final int PRIVATE_BYTES = 8 << 10;

  OCLDeviceContext context() {
    return (OCLDeviceContext) tornado.getDeviceContext();
  }

  private OCLDevice physical() {
    return (OCLDevice) tornado.getPhysicalDevice();
  }

  private boolean gpu() {
    return tornado.getDeviceType() == TornadoDeviceType.GPU;
  }

  private boolean has(long floatFeature) {
    return (physical().getDeviceSingleFPConfig() & floatFeature) != 0;
  }

  DeviceFacts facts(String id) {
    // Intel counts each execution unit of a GPU as a compute unit.
    int gpuLanes = tornado.getPlatformName().startsWith("Intel") ? 128 : 2048;
    return new DeviceFacts(
        id,
        physical().getDeviceName().strip(),
        TornadoBackend.NAME,
        tornado.getPlatformName() + " " + physical().getDriverVersion().strip(),
        gpu(),
        physical().getDeviceMaxComputeUnits() * (gpu() ? gpuLanes : 4 * groupSize()),
        tornado.getMaxGlobalMemory(),
        maxBufferBytes(),
        true,
        context().isPlatformFPGA() ? "FPGAs are not supported" : "");
  }

  long maxBufferBytes() {
    return tornado.getMaxAllocMemory() - SdkBuffer.HEADER_BYTES;
  }

  long maxScratchBytes() {
    long share = Math.min(tornado.getMaxGlobalMemory() / 16, maxBufferBytes());
    return Math.min(share, gpu() ? 1 << 30 : 64 << 20);
  }

  /** The size never varies, because some drivers compile again for each. */
  int groupSize() {
    return Math.min(gpu() ? 64 : 16, physical().getMaxThreadsPerBlock());
  }

  /** Replaces TornadoVM's flags, which relax float arithmetic. */
  String compilerFlags() {
    return has(FP_ROUNDED_DIVISION) ? "-w -cl-fp32-correctly-rounded-divide-sqrt" : "-w";
  }

  /** No local memory: OpenCL leaves it undefined in a kernel that another kernel calls. */
  OpenClTarget prebuiltTarget() {
    return new OpenClTarget(
        has(FP_ROUNDED_DIVISION), has(FP_DENORMALS), groupSize(), 0, PRIVATE_BYTES, gpu(), false);
  }

  /** Throws if the device cannot give Java's results for a program, whatever compiles it. */
  void checkSupports(Program program) {
    String name = physical().getDeviceName();
    if (program.needsDoubles() && !physical().isDeviceDoubleFPSupported()) {
      throw new DeviceException(
          Reason.UNSUPPORTED, "the code uses double, which " + name + " lacks");
    }
    if (program.needsDenormals() && !has(FP_DENORMALS)) {
      throw new DeviceException(
          Reason.UNSUPPORTED,
          "the code computes with float, and " + name + " flushes denormals to zero");
    }
  }

  /** Refuses a program whose generated form would lean on what this device lacks. */
  void checkSuitsGeneratedCode(Program program) {
    if (!has(FP_DENORMALS) && uses(program, Op.REINTERPRET)) {
      throw new UnsupportedProgramException(
          "reading a float's bits takes denormals, which the device flushes");
    }
    if (!has(FP_ROUNDED_DIVISION) && (uses(program, Op.DIV) || uses(program, Op.SQRT))) {
      throw new UnsupportedProgramException("the device does not round float division correctly");
    }
  }

  private static boolean uses(Program program, Op op) {
    return program.statements().stream()
        .anyMatch(
            statement ->
                statement instanceof Statement.Assign assign
                    && assign.op() == op
                    && (assign.target().kind() == Kind.FLOAT
                        || assign.operands().get(0).kind() == Kind.FLOAT));
  }
}
