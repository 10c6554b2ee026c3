package dev.manyplay.internal.tornado;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/**
 * A temporary folder on a worker's class path. TornadoVM reads a kernel's class again through the
 * system class loader, and a prebuilt task's source from a file. Worker and host both delete it, as
 * either may die first.
 */
public record WorkFolder(Path path) {
  static WorkFolder create() {
    try {
      return new WorkFolder(Files.createTempDirectory("manyplay-tornado-"));
    } catch (IOException e) {
      throw new DeviceException(Reason.UNSUPPORTED, "cannot make a folder for TornadoVM: " + e, e);
    }
  }

  public Path write(String name, byte[] contents) {
    try {
      return Files.write(path.resolve(name), contents);
    } catch (IOException e) {
      throw new DeviceException(Reason.BUILD_FAILED, "cannot write a kernel's file: " + e, e);
    }
  }

  /** Removes the contents, so that a killed worker leaves no more than an empty folder. */
  public void clear() {
    remove(1);
  }

  public void delete() {
    remove(0);
  }

  private void remove(int keptLevels) {
    if (!Files.exists(path)) {
      return;
    }
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.skip(keptLevels).sorted(Comparator.reverseOrder()).toList()) {
        Files.deleteIfExists(file);
      }
    } catch (IOException | UncheckedIOException e) {
      System.getLogger(TornadoBackend.class.getName())
          .log(System.Logger.Level.DEBUG, "cannot remove " + path, e);
    }
  }
}
