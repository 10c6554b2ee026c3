package dev.manyplay.internal.state;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * All that a reference which changes may point at. Its code in a packed state is 0 for null, and
 * else counts from 1 through some nodes of the state and then some constants.
 */
public final class Referents {
  private final int[] nodes;
  private final List<Object> constants;
  private final IdentityHashMap<Object, Integer> codes = new IdentityHashMap<>();

  Referents(int[] nodes, List<Object> constants) {
    this.nodes = nodes;
    this.constants = constants;
    constants.forEach(constant -> codes.put(constant, 1 + nodes.length + codes.size()));
  }

  /** Returns what each code stands for in the state with these nodes. */
  public List<@Nullable Object> byCode(Object[] objects) {
    List<@Nullable Object> all = new ArrayList<>();
    for (int code = 0; code <= nodes.length + constants.size(); code++) {
      all.add(decode(code, objects));
    }
    return all;
  }

  @Nullable Object decode(int code, Object[] objects) {
    if (code == 0) {
      return null;
    }
    return code <= nodes.length ? objects[nodes[code - 1]] : constants.get(code - 1 - nodes.length);
  }

  /** Returns the code of an object, or -1 if it has none. */
  int encode(@Nullable Object value, Object[] objects) {
    if (value == null) {
      return 0;
    }
    for (int i = 0; i < nodes.length; i++) {
      if (objects[nodes[i]] == value) {
        return i + 1;
      }
    }
    return codes.getOrDefault(value, -1);
  }

  boolean hasConstant(Object object) {
    return codes.containsKey(object);
  }

  /** Returns how many codes there are, that of null included. */
  int codes() {
    return 1 + nodes.length + constants.size();
  }

  Referents withConstants(UnaryOperator<Object> change) {
    return new Referents(nodes, constants.stream().map(change).toList());
  }
}
