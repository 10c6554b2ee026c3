package dev.manyplay.internal.device;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A folder of entries that threads and processes share. It never fails: an entry that is damaged,
 * of another version or unreadable is a miss, and one that cannot be written is dropped.
 *
 * <p>An entry is a magic number, the format's version, a checksum of key and contents, then the
 * contents. The least recently used go when the folder outgrows its limit.
 */
public final class DiskCache {
  private static final int MAGIC = 0x4d504c59;
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 12;
  private static final long DEFAULT_LIMIT_BYTES = 256L << 20;
  private static final String SUFFIX = ".entry";

  private final Path folder;
  private final long limitBytes;

  public DiskCache(Path folder) {
    this(folder, DEFAULT_LIMIT_BYTES);
  }

  public DiskCache(Path folder, long limitBytes) {
    this.folder = folder;
    this.limitBytes = limitBytes;
  }

  /** Returns a key that depends on every part, and on where each ends. */
  public static String key(List<String> parts) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      for (String part : parts) {
        byte[] bytes = part.getBytes(UTF_8);
        digest.update(ByteBuffer.allocate(4).putInt(bytes.length).array());
        digest.update(bytes);
      }
      return HexFormat.of().formatHex(digest.digest(), 0, 20);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every Java runtime has SHA-256", e);
    }
  }

  public byte @Nullable [] read(String key) {
    Path file = folder.resolve(key + SUFFIX);
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > limitBytes) {
        return null;
      }
      byte[] entry = Files.readAllBytes(file);
      ByteBuffer header = ByteBuffer.wrap(entry);
      if (entry.length < HEADER_BYTES || header.getInt() != MAGIC || header.getInt() != VERSION) {
        return null;
      }
      byte[] contents = Arrays.copyOfRange(entry, HEADER_BYTES, entry.length);
      if (header.getInt() != checksum(key, contents)) {
        return null;
      }
      touch(file);
      return contents;
    } catch (IOException e) {
      skipped(file, e);
      return null;
    }
  }

  public void write(String key, byte[] contents) {
    ByteBuffer entry = ByteBuffer.allocate(HEADER_BYTES + contents.length);
    entry.putInt(MAGIC).putInt(VERSION).putInt(checksum(key, contents)).put(contents);
    Path file = folder.resolve(key + SUFFIX);
    try {
      Files.createDirectories(folder);
      writeAtomically(file, entry.array());
      trim();
    } catch (IOException e) {
      skipped(file, e);
    }
  }

  public void remove(String key) {
    Path file = folder.resolve(key + SUFFIX);
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      skipped(file, e);
    }
  }

  /** Replaces a file so that other processes see all of it or none. */
  public static void writeAtomically(Path file, byte[] contents) throws IOException {
    String unique = Long.toHexString(ThreadLocalRandom.current().nextLong() ^ System.nanoTime());
    Path partial = file.resolveSibling(unique + "-" + file.getFileName());
    try {
      Files.write(partial, contents, StandardOpenOption.CREATE_NEW);
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  private record Stored(Path file, long bytes, FileTime used) {}

  private void trim() throws IOException {
    List<Stored> entries = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
      for (Path file : files) {
        try {
          BasicFileAttributes facts = Files.readAttributes(file, BasicFileAttributes.class);
          entries.add(new Stored(file, facts.size(), facts.lastModifiedTime()));
        } catch (IOException e) {
          skipped(file, e);
        }
      }
    }
    entries.sort(Comparator.comparing(Stored::used).reversed());
    long kept = 0;
    for (Stored entry : entries) {
      kept += entry.bytes();
      if (kept > limitBytes) {
        Files.deleteIfExists(entry.file());
      }
    }
  }

  private static void touch(Path file) {
    try {
      Files.setLastModifiedTime(file, FileTime.fromMillis(System.currentTimeMillis()));
    } catch (IOException e) {
      skipped(file, e);
    }
  }

  private static int checksum(String key, byte[] contents) {
    CRC32C sum = new CRC32C();
    sum.update(key.getBytes(UTF_8));
    sum.update(contents);
    return (int) sum.getValue();
  }

  private static void skipped(Path file, IOException cause) {
    System.getLogger(DiskCache.class.getName()).log(Level.DEBUG, "cannot use " + file, cause);
  }
}
