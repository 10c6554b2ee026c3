package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.opencl.OpenClDevice;
import dev.manyplay.internal.device.opencl.Vendor;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Finds the GPUs that a machine has, or may have, and that discovery cannot offer. */
final class MissedGpus {
  private static final int DISPLAY_CLASS = 3;

  private MissedGpus() {}

  /**
   * Returns the cause for each, by its name.
   *
   * @param pciFolder where Linux lists the cards; any other system is taken to have one
   */
  static Map<String, String> among(List<OpenClDevice> devices, Path pciFolder) {
    boolean served = devices.stream().anyMatch(one -> one.gpu() && one.usable());
    Map<String, String> missed = new TreeMap<>();
    for (OpenClDevice device : devices) {
      if (device.gpu()
          && !device.usable()
          && devices.stream().noneMatch(one -> one.usable() && one.sameCard(device))) {
        missed.put(device.name(), device.reason());
      }
    }
    if (missed.isEmpty() && !served && mayHaveCard(pciFolder)) {
      String causes =
          devices.stream()
              .filter(device -> device.index() < 0)
              .map(device -> device.name() + ": " + device.reason())
              .collect(Collectors.joining("; "));
      missed.put(
          "the graphics card",
          causes.isEmpty() ? "no OpenCL driver shows it; install its vendor's driver" : causes);
    }
    return missed;
  }

  private static boolean mayHaveCard(Path pciFolder) {
    try (DirectoryStream<Path> cards = Files.newDirectoryStream(pciFolder)) {
      for (Path card : cards) {
        if (number(card.resolve("class")) >> 16 == DISPLAY_CLASS
            && Vendor.ofPciId(number(card.resolve("vendor"))) != Vendor.OTHER) {
          return true;
        }
      }
      return false;
    } catch (IOException | NumberFormatException unlisted) {
      return !System.getProperty("os.name").equals("Linux");
    }
  }

  private static long number(Path file) throws IOException {
    return Long.decode(Files.readString(file).strip());
  }
}
