package dev.manyplay.internal.learn;

import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.network.ModelFile;
import dev.manyplay.internal.storage.DurableFiles;
import dev.manyplay.internal.storage.LockFile;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a run keeps its checkpoint and its champion. Each file is replaced whole, the checkpoint
 * first, so the champion's file is at worst behind, and opening repairs that.
 */
public final class RunFolder implements Closeable {
  public static final String CHAMPION = "champion.safetensors";
  static final String CHECKPOINT = "checkpoint.safetensors";
  static final String LOCK = ".lock";

  /** Replaces a file. Tests bring one that fails. */
  @FunctionalInterface
  interface Disk {
    void replace(Path file, DurableFiles.Contents contents) throws IOException;
  }

  private final Path folder;
  private final List<String> settings;
  private final Disk disk;
  private final LockFile lock;
  private final CheckpointWriter writer = new CheckpointWriter(this::store);
  private @Nullable Checkpoint newest;

  private RunFolder(Path folder, List<String> settings, Disk disk, LockFile lock) {
    this.folder = folder;
    this.settings = List.copyOf(settings);
    this.disk = disk;
    this.lock = lock;
  }

  /**
   * Opens or creates a folder. Until it has a checkpoint, any settings will do.
   *
   * @param settings lines of "name: value" that its checkpoint must have, exactly
   * @throws IllegalArgumentException if it is of another run, damaged, or in use; it is then
   *     unchanged
   */
  public static RunFolder open(Path folder, List<String> settings) throws IOException {
    return open(folder, settings, DurableFiles::replace);
  }

  static RunFolder open(Path folder, List<String> settings, Disk disk) throws IOException {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (FileAlreadyExistsException e) {
      throw new IllegalArgumentException(e.getFile() + " is not a folder", e);
    }
    if (!Files.exists(folder.resolve(LOCK))) {
      // A folder that is refused does not even gain a lock file.
      inspect(folder, settings);
    }
    LockFile lock = LockFile.tryLock(folder, LOCK);
    if (lock == null) {
      throw new IllegalArgumentException(folder + " is in use by another run");
    }
    try {
      RunFolder run = new RunFolder(folder, settings, disk, lock);
      run.recover();
      return run;
    } catch (IOException | RuntimeException | Error e) {
      lock.close();
      throw e;
    }
  }

  /** Returns the checkpoint that was found or last saved, if any. */
  public @Nullable Checkpoint load() {
    return newest;
  }

  /**
   * Returns at once, and writes in the background. A checkpoint that still waits is dropped.
   *
   * @throws IOException if an earlier one could not be written
   */
  public void save(Checkpoint checkpoint) throws IOException {
    newest = checkpoint;
    writer.submit(checkpoint);
  }

  /** Waits until the newest checkpoint is written, and throws if it was not. */
  @Override
  public void close() throws IOException {
    try (lock) {
      writer.close();
    }
  }

  private void recover() throws IOException {
    Checkpoint found = inspect(folder, settings);
    DurableFiles.removeLeftovers(folder.resolve(CHECKPOINT));
    DurableFiles.removeLeftovers(folder.resolve(CHAMPION));
    if (found != null) {
      storeChampion(found.champion());
    }
    newest = found;
  }

  private static @Nullable Checkpoint inspect(Path folder, List<String> settings)
      throws IOException {
    if (!Files.exists(folder.resolve(CHECKPOINT), LinkOption.NOFOLLOW_LINKS)) {
      if (Files.exists(folder.resolve(CHAMPION), LinkOption.NOFOLLOW_LINKS)) {
        throw new IllegalArgumentException(
            "%s has %s but no %s, so a run would replace that champion; choose another folder"
                .formatted(folder, CHAMPION, CHECKPOINT));
      }
      return null;
    }
    CheckpointFile file = CheckpointFile.read(folder.resolve(CHECKPOINT));
    for (int line = 0; line < Math.max(settings.size(), file.settings().size()); line++) {
      String found = lineOf(file.settings(), line);
      String wanted = lineOf(settings, line);
      if (!found.equals(wanted)) {
        throw new IllegalArgumentException(
            "%s is of another run: it has %s, and this run has %s; use its settings or another folder"
                .formatted(folder, found, wanted));
      }
    }
    return file.checkpoint();
  }

  private static String lineOf(List<String> settings, int line) {
    return line < settings.size() ? '"' + settings.get(line) + '"' : "no such setting";
  }

  private void store(Checkpoint checkpoint) throws IOException {
    disk.replace(folder.resolve(CHECKPOINT), new CheckpointFile(settings, checkpoint)::write);
    storeChampion(checkpoint.champion());
  }

  /** Leaves a file that is already right alone, since others may watch or read it. */
  private void storeChampion(Model champion) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ModelFile.write(champion, bytes);
    Path file = folder.resolve(CHAMPION);
    if (!Files.isRegularFile(file)
        || Files.size(file) != bytes.size()
        || !Arrays.equals(Files.readAllBytes(file), bytes.toByteArray())) {
      disk.replace(file, bytes::writeTo);
    }
  }
}
