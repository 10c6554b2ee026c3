package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.DiskCache;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells, without loading a driver, whether anything that could change a probe's result has. */
final class DriverFingerprint {
  /** Loaders and drivers take their settings from variables that start like this. */
  private static final List<String> VARIABLES =
      List.of(
          "OCL",
          "OPENCL_",
          "CL_",
          "LD_",
          "DYLD_",
          "POCL_",
          "RUSTICL_",
          "LP_",
          "MESA_",
          "MANYPLAY_ALLOW_",
          "CUDA_",
          "NVIDIA_",
          "GPU_",
          "ROC",
          "HIP_",
          "HSA_",
          "ZE_",
          "NEO");

  private DriverFingerprint() {}

  static String of(List<InstalledDriver> drivers, Map<String, String> environment) {
    List<String> parts = new ArrayList<>();
    for (String property :
        List.of("java.home", "java.vm.version", "os.name", "os.version", "java.io.tmpdir")) {
      parts.add(System.getProperty(property, ""));
    }
    parts.add(Integer.toString(Runtime.getRuntime().availableProcessors()));
    for (InstalledDriver driver : drivers) {
      parts.addAll(List.of(driver.entry(), driver.library(), stamp(driver.library())));
    }
    for (Map.Entry<String, String> variable : new TreeMap<>(environment).entrySet()) {
      for (String prefix : VARIABLES) {
        if (variable.getKey().startsWith(prefix)) {
          parts.addAll(List.of(variable.getKey(), variable.getValue()));
        }
      }
    }
    // These change whenever a library or driver is installed.
    String windows = environment.getOrDefault("SystemRoot", "C:/Windows");
    parts.add(stamp("/etc/ld.so.cache"));
    parts.add(stamp(windows.concat("/System32/OpenCL.dll")));
    parts.add(stamp(windows.concat("/System32/DriverStore/FileRepository")));
    // And these whenever a card comes or goes, or the user gains the right to one.
    parts.addAll(names("/sys/bus/pci/devices"));
    parts.addAll(names("/proc/driver/nvidia/gpus"));
    for (String node : List.of("/dev/nvidiactl", "/dev/kfd", "/dev/dri/renderD128")) {
      parts.add(Boolean.toString(new File(node).canWrite()));
    }
    return DiskCache.key(parts);
  }

  /** Returns a file's size and time of change; zeros if it is missing. */
  static String stamp(String path) {
    File file = new File(path);
    return String.join("@", Long.toString(file.length()), Long.toString(file.lastModified()));
  }

  private static List<String> names(String folder) {
    String[] names = new File(folder).list();
    if (names == null) {
      return List.of();
    }
    Arrays.sort(names);
    return List.of(names);
  }
}
