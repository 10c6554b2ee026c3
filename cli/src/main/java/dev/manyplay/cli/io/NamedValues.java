package dev.manyplay.cli.io;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Named values in order: a JSON object, or a row of a table. A value is null, a number, boolean,
 * string or enum, or an array, collection or {@code NamedValues} of such values.
 */
public final class NamedValues {
  final Map<String, @Nullable Object> values = new LinkedHashMap<>();

  public NamedValues put(String name, @Nullable Object value) {
    values.put(name, value);
    return this;
  }

  /** Returns the elements of an array or collection, and null for any other value. */
  static @Nullable List<@Nullable Object> elementsOf(@Nullable Object value) {
    if (value instanceof Collection<?> collection) {
      return new ArrayList<>(collection);
    }
    if (value == null || !value.getClass().isArray()) {
      return null;
    }
    List<@Nullable Object> elements = new ArrayList<>();
    for (int i = 0; i < Array.getLength(value); i++) {
      elements.add(Array.get(value, i));
    }
    return elements;
  }

  /** Returns one value for each column: an array spreads out, and a collection becomes text. */
  Map<String, @Nullable Object> flat() {
    Map<String, @Nullable Object> columns = new LinkedHashMap<>();
    values.forEach(
        (name, value) -> {
          List<@Nullable Object> elements = elementsOf(value);
          if (elements == null) {
            columns.put(name, value);
          } else if (value instanceof Collection<?>) {
            columns.put(name, String.join(" ", elements.stream().map(String::valueOf).toList()));
          } else {
            for (int i = 0; i < elements.size(); i++) {
              columns.put(name + "_" + i, elements.get(i));
            }
          }
        });
    return columns;
  }
}
