package dev.manyplay.cli.io;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Streams the lines of a text file, whatever its encoding and line ends. */
public final class TextInput implements Closeable {
  private static final int SNIFFED_BYTES = 1 << 16;
  private static final int LONGEST_LINE = 1 << 24;

  /** What is left around a file that was pasted from Markdown. */
  private static final String FENCE = "```";

  /** A line and its number in the file, from 1. */
  public record Line(long number, String text) {
    /** Returns whether this is more than a comment, or an empty row of a spreadsheet. */
    boolean hasContent() {
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (!Cells.isBlank(c) && c != ',' && c != ';' && c != '"') {
          return c != '#' && !text.startsWith("//", i) && !text.startsWith(FENCE, i);
        }
      }
      return false;
    }
  }

  private final String name;
  private final Reader reader;
  private final Deque<Line> ahead = new ArrayDeque<>();
  private final char[] buffer = new char[1 << 14];
  private int position;
  private int limit;
  private long lines;
  private boolean afterReturn;
  private Predicate<String> notComment = text -> false;

  private TextInput(String name, InputStream bytes) throws IOException {
    this.name = name;
    try {
      BufferedInputStream buffered = new BufferedInputStream(bytes);
      buffered.mark(SNIFFED_BYTES);
      Charset charset = charsetOf(buffered.readNBytes(SNIFFED_BYTES));
      buffered.reset();
      reader = new InputStreamReader(buffered, charset);
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw e;
    }
  }

  /** Opens a file, or {@code stdin} where the file is {@code -}. */
  public static TextInput open(Path file, InputStream stdin) throws IOException {
    if (file.toString().equals("-")) {
      return new TextInput("standard input", stdin);
    }
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(file + " is a folder, not a file");
    }
    // A pipe, as from a shell's <(...), cannot be read through a channel.
    boolean pipe = Files.exists(file) && !Files.isRegularFile(file);
    return new TextInput(
        file.toString(),
        pipe ? new java.io.FileInputStream(file.toFile()) : Files.newInputStream(file));
  }

  /** Returns the whole of a file. */
  public static String readString(Path file) throws IOException {
    try (TextInput input = open(file, InputStream.nullInputStream())) {
      StringWriter text = new StringWriter();
      input.reader.transferTo(text);
      return text.toString().replace("\uFEFF", "");
    }
  }

  /** Returns the file's name for messages. */
  public String name() {
    return name;
  }

  /** Returns an error that names this file and a line of it. */
  public IllegalArgumentException error(long line, String problem) {
    return new IllegalArgumentException(name + ", line " + line + ": " + problem);
  }

  /** From now on, lines that pass the test have content even if they look like comments. */
  public void keepLines(Predicate<String> test) {
    notComment = notComment.or(test);
  }

  private boolean hasContent(Line line) {
    return line.hasContent() || (!line.text().isBlank() && notComment.test(line.text()));
  }

  /** Returns the next line that has content, or null at the end. */
  public @Nullable Line next() throws IOException {
    Line line = nextRaw();
    while (line != null && !hasContent(line)) {
      line = nextRaw();
    }
    return line;
  }

  /** Returns the next line, even a blank one or a comment. */
  public @Nullable Line nextRaw() throws IOException {
    return ahead.isEmpty() ? read() : ahead.poll();
  }

  /** Returns up to {@code count} of the coming lines that have content, without consuming them. */
  public List<Line> peek(int count) throws IOException {
    List<Line> coming = new ArrayList<>(ahead.stream().filter(this::hasContent).toList());
    for (long chars = 0; coming.size() < count && chars < LONGEST_LINE; ) {
      Line line = read();
      if (line == null) {
        break;
      }
      ahead.add(line);
      if (hasContent(line)) {
        coming.add(line);
        chars += line.text().length();
      }
    }
    return coming.subList(0, Math.min(count, coming.size()));
  }

  /** Returns the coming lines as one stream. */
  Reader remainder() {
    return new Reader() {
      private CharBuffer line = CharBuffer.allocate(0);

      @Override
      public int read(char[] into, int offset, int length) throws IOException {
        if (!line.hasRemaining()) {
          Line next = nextRaw();
          if (next == null) {
            return -1;
          }
          line = CharBuffer.wrap(next.text().startsWith(FENCE) ? "\n" : next.text() + "\n");
        }
        int count = Math.min(length, line.remaining());
        line.get(into, offset, count);
        return count;
      }

      @Override
      public void close() {}
    };
  }

  private @Nullable Line read() throws IOException {
    StringBuilder text = new StringBuilder();
    while (position < limit || fill()) {
      char c = buffer[position++];
      boolean secondHalf = afterReturn && c == '\n';
      afterReturn = c == '\r';
      // Byte-order marks also turn up in the middle of files that were joined.
      if (secondHalf || c == '\uFEFF' || c == '\u200B' || c == '\u001A') {
        continue;
      }
      if (c == '\n' || c == '\r') {
        return new Line(++lines, text.toString());
      }
      if (text.append(c).length() > LONGEST_LINE) {
        throw error(lines + 1, "the line is longer than " + LONGEST_LINE + " characters");
      }
    }
    return text.isEmpty() ? null : new Line(++lines, text.toString());
  }

  private boolean fill() throws IOException {
    position = 0;
    limit = reader.read(buffer);
    return limit > 0;
  }

  private Charset charsetOf(byte[] bytes) {
    String start = new String(bytes, 0, Math.min(bytes.length, 256), ISO_8859_1);
    if (start.startsWith("\u00FF\u00FE\0\0")) {
      return Charset.forName("UTF-32LE");
    }
    if (start.startsWith("\0\0\u00FE\u00FF")) {
      return Charset.forName("UTF-32BE");
    }
    if (start.startsWith("\u00FF\u00FE") || start.matches("(?s)[^\0]\0([^\0]\0.*)?")) {
      return StandardCharsets.UTF_16LE;
    }
    if (start.startsWith("\u00FE\u00FF") || start.matches("(?s)\0[^\0](\0[^\0].*)?")) {
      return StandardCharsets.UTF_16BE;
    }
    if (start.startsWith("PK\3\4") || start.startsWith("\u00D0\u00CF\u0011\u00E0")) {
      throw new IllegalArgumentException(
          name + " is a workbook or an archive; save its table as CSV");
    }
    if (start.indexOf(0) >= 0) {
      throw new IllegalArgumentException(name + " is not a text file");
    }
    boolean utf8 =
        !StandardCharsets.UTF_8
            .newDecoder()
            .decode(
                ByteBuffer.wrap(bytes),
                CharBuffer.allocate(bytes.length),
                bytes.length < SNIFFED_BYTES)
            .isError();
    return utf8 ? StandardCharsets.UTF_8 : Charset.forName("windows-1252");
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
