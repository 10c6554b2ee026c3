package dev.manyplay.internal.arena;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * A match's games in a text file, in their order: a line with the format's version, one for each
 * setting, and one for each game, which ends in its CRC. One thread at a time.
 */
final class Journal implements Closeable {
  private static final String MAGIC = "manyplay journal ";
  private static final int NEWEST_VERSION = 2;
  private static final long FORCE_NANOS = 1_000_000_000;

  /** The longest game, at 12 characters a move. */
  private static final int LONGEST_LINE = 13 << 20;

  private final Path path;
  private final FileChannel file;
  private final ByteArrayOutputStream unwritten = new ByteArrayOutputStream();
  private long forced = System.nanoTime();

  /** While reading, the bytes read so far. */
  private long offset;

  private int lineNumber;

  private Journal(Path path, FileChannel file) {
    this.path = path;
    this.file = file;
  }

  /**
   * Opens or creates a journal, which must be {@link #read} next.
   *
   * @throws IllegalArgumentException if the file is in use
   */
  static Journal open(Path path) throws IOException {
    Path folder = path.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder)) {
      throw new IllegalArgumentException("journal " + path + ": there is no folder " + folder);
    }
    if (Files.exists(path) && !Files.isRegularFile(path)) {
      throw new IllegalArgumentException("journal " + path + " is not a file");
    }
    FileChannel file = FileChannel.open(path, CREATE, READ, WRITE);
    try {
      Journal journal = new Journal(path, file);
      journal.lock();
      return journal;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw e;
    }
  }

  void append(int game, Outcome outcome) {
    StringBuilder line = new StringBuilder();
    line.append(game).append(' ').append(outcome.result);
    line.append(' ').append(outcome.simulations).append(' ').append(outcome.hash);
    for (int move : outcome.moves) {
      line.append(' ').append(move);
    }
    String body = line.toString();
    unwritten.writeBytes((body + " " + crc(body) + "\n").getBytes(UTF_8));
  }

  /** Hands the games to the system, and about once a second to the disk. */
  void flush() throws IOException {
    ByteBuffer bytes = ByteBuffer.wrap(unwritten.toByteArray());
    unwritten.reset();
    while (bytes.hasRemaining()) {
      file.write(bytes);
    }
    if (System.nanoTime() - forced > FORCE_NANOS) {
      file.force(false);
      forced = System.nanoTime();
    }
  }

  long length() throws IOException {
    return file.position() + unwritten.size();
  }

  /** Forgets all that was appended since the journal had this length. */
  void cutTo(long length) throws IOException {
    flush();
    file.truncate(length).position(length);
  }

  @Override
  public void close() throws IOException {
    // An interrupt would close the channel before the last games are written.
    boolean interrupted = Thread.interrupted();
    try (file) {
      if (file.isOpen()) {
        flush();
        file.force(false);
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void lock() throws IOException {
    try {
      if (file.tryLock() != null) {
        return;
      }
    } catch (OverlappingFileLockException inThisProcess) {
      // The same refusal as for another process.
    }
    throw refusal("is in use by another match");
  }

  /** Returns whether the file was begun in this version of the format. */
  boolean hasVersion(int version) throws IOException {
    String first = firstLine(new BufferedInputStream(Channels.newInputStream(file)));
    return first.equals(MAGIC + version);
  }

  /**
   * Reads the games that are there, and cuts off a torn end.
   *
   * @param settings lines of "name: value" that the file must have, exactly
   * @param reader takes the games, and returns false to refuse one
   * @throws IllegalArgumentException if the file is of another match, or damaged; it is then
   *     unchanged
   */
  void read(int version, List<String> settings, Predicate<Outcome> reader) throws IOException {
    file.position(0);
    InputStream in = new BufferedInputStream(Channels.newInputStream(file));
    byte[] header = (MAGIC + version + "\n" + String.join("\n", settings) + "\n").getBytes(UTF_8);
    if (file.size() < header.length && startsHeader(header)) {
      cutTo(0);
      unwritten.writeBytes(header);
      flush();
      return;
    }
    checkHeader(in, version, settings);
    long intact = offset;
    int damaged = 0;
    int game = 0;
    for (String line = readLine(in); line != null; line = readLine(in)) {
      Outcome outcome = parse(line, game);
      if (outcome != null && damaged == 0 && reader.test(outcome)) {
        game++;
        intact = offset;
      } else if (isWhole(line) || (damaged != 0 && !line.isEmpty())) {
        // A kill tears only the last line, so anything more means that something else wrote.
        int bad = damaged == 0 ? lineNumber : damaged;
        throw refusal("is damaged in line " + bad + "; delete the lines from there on to resume");
      } else if (damaged == 0 && !line.isEmpty()) {
        damaged = lineNumber;
      }
    }
    cutTo(intact);
  }

  /** Returns whether the file is empty, or was torn while its header was written. */
  private boolean startsHeader(byte[] header) throws IOException {
    byte[] found = Channels.newInputStream(file).readNBytes(header.length);
    return ByteBuffer.wrap(header, 0, found.length).equals(ByteBuffer.wrap(found));
  }

  private String firstLine(InputStream in) throws IOException {
    file.position(0);
    offset = 0;
    lineNumber = 0;
    String first = readLine(in);
    return first == null ? "" : first.replace("\uFEFF", "");
  }

  private void checkHeader(InputStream in, int version, List<String> settings) throws IOException {
    String first = firstLine(in);
    if (!first.startsWith(MAGIC)) {
      throw refusal("is not a journal: it does not begin with \"" + MAGIC.strip() + "\" in UTF-8");
    }
    if (!first.equals(MAGIC + version)) {
      throw refusal(
          "has format %s, and this match has %d; this release reads 1 to %d"
              .formatted(first.substring(MAGIC.length()), version, NEWEST_VERSION));
    }
    for (String setting : settings) {
      String found = readLine(in);
      if (!setting.equals(found)) {
        throw refusal(
            "is of another match: line %d is \"%s\", and this match has \"%s\""
                .formatted(lineNumber, found == null ? "" : found, setting));
      }
    }
  }

  /**
   * Returns the next line, or null at the end; a line without its end was torn, and is left out.
   */
  private @Nullable String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    lineNumber++;
    for (int next = in.read(); next >= 0 && line.size() < LONGEST_LINE; next = in.read()) {
      offset++;
      if (next == '\n') {
        return line.toString(UTF_8).strip();
      }
      line.write(next);
    }
    return null;
  }

  private static boolean isWhole(String line) {
    int end = line.lastIndexOf(' ');
    return end > 0 && line.substring(end + 1).equals(crc(line.substring(0, end)));
  }

  private static @Nullable Outcome parse(String line, int game) {
    String[] words = line.split(" ", -1);
    if (!isWhole(line) || words.length < 5 || !words[0].equals(Integer.toString(game))) {
      return null;
    }
    try {
      int[] moves = new int[words.length - 5];
      for (int ply = 0; ply < moves.length; ply++) {
        moves[ply] = Integer.parseInt(words[4 + ply]);
      }
      return new Outcome(
          Integer.parseInt(words[1]), Long.parseLong(words[2]), Long.parseLong(words[3]), moves);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  private static String crc(String body) {
    CRC32 crc = new CRC32();
    crc.update(body.getBytes(ISO_8859_1));
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }

  private IllegalArgumentException refusal(String reason) {
    return new IllegalArgumentException("journal " + path + " " + reason);
  }
}
