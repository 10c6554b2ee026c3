package dev.manyplay.internal.device.worker;

import java.io.File;
import java.nio.charset.Charset;
import java.nio.file.Path;

/**
 * On Windows the JVM reads its command line, and loads native libraries, in the ANSI code page. A
 * path with other letters, as a user's name may have, serves for neither.
 */
public final class AnsiPaths {
  private AnsiPaths() {}

  /** Always true on other systems. */
  static boolean isUsable(Path path) {
    return File.separatorChar != '\\'
        || Charset.forName(System.getProperty("sun.jnu.encoding", "US-ASCII"))
            .newEncoder()
            .canEncode(path.toString());
  }

  /** Returns whether this process can load a library from its temporary folder, as JOCL must. */
  public static boolean hasUsableTempFolder() {
    return isUsable(ownTempFolder());
  }

  /** Returns this process's temporary folder, or the system's if that one is not usable. */
  static Path tempFolder() {
    return hasUsableTempFolder()
        ? ownTempFolder()
        : Path.of(System.getenv().getOrDefault("SystemRoot", "C:\\Windows"), "Temp");
  }

  private static Path ownTempFolder() {
    return Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
  }
}
