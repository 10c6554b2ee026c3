package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.compiler.opencl.OpenClSource;
import dev.manyplay.internal.ir.Program;
import java.util.ArrayList;
import java.util.List;

/**
 * Wraps Manyplay's own OpenCL C in a kernel that TornadoVM can launch as a prebuilt task. It takes
 * the arguments of a {@link KernelClass}, and then the scratch buffer if the source needs one.
 */
public final class PrebuiltSource {
  private static final List<String> HIDDEN_PARAMETERS =
      List.of(
          "__global long *context",
          "__constant uchar *constants",
          "__local uchar *locals",
          "__global int *atomics");

  private PrebuiltSource() {}

  /** Returns the text, given the bytes that TornadoVM expects before the data of each array. */
  public static String wrap(Program program, OpenClSource source, int headerBytes) {
    List<String> parameters = new ArrayList<>(HIDDEN_PARAMETERS);
    parameters.add("__global uchar *header");
    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < program.buffers().size(); i++) {
      arguments.add(array(parameters, headerBytes));
      arguments.add(word(LaunchHeader.LENGTHS + i));
    }
    source.tables().forEach(kind -> arguments.add(array(parameters, headerBytes)));
    arguments.add(word(LaunchHeader.FIRST_LANE));
    arguments.add(word(LaunchHeader.FIRST_LANE) + " + " + word(LaunchHeader.LANES));
    if (source.scratchBytesPerLane() > 0) {
      arguments.add(array(parameters, headerBytes));
    }
    return """
    %s
    __kernel void %s(
        %s) {
      __global const int *launch = (__global const int *) (header + %s);
      %s(
          %s);
    }
    """
        .formatted(
            source.text(),
            KernelClass.ENTRY,
            String.join(",\n    ", parameters),
            headerBytes,
            source.entry(),
            String.join(",\n      ", arguments));
  }

  private static String array(List<String> parameters, int headerBytes) {
    String name = "array" + parameters.size();
    parameters.add("__global uchar *" + name);
    return "(__global void *) (" + name + " + " + headerBytes + ")";
  }

  private static String word(int index) {
    return "launch[" + index + "]";
  }
}
