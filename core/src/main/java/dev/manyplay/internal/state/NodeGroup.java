package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The objects of one class that a state reaches by one path, such as all {@code units[]}. A packed
 * state holds group after group, and in a group column after column.
 *
 * @param nodes the members' places in {@link StateLayout#nodes}
 */
public record NodeGroup(String path, Class<?> type, List<Integer> nodes, List<Column> columns) {
  /**
   * The values of one field of every member, or with no field the elements of every member. A long
   * or a double takes two words, low first; an enum is its ordinal plus 1, or 0 for null.
   *
   * @param at the first word
   */
  public record Column(@Nullable Field field, Class<?> type, int at, int count) {
    /** Returns whether it holds the codes of {@link Referents}. */
    public boolean holdsReferences() {
      return !type.isPrimitive() && !type.isEnum();
    }

    public int wordsEach() {
      return wordsOf(type);
    }
  }

  static int wordsOf(Class<?> type) {
    return type == long.class || type == double.class ? 2 : 1;
  }
}
