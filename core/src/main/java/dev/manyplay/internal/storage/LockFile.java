package dev.manyplay.internal.storage;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A lock that ends with its process. The file stays: deleting it would let two holders in. */
public final class LockFile implements Closeable {
  /** On POSIX, closing any channel to a file drops the process's lock, so none is opened twice. */
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path path;
  private final FileChannel channel;

  private LockFile(Path path, FileChannel channel) {
    this.path = path;
    this.channel = channel;
  }

  /** Returns null if it is held, by this process or another. */
  public static @Nullable LockFile tryLock(Path folder, String name) throws IOException {
    Path path = folder.toRealPath().resolve(name);
    if (!HELD.add(path)) {
      return null;
    }
    FileChannel channel = null;
    boolean locked = false;
    try {
      channel = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      locked = channel.tryLock() != null;
      return locked ? new LockFile(path, channel) : null;
    } catch (OverlappingFileLockException byAnotherCopyOfTheLibrary) {
      return null;
    } finally {
      if (!locked) {
        release(path, channel);
      }
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (channel.isOpen()) {
      release(path, channel);
    }
  }

  private static void release(Path path, @Nullable FileChannel channel) throws IOException {
    try {
      if (channel != null) {
        channel.close();
      }
    } finally {
      HELD.remove(path);
    }
  }
}
