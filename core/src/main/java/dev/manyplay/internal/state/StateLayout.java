package dev.manyplay.internal.state;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.state.Group.Column;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Where each field of a state lies in its packed words. Immutable, so thread-safe. */
public final class StateLayout {
  private static final int FEW_NODES = 16;
  private static final @Nullable Object[] NO_CONSTANTS = {};
  private static final ClassValue<AtomicReference<@Nullable StateLayout>> LATEST =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable StateLayout> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  record SharedField(int node, Field field, String path) {}

  /** One field of one node, or with no field all its elements. */
  private record Step(int node, @Nullable Field field, Class<?> type, int at) {}

  private final Node[] nodes;
  private final List<Group> groups;
  private final List<SharedField> shared;
  private final Step[] steps;
  private final int words;
  private final int bytes;

  StateLayout(
      List<Node> nodes, List<Group> groups, List<SharedField> shared, int words, int bytes) {
    this.nodes = nodes.toArray(new Node[0]);
    this.groups = List.copyOf(groups);
    this.shared = List.copyOf(shared);
    this.words = words;
    this.bytes = bytes;
    this.steps =
        groups.stream()
            .<Step>mapMulti(
                (group, out) -> {
                  for (Column column : group.columns()) {
                    int at = column.at();
                    for (int node : group.nodes()) {
                      out.accept(new Step(node, column.field(), column.type(), at));
                      int count = column.field() == null ? nodes.get(node).length() : 1;
                      at += count * column.wordsEach();
                    }
                  }
                })
            .toArray(Step[]::new);
  }

  /**
   * Returns the layout of an instance.
   *
   * @throws UnsupportedGameException if its fields do not make a state
   */
  public static StateLayout of(Object state) {
    AtomicReference<@Nullable StateLayout> latest = LATEST.get(state.getClass());
    StateLayout layout = latest.get();
    if (layout == null || !layout.fits(state)) {
      List<String> problems = new ArrayList<>();
      layout = salvage(state, problems);
      if (!problems.isEmpty()) {
        throw new UnsupportedGameException(problems);
      }
      latest.set(layout);
    }
    return layout;
  }

  /**
   * Returns the layout of those fields that can be state, and lists what is wrong with the rest. It
   * serves only to go on and find the problems in the code too.
   */
  public static StateLayout salvage(Object state, List<String> problems) {
    return LayoutBuilder.build(state, problems);
  }

  /** Returns the length of a packed state. */
  public int words() {
    return words;
  }

  /** Returns the size of the state's values in Java. */
  public int bytes() {
    return bytes;
  }

  public List<Group> groups() {
    return groups;
  }

  /** Returns whether an instance has this layout's classes and array lengths. */
  public boolean fits(Object state) {
    return collect(state, new Object[nodes.length]) == null;
  }

  /**
   * Returns the objects of an instance, the root first.
   *
   * @throws IllegalArgumentException if it has another shape, naming the field
   */
  public Object[] nodes(Object state) {
    Object[] objects = new Object[nodes.length];
    String mismatch = collect(state, objects);
    if (mismatch != null) {
      throw new IllegalArgumentException(mismatch);
    }
    return objects;
  }

  public int[] pack(Object state) {
    int[] packed = new int[words];
    pack(state, packed, 0);
    return packed;
  }

  /** Writes {@link #words} words, or throws as {@link #nodes} does. */
  public void pack(Object state, int[] to, int at) {
    Object[] objects = nodes(state);
    try {
      for (Step step : steps) {
        if (step.field == null) {
          Packing.packArray(objects[step.node], to, at + step.at);
        } else {
          Packing.packField(step.field, objects[step.node], to, at + step.at);
        }
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read an opened field", e);
    }
  }

  public void unpack(int[] from, int at, Object state) {
    Object[] objects = nodes(state);
    try {
      for (Step step : steps) {
        if (step.field == null) {
          Packing.unpackArray(
              from,
              at + step.at,
              objects[step.node],
              step.type.isPrimitive() ? NO_CONSTANTS : Packing.constantsByCode(step.type));
        } else {
          Packing.unpackField(from, at + step.at, step.field, objects[step.node]);
        }
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot write an opened field", e);
    }
  }

  public long hash(Object state) {
    long hash = words;
    for (int word : pack(state)) {
      hash = (hash ^ Integer.toUnsignedLong(word)) * 0xD6E8_FEB8_6659_FD93L + 1;
      hash = (hash ^ (hash >>> 32)) * 0xD6E8_FEB8_6659_FD93L;
      hash ^= hash >>> 32;
    }
    return hash;
  }

  /**
   * Returns the path of a shared field whose contents differ between two instances, or null. It is
   * quick where both refer to the same objects.
   */
  public @Nullable String sharedDifference(Object one, Object other) {
    if (shared.isEmpty()) {
      return null;
    }
    Object[] ones = nodes(one);
    Object[] others = nodes(other);
    for (SharedField field : shared) {
      if (!GraphEquality.same(
          Fields.get(field.field, ones[field.node]), Fields.get(field.field, others[field.node]))) {
        return field.path;
      }
    }
    return null;
  }

  static String aliasing(String path, String twin) {
    return path + " is the same object as " + twin + "; give each its own, or mark it @Shared";
  }

  private @Nullable String collect(Object state, Object[] objects) {
    for (int i = 0; i < nodes.length; i++) {
      Node node = nodes[i];
      Field field = node.field();
      Object value;
      if (i == 0) {
        value = state;
      } else if (field == null) {
        value = ((Object[]) objects[node.parent()])[node.element()];
      } else {
        value = Fields.get(field, objects[node.parent()]);
      }
      if (value == null || value.getClass() != node.type()) {
        String found = value == null ? "null" : "a " + value.getClass().getTypeName();
        return node.path() + " is " + found + ", not a " + node.type().getTypeName();
      }
      if (node.length() >= 0 && Array.getLength(value) != node.length()) {
        return node.path() + " has length " + Array.getLength(value) + ", not " + node.length();
      }
      objects[i] = value;
    }
    return findAlias(objects);
  }

  private @Nullable String findAlias(Object[] objects) {
    if (objects.length <= FEW_NODES) {
      for (int i = 1; i < objects.length; i++) {
        for (int j = 0; j < i; j++) {
          if (objects[i] == objects[j]) {
            return aliasing(nodes[i].path(), nodes[j].path());
          }
        }
      }
      return null;
    }
    IdentityHashMap<Object, Node> seen = new IdentityHashMap<>(objects.length);
    for (int i = 0; i < objects.length; i++) {
      Node twin = seen.put(objects[i], nodes[i]);
      if (twin != null) {
        return aliasing(nodes[i].path(), twin.path());
      }
    }
    return null;
  }
}
