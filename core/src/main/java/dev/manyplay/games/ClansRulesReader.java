package dev.manyplay.games;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Reads {@code key = value} lines over the standard rules of {@link Clans}. */
final class ClansRulesReader {
  private static final int MAX_BYTES = 1 << 16;
  private static final String STANDARD_FILE = "clans.rules";
  private static final ClansRulesReader STANDARD = readStandard();
  private static final ClansRules STANDARD_RULES = new ClansRules(STANDARD.map, STANDARD.numbers);

  private final List<String> map = new ArrayList<>();
  private final Map<String, Integer> numbers = new TreeMap<>();
  private final Set<String> seen = new HashSet<>();
  private final Set<String> knownKeys;
  private String place;

  private ClansRulesReader(String file, InputStream in, Map<String, Integer> defaults)
      throws IOException {
    numbers.putAll(defaults);
    knownKeys = defaults.keySet();
    place = file;
    List<String> lines = decode(in.readNBytes(MAX_BYTES + 1)).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      place = file + ", line " + (i + 1);
      String line = lines.get(i).replaceAll("#.*|\\uFEFF", "").replaceAll("\\h", " ").strip();
      if (!line.isEmpty()) {
        readLine(line);
      }
    }
    place = file;
    require(seen.contains("format"), "the line 'format = 1' is missing");
    for (char home = 'A'; home <= 'D' && !map.isEmpty(); home++) {
      String squares = String.join("", map);
      int first = squares.indexOf(home);
      require(
          first >= 0 && first == squares.lastIndexOf(home),
          "the map needs exactly one home " + home);
    }
  }

  static ClansRules standard() {
    return STANDARD_RULES;
  }

  static ClansRules read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(file + " is a folder, not a rules file");
    }
    try (InputStream in = Files.newInputStream(file)) {
      ClansRulesReader reader = new ClansRulesReader(file.toString(), in, STANDARD.numbers);
      return new ClansRules(reader.map.isEmpty() ? STANDARD.map : reader.map, reader.numbers);
    }
  }

  private static ClansRulesReader readStandard() {
    try (InputStream in = Clans.class.getResourceAsStream(STANDARD_FILE)) {
      Objects.requireNonNull(in, "the resource dev/manyplay/games/clans.rules is missing");
      return new ClansRulesReader(STANDARD_FILE, in, Map.of());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String decode(byte[] bytes) {
    require(bytes.length <= MAX_BYTES, "a rules file has at most " + MAX_BYTES + " bytes");
    boolean wide = bytes.length > 1 && bytes[0] + bytes[1] == (byte) 0xFF + (byte) 0xFE;
    return new String(bytes, wide ? UTF_16 : UTF_8);
  }

  private void readLine(String line) {
    int equals = line.indexOf('=');
    require(equals > 0, "expected 'key = value', found '" + line + "'");
    String key = line.substring(0, equals).strip().toLowerCase(Locale.ROOT);
    String value = line.substring(equals + 1).strip();
    if (key.equals("map")) {
      value = value.replace(" ", "");
      require(
          value.matches("[.f^$~A-D]{1,8}"),
          "a row of the map has 1 to 8 of . f ^ $ ~ A B C D, not '" + value + "'");
      require(map.size() < 8, "the map has at most 8 rows");
      require(
          map.isEmpty() || map.get(0).length() == value.length(),
          "this row of the map is not as long as the first");
      map.add(value);
      return;
    }
    require(
        knownKeys.isEmpty() || knownKeys.contains(key),
        "unknown key '" + key + "'; the keys are map, " + String.join(", ", knownKeys));
    require(seen.add(key), key + " is given twice");
    require(
        !key.equals("format") || value.equals("1"),
        "this version reads format 1, not '" + value + "'");
    // These bounds keep every sum of a game inside an int, and every chance above zero.
    boolean positive = key.matches("rounds|uncertainty|soldier.gold|.*defence");
    int least = key.endsWith(".bias") ? -99 : positive ? 1 : 0;
    int most = key.equals("rounds") ? ClansRules.MAX_ROUNDS : 99;
    int number = value.matches("[-+]?\\d{1,9}") ? Integer.parseInt(value) : Integer.MAX_VALUE;
    require(
        number >= least && number <= most,
        key + " is a whole number from " + least + " to " + most + ", not '" + value + "'");
    numbers.put(key, number);
  }

  private void require(boolean holds, String problem) {
    if (!holds) {
      throw new IllegalArgumentException(place + ": " + problem);
    }
  }
}
