package dev.manyplay.internal.network;

import dev.manyplay.internal.playout.FeatureWriter;
import dev.manyplay.internal.playout.RandomStream;
import dev.manyplay.internal.state.NodeGroup;
import dev.manyplay.internal.state.StateCodec;
import dev.manyplay.internal.state.StateLayout;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * What a network remembers of its game, in order to know it again. Network files store its text,
 * which docs/features.md describes, so nothing in version 1 may change.
 *
 * @param fields a name for each column of the packed state
 * @param calls those of the game's own features, or none
 */
record GameSignature(List<String> fields, FeatureCalls calls, List<Probe> probes) {
  private static final String HEADER = "signature ";
  private static final int VERSION = 1;
  private static final int MOST_NAMED_FIELDS = 48;
  private static final int MOST_NAME_LENGTH = 80;
  private static final int MOST_PROBE_CHARACTERS = 4_000;
  private static final int MOST_WORDS = 64 * 1024;
  private static final int MOST_PROBES = 64;

  /** A packed position, with hashes of its legal moves and of the mover's observation. */
  @SuppressWarnings("ArrayRecordComponent")
  record Probe(int[] state, long moves, long observation) {
    static Probe of(SteppedGame game, SteppedGame.Turn turn, FeatureCalls calls) {
      return new Probe(
          game.packed(),
          hash(IntStream.of(turn.numbers()).sorted()),
          hash(IntStream.of(game.observe(turn.player(), calls, false))));
    }
  }

  /** Names the columns of a layout, without the names of classes. */
  static List<String> fieldsOf(StateCodec codec) {
    if (!(codec instanceof StateLayout layout)) {
      return List.of();
    }
    int root = layout.groups().get(0).path().length();
    List<String> fields = new ArrayList<>();
    for (NodeGroup group : layout.groups()) {
      for (NodeGroup.Column column : group.columns()) {
        Field field = column.field();
        String path = group.path() + (field == null ? "[]" : "." + field.getName());
        int arrays = field == null ? group.nodes().size() : 1;
        String count = column.count() + (arrays == 1 ? "" : "/" + arrays);
        String name = path.substring(root + 1) + ":" + typeName(column.type());
        fields.add(printable(count.equals("1") ? name : name + "*" + count));
      }
    }
    layout
        .variable()
        .columns()
        .forEach(
            (path, column) -> {
              String own =
                  path.startsWith(layout.groups().get(0).path() + ".")
                      ? path.substring(root + 1)
                      : path;
              fields.add(printable(own + ":" + typeName(column.type()) + "*" + column.count()));
            });
    if (fields.size() > MOST_NAMED_FIELDS) {
      List<String> rest = fields.subList(MOST_NAMED_FIELDS, fields.size());
      String summary = rest.size() + "-more" + digest(String.join(" ", rest));
      rest.clear();
      fields.add(summary);
    }
    return fields;
  }

  private static String typeName(Class<?> type) {
    if (!type.isEnum()) {
      return type.getName();
    }
    StringJoiner constants = new StringJoiner(",", "{", "}");
    for (Object constant : type.getEnumConstants()) {
      constants.add(((Enum<?>) constant).name());
    }
    return constants.toString();
  }

  private static String printable(String name) {
    String ascii = name.replaceAll("[^!-~]", "?");
    return ascii.equals(name) && name.length() <= MOST_NAME_LENGTH
        ? name
        : ascii.substring(0, Math.min(ascii.length(), MOST_NAME_LENGTH)) + digest(name);
  }

  private static String digest(String text) {
    return "#" + Long.toHexString(hash(text.chars()));
  }

  private static long hash(IntStream words) {
    return words.asLongStream().reduce(0, (hash, word) -> RandomStream.mix(hash + 1) ^ word);
  }

  /** Returns the text, with those of the probes that there is room for. */
  String text() {
    int[] kinds = calls.list().stream().mapToInt(FeatureCalls.Call::kind).toArray();
    int[] arguments = calls.list().stream().mapToInt(FeatureCalls.Call::argument).toArray();
    StringJoiner text = new StringJoiner(";");
    text.add(HEADER + VERSION).add(("fields " + String.join(" ", fields)).strip());
    text.add(("calls " + format(kinds) + " " + format(arguments)).strip());
    int room = MOST_PROBE_CHARACTERS;
    for (Probe probe : probes) {
      String part = "probe %x %x %s".formatted(probe.moves, probe.observation, format(probe.state));
      if (part.length() <= room) {
        room -= part.length();
        text.add(part.strip());
      }
    }
    return text.add("end").toString();
  }

  /**
   * Reads a text that may be damaged.
   *
   * @throws IllegalArgumentException if it is, or if a later release wrote it
   */
  static GameSignature parse(String text) {
    String[] parts = text.split(";", MOST_PROBES + 4);
    if (!parts[0].equals(HEADER + VERSION)) {
      throw parts[0].matches(HEADER + "[1-9]\\d{0,8}")
          ? new IllegalArgumentException(
              "the network describes its game in version %s, and this release reads version %d; use a later one"
                  .formatted(parts[0].substring(HEADER.length()), VERSION))
          : damaged("it has no version");
    }
    if (parts.length < 4 || !parts[parts.length - 1].equals("end")) {
      throw damaged("it is cut short");
    }
    try {
      List<Probe> probes = new ArrayList<>();
      for (int i = 3; i < parts.length - 1; i++) {
        List<String> items = items(parts[i], "probe", 2, 3);
        probes.add(
            new Probe(
                items.size() == 2 ? new int[0] : words(items.get(2)),
                Long.parseUnsignedLong(items.get(0), 16),
                Long.parseUnsignedLong(items.get(1), 16)));
      }
      List<String> fields = items(parts[1], "fields", 0, MOST_NAMED_FIELDS + 1);
      return new GameSignature(fields, parseCalls(items(parts[2], "calls", 0, 2)), probes);
    } catch (NumberFormatException e) {
      throw damaged("a number cannot be read");
    }
  }

  private static FeatureCalls parseCalls(List<String> items) {
    if (items.isEmpty()) {
      return FeatureCalls.NONE;
    }
    int[] kinds = words(items.get(0));
    int[] arguments = items.size() == 2 ? words(items.get(1)) : new int[0];
    if (kinds.length != arguments.length
        || IntStream.of(kinds).anyMatch(k -> k < FeatureWriter.FLAG || k > FeatureWriter.NUMBER)) {
      throw damaged("its calls cannot be read");
    }
    int[] described = new int[2 * kinds.length];
    Arrays.setAll(described, i -> (i % 2 == 0 ? kinds : arguments)[i / 2]);
    return FeatureCalls.described(described);
  }

  private static List<String> items(String part, String name, int least, int most) {
    List<String> items = List.of(part.split(" ", most + 2));
    if (!items.get(0).equals(name) || items.size() <= least || items.size() > most + 1) {
      throw damaged("the part \"" + name + "\" is missing or malformed");
    }
    return items.subList(1, items.size());
  }

  /** Writes words in hexadecimal, with a run of equal ones as WORD*COUNT. */
  private static String format(int[] words) {
    StringJoiner text = new StringJoiner(",");
    int at = 0;
    while (at < words.length) {
      int run = 1;
      while (at + run < words.length && words[at + run] == words[at]) {
        run++;
      }
      text.add(Integer.toHexString(words[at]) + (run == 1 ? "" : "*" + run));
      at += run;
    }
    return text.toString();
  }

  private static int[] words(String text) {
    IntStream.Builder words = IntStream.builder();
    int room = MOST_WORDS;
    for (String item : text.split(",", MOST_WORDS + 1)) {
      int star = item.indexOf('*');
      int word = Integer.parseUnsignedInt(star < 0 ? item : item.substring(0, star), 16);
      int run = star < 0 ? 1 : Integer.parseInt(item.substring(star + 1));
      if (run < 1 || run > room) {
        throw damaged("a list of words has an impossible length");
      }
      room -= run;
      IntStream.range(0, run).forEach(unused -> words.add(word));
    }
    return words.build().toArray();
  }

  static IllegalArgumentException damaged(String reason) {
    return new IllegalArgumentException(
        "the network's description of its game is damaged: " + reason);
  }
}
