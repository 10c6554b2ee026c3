package dev.manyplay.cli.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * A file that appears whole at {@link #commit}, or not at all. Open it before the work, so that a
 * bad path is found at once.
 */
public final class AtomicFile implements Closeable {
  /** The file as the user named it. */
  private final Path name;

  private final Path target;

  /** Null for a pipe or device, which must be written to and never replaced. */
  private final @Nullable Path temporary;

  private final FileOutputStream file;

  private final Writer writer;

  private AtomicFile(Path name, Path target, @Nullable Path temporary) throws IOException {
    this.name = name;
    this.target = target;
    this.temporary = temporary;
    file = new FileOutputStream((temporary == null ? target : temporary).toFile());
    OutputStream stream = new BufferedOutputStream(new NamedOutput(name, file), 1 << 16);
    writer = new OutputStreamWriter(stream, UTF_8);
  }

  public static AtomicFile create(Path path) throws IOException {
    try {
      return open(path);
    } catch (IOException e) {
      throw NamedOutput.failure(path, e);
    }
  }

  private static AtomicFile open(Path path) throws IOException {
    if (Files.isDirectory(path)) {
      throw new IllegalArgumentException("cannot write " + path + ": it is a folder");
    }
    boolean exists = Files.exists(path);
    if (exists && !Files.isRegularFile(path)) {
      return new AtomicFile(path, path, null);
    }
    Path target = exists ? path.toRealPath() : path.toAbsolutePath();
    Path folder = target.resolveSibling("");
    if (!Files.isDirectory(folder)) {
      throw new IllegalArgumentException("cannot write " + path + ": there is no folder " + folder);
    }
    if (!Files.isWritable(folder) || (exists && !Files.isWritable(target))) {
      throw new AccessDeniedException(path.toString());
    }
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong());
    Path temporary = Files.createFile(folder.resolve(".manyplay-" + unique + ".tmp"));
    temporary.toFile().deleteOnExit();
    PosixFileAttributeView view = Files.getFileAttributeView(target, PosixFileAttributeView.class);
    if (exists && view != null) {
      Files.setPosixFilePermissions(temporary, view.readAttributes().permissions());
    }
    return new AtomicFile(path, target, temporary);
  }

  /** Writes a whole text file. */
  public static void write(Path path, String text) throws IOException {
    try (AtomicFile file = create(path)) {
      file.writer().write(text);
      file.commit();
    }
  }

  /** Returns the file as UTF-8 text. Leave it open. */
  public Writer writer() {
    return writer;
  }

  /** Puts the file in its place. */
  public void commit() throws IOException {
    writer.flush();
    if (temporary != null) {
      try {
        file.getFD().sync();
        file.close();
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException e) {
        throw NamedOutput.failure(name, e);
      }
    }
  }

  /** Discards the file unless it was committed. */
  @Override
  public void close() throws IOException {
    file.close();
    if (temporary != null) {
      Files.deleteIfExists(temporary);
    }
  }
}
