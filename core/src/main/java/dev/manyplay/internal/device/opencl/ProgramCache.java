package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.DiskCache;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Drivers' binaries of built programs: recent ones in memory, and all on disk. Thread-safe. */
final class ProgramCache {
  private static final long MEMORY_LIMIT_BYTES = 16 << 20;
  private static final Map<Path, byte[]> RECENT = new LinkedHashMap<>(16, 0.75f, true);

  private final Path folder;
  private final @Nullable DiskCache disk;

  /** Without a folder it keeps binaries in memory only. */
  ProgramCache(@Nullable Path cacheFolder) {
    folder = cacheFolder == null ? Path.of("") : cacheFolder.resolve("programs");
    disk = cacheFolder == null ? null : new DiskCache(folder);
  }

  byte @Nullable [] find(String key) {
    synchronized (RECENT) {
      byte[] binary = RECENT.get(folder.resolve(key));
      if (binary != null) {
        return binary;
      }
    }
    byte[] binary = disk == null ? null : disk.read(key);
    if (binary != null) {
      remember(key, binary);
    }
    return binary;
  }

  void store(String key, byte[] binary) {
    remember(key, binary);
    if (disk != null) {
      disk.write(key, binary);
    }
  }

  private void remember(String key, byte[] binary) {
    synchronized (RECENT) {
      RECENT.put(folder.resolve(key), binary);
      long total = 0;
      for (byte[] kept : RECENT.values()) {
        total += kept.length;
      }
      Iterator<byte[]> oldestFirst = RECENT.values().iterator();
      while (total > MEMORY_LIMIT_BYTES) {
        total -= oldestFirst.next().length;
        oldestFirst.remove();
      }
    }
  }
}
