package dev.manyplay.internal.storage;

import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.HexFormat;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;

/** Files that are whole, old or new, after a kill, a full disk or a power cut. */
public final class DurableFiles {
  private static final String SUFFIX = ".tmp";

  /** Writes all of a file. */
  @FunctionalInterface
  public interface Contents {
    void writeTo(OutputStream out) throws IOException;
  }

  private DurableFiles() {}

  public static InputStream open(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      throw new IllegalArgumentException("cannot read " + path + ": it is a folder");
    }
    return Files.newInputStream(path);
  }

  /**
   * Writes beside the file and then renames. A link is followed, and a pipe or device is written
   * to. Every failure names the file.
   */
  public static void replace(Path path, Contents contents) throws IOException {
    if (Files.isDirectory(path)) {
      throw new IllegalArgumentException("cannot write " + path + ": it is a folder");
    }
    try {
      if (!Files.exists(path)) {
        writeAndRename(path.toAbsolutePath(), contents);
      } else if (!Files.isWritable(path)) {
        throw new AccessDeniedException(path.toString());
      } else if (Files.isRegularFile(path)) {
        writeAndRename(path.toRealPath(), contents);
      } else {
        try (OutputStream out = Files.newOutputStream(path)) {
          contents.writeTo(out);
        }
      }
    } catch (AccessDeniedException e) {
      throw (IOException) new AccessDeniedException(path.toString()).initCause(e);
    } catch (IOException e) {
      String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
      throw new IOException("cannot write " + path + ": " + (reason == null ? e : reason), e);
    }
  }

  /** Deletes what killed calls of {@link #replace} left. Nobody may be replacing the file. */
  public static void removeLeftovers(Path path) throws IOException {
    Path target = Files.exists(path) ? path.toRealPath() : path.toAbsolutePath();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folderOf(target), "*" + SUFFIX)) {
      for (Path file : files) {
        if (String.valueOf(file.getFileName()).startsWith(prefixOf(target))) {
          Files.deleteIfExists(file);
        }
      }
    }
  }

  private static void writeAndRename(Path target, Contents contents) throws IOException {
    Path folder = folderOf(target);
    if (!Files.isDirectory(folder)) {
      throw new IOException("there is no folder " + folder);
    }
    String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    Path temporary = Files.createFile(folder.resolve(prefixOf(target) + unique + SUFFIX));
    try {
      // Unlike a channel, this stream is not closed by an interrupt.
      try (FileOutputStream file = new FileOutputStream(temporary.toFile())) {
        keepPermissions(target, temporary);
        OutputStream out = new BufferedOutputStream(file, 1 << 16);
        contents.writeTo(out);
        out.flush();
        file.getFD().sync();
      }
      Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(temporary);
    }
    try (FileChannel entries = FileChannel.open(folder, StandardOpenOption.READ)) {
      entries.force(true);
    } catch (IOException unsupported) {
      // Windows cannot sync a folder. The file is whole either way.
    }
  }

  private static void keepPermissions(Path from, Path to) throws IOException {
    PosixFileAttributeView view = Files.getFileAttributeView(from, PosixFileAttributeView.class);
    if (view != null && Files.exists(from)) {
      Files.setPosixFilePermissions(to, view.readAttributes().permissions());
    }
  }

  private static Path folderOf(Path target) {
    return Objects.requireNonNull(target.getParent());
  }

  /** Keeps only the start of a name, which may be as long as a name can be. */
  private static String prefixOf(Path target) {
    return String.valueOf(target.getFileName()).replaceFirst("(?s)(.{0,40}).*", ".$1.");
  }
}
