package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.opencl.Platforms;
import dev.manyplay.internal.device.worker.WorkerCommand;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A vendor's library that the ICD loader would load, or {@link #ALL} of them.
 *
 * @param entry the {@code .icd} file that names the library, or the library itself
 */
record InstalledDriver(String entry, String library) {
  /** Whatever the loader finds by itself, which outside Linux is the only choice. */
  static final InstalledDriver ALL = new InstalledDriver("", "");

  /** Lists the drivers as Linux's loaders do, without loading any. */
  static List<InstalledDriver> installed(Map<String, String> environment) {
    if (!System.getProperty("os.name").equals("Linux")) {
      return List.of();
    }
    Map<String, InstalledDriver> byLibrary = new LinkedHashMap<>();
    for (String library : environment.getOrDefault("OCL_ICD_FILENAMES", "").split(":", -1)) {
      if (!library.isEmpty()) {
        byLibrary.put(library, new InstalledDriver(library, library));
      }
    }
    String folder = environment.getOrDefault("OPENCL_VENDOR_PATH", "/etc/OpenCL/vendors");
    String chosen = environment.getOrDefault("OCL_ICD_VENDORS", "");
    for (File file : icdFiles(new File(chosen.isEmpty() ? folder : chosen))) {
      String library = firstLine(file.toPath());
      byLibrary.putIfAbsent(library, new InstalledDriver(file.getAbsolutePath(), library));
    }
    return List.copyOf(byLibrary.values());
  }

  private static List<File> icdFiles(File place) {
    File[] files = place.isDirectory() ? place.listFiles() : new File[] {place};
    List<File> found = new ArrayList<>();
    if (files != null) {
      Arrays.sort(files);
      for (File file : files) {
        if (file.getName().endsWith(".icd") && file.isFile()) {
          found.add(file);
        }
      }
    }
    return found;
  }

  /** Returns no name for a file that holds none, or one that no environment could carry. */
  private static String firstLine(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(4096), StandardCharsets.UTF_8);
      int end = 0;
      while (end < text.length() && text.charAt(end) >= ' ') {
        end++;
      }
      return text.substring(0, end).strip();
    } catch (IOException unreadable) {
      return "";
    }
  }

  String name() {
    return entry.isEmpty() ? "OpenCL" : new File(entry).getName();
  }

  String whyNoPlatform() {
    if (entry.isEmpty()) {
      return Platforms.NO_DRIVER;
    }
    return library.isEmpty()
        ? entry + " names no library"
        : entry + " names " + library + ", which is missing, does not load or has no platform";
  }

  /** Returns how to start a worker that loads only this driver. */
  WorkerCommand workerCommand() {
    WorkerCommand command = WorkerCommand.standard().withOptions(List.of("-XX:+UseSerialGC"));
    // The ocl-icd loader takes a file in the first variable; the Khronos loader needs the second.
    return entry.isEmpty()
        ? command
        : command
            .withEnvironment("OCL_ICD_VENDORS", entry)
            .withEnvironment("OCL_ICD_FILENAMES", library);
  }
}
