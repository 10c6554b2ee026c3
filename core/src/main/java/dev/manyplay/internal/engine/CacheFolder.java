package dev.manyplay.internal.engine;

import java.nio.file.Path;

/** Finds the folder for built kernels, by each system's convention. */
public final class CacheFolder {
  private CacheFolder() {}

  public static Path standard() {
    String system = System.getProperty("os.name", "");
    Path home = Path.of(System.getProperty("user.home", "."));
    Path caches;
    if (system.startsWith("Windows")) {
      caches = variable("LOCALAPPDATA", home.resolve("AppData/Local"));
    } else if (system.startsWith("Mac")) {
      caches = home.resolve("Library/Caches");
    } else {
      caches = variable("XDG_CACHE_HOME", home.resolve(".cache"));
    }
    return variable("MANYPLAY_CACHE", caches.resolve("manyplay"));
  }

  private static Path variable(String name, Path otherwise) {
    String value = System.getenv(name);
    return value == null || value.isBlank() ? otherwise : Path.of(value);
  }
}
