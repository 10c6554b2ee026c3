package dev.manyplay.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.state.NodeGroup.Column;
import dev.manyplay.internal.state.VariableLayout.Container;
import dev.manyplay.internal.state.VariableLayout.PackedReferences;
import dev.manyplay.internal.state.VariableLayout.Variant;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** A state as bytes. The format is in docs/api.md. */
public final class SavedStates {
  private static final int MAGIC = 0x4D50_5354;
  private static final int VERSION = 1;
  private static final int HEADER_BYTES = 12;

  private SavedStates() {}

  /** A state's own layout may have more room than its start's, and could then never be loaded. */
  public static byte[] save(Object start, Object state) {
    StateLayout layout = layoutOf(start);
    List<String> lines = describe(layout, start);
    try {
      compare(describe(layout, state), lines, "");
    } catch (IllegalArgumentException mismatch) {
      throw misfit(mismatch.getMessage());
    }
    String shared = layout.sharedDifference(start, state);
    if (shared != null) {
      throw misfit(shared + " differs, and is not saved, since it is shared or constant");
    }
    byte[] description = String.join("\n", lines).getBytes(UTF_8);
    ByteBuffer out =
        ByteBuffer.allocate(HEADER_BYTES + description.length + (layout.words() + 1) * 4);
    out.putInt(MAGIC).putInt(VERSION).putInt(description.length).put(description);
    out.asIntBuffer().put(layout.pack(state));
    return out.putInt(out.capacity() - 4, checksum(out.array())).array();
  }

  /** Overwrites {@code state}, a copy of the start. */
  public static void load(byte[] bytes, Object state) {
    StateLayout layout = layoutOf(state);
    ByteBuffer in = ByteBuffer.wrap(bytes);
    if (bytes.length < HEADER_BYTES + 4 || in.getInt() != MAGIC) {
      throw new IllegalArgumentException("these bytes are not a saved position");
    }
    int version = in.getInt();
    if (version != VERSION) {
      throw new IllegalArgumentException(
          "the saved position has version %s, and this release reads %s"
              .formatted(version, VERSION));
    }
    int length = in.getInt();
    if (in.getInt(bytes.length - 4) != checksum(bytes) || length < 0 || length > in.remaining()) {
      throw damaged();
    }
    compare(
        List.of(new String(bytes, HEADER_BYTES, length, UTF_8).split("\n", -1)),
        describe(layout, state),
        "the saved position has another layout: ");
    int[] words = new int[layout.words()];
    if (in.position(HEADER_BYTES + length).remaining() != (words.length + 1) * 4) {
      throw damaged();
    }
    in.asIntBuffer().get(words);
    try {
      layout.unpack(words, 0, state);
    } catch (IndexOutOfBoundsException noSuchCode) {
      throw damaged();
    }
  }

  private static StateLayout layoutOf(Object state) {
    StateLayout layout = Positions.wholeLayout(state);
    if (layout != null) {
      return layout;
    }
    List<String> problems = new ArrayList<>();
    layout = StateLayout.salvage(state, problems);
    if (!problems.isEmpty()
        || GraphWalk.of(state).hidesMutableStateOutside(layout.ownObjects(state))) {
      throw new UnsupportedGameException(
          List.of("only a state that devices can hold can be saved; 'manyplay check' says more"));
    }
    return layout;
  }

  private static IllegalArgumentException misfit(@Nullable String reason) {
    return new IllegalArgumentException(
        "the position does not fit the start that it is saved with: " + reason);
  }

  private static IllegalArgumentException damaged() {
    return new IllegalArgumentException("the saved position is damaged or cut short");
  }

  private static int checksum(byte[] bytes) {
    CRC32 crc = new CRC32();
    crc.update(bytes, 0, bytes.length - 4);
    return (int) crc.getValue();
  }

  private static void compare(List<String> saved, List<String> ours, String lead) {
    for (int i = 0; i < Math.max(saved.size(), ours.size()); i++) {
      String was = i < saved.size() ? saved.get(i) : "nothing more";
      String is = i < ours.size() ? ours.get(i) : "nothing more";
      if (!was.equals(is)) {
        throw new IllegalArgumentException(
            "%sit has %s, where this game has %s".formatted(lead, was, is));
      }
    }
  }

  /** Returns a line for each thing that the meaning of the words depends on. */
  private static List<String> describe(StateLayout layout, Object state) {
    Object[] objects = layout.nodes(state);
    List<String> lines = new ArrayList<>(List.of("class " + state.getClass().getName()));
    for (NodeGroup group : layout.groups()) {
      StringJoiner members = new StringJoiner(",");
      for (int node : group.nodes()) {
        members.add(group.type().isArray() ? "[" + Array.getLength(objects[node]) + "]" : "1");
      }
      lines.add(group.path() + " " + group.type().getTypeName() + " " + members);
      for (Column column : group.columns()) {
        Field field = column.field();
        String name = field == null ? "[]" : "." + field.getName();
        lines.add(
            "%s%s %s%s"
                .formatted(
                    group.path(),
                    name,
                    column.type().getTypeName(),
                    codes(layout, column, objects, group.path() + name)));
      }
    }
    describeVariable(layout.variable(), objects, lines);
    // Sizes and options give the words their meaning, though they are not among them.
    layout.sharedNumbers(state).forEach((path, value) -> lines.add(path + " = " + plain(value)));
    return lines;
  }

  private static void describeVariable(
      VariableLayout layout, Object[] objects, List<String> lines) {
    layout
        .columns()
        .forEach(
            (path, column) ->
                lines.add(path + " " + column.type().getTypeName() + "*" + column.count()));
    List<@Nullable PackedReferences> pending = new ArrayList<>();
    layout.holders().forEach(holder -> pending.add(holder.references()));
    for (Container container : layout.allContainers()) {
      List<String> keys = container.keys().stream().map(key -> ((Enum<?>) key).name()).toList();
      lines.add(container.path() + " " + container.kind() + " " + container.bound() + " " + keys);
      pending.add(container.slots());
    }
    layout
        .pools()
        .forEach(pool -> pool.members.forEach(member -> pending.add(member.references())));
    for (int i = 0; i < pending.size(); i++) {
      PackedReferences packed = pending.get(i);
      if (packed != null) {
        StringJoiner targets = new StringJoiner(",", packed.path() + " to ", "");
        packed
            .referents()
            .byCode(objects)
            .forEach(target -> targets.add(nameOf(target, objects, packed.path())));
        packed.pools().forEach(pool -> targets.add(pool.type.getName() + "*" + pool.capacity));
        for (Variant variant : packed.variants()) {
          targets.add(variant.type().getName());
          variant.members().forEach(member -> pending.add(member.references()));
        }
        lines.add(targets.toString());
      }
    }
  }

  /** Returns a number in a form that no JVM or line end changes. */
  private static String plain(Object number) {
    if (number instanceof Float || number instanceof Double) {
      return Double.toHexString(((Number) number).doubleValue());
    }
    return number instanceof Character c ? Integer.toString(c) : number.toString();
  }

  private static String codes(StateLayout layout, Column column, Object[] objects, String path) {
    if (column.type().isEnum()) {
      return " "
          + Arrays.stream(column.type().getEnumConstants())
              .map(constant -> ((Enum<?>) constant).name())
              .toList();
    }
    if (!column.holdsReferences()) {
      return "";
    }
    StringJoiner targets = new StringJoiner(",", " to ", "");
    for (Object target : layout.referents(column).byCode(objects)) {
      targets.add(nameOf(target, objects, path));
    }
    return targets.toString();
  }

  private static String nameOf(@Nullable Object target, Object[] objects, String path) {
    for (int node = 0; node < objects.length; node++) {
      if (objects[node] == target) {
        return Integer.toString(node);
      }
    }
    if (target instanceof String text) {
      return '"' + text.replace("\\", "\\\\").replace("\n", "\\n").replace("\"", "\\\"") + '"';
    } else if (target == null || target instanceof Enum<?>) {
      return target instanceof Enum<?> constant ? constant.name() : "null";
    }
    throw new IllegalArgumentException(
        path
            + " can refer to constant objects, which have no names to be saved by;"
            + " make it an enum or an index");
  }
}
