package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A field of a state's node, or with no field one of its elements. The root has no parent: -1. */
record Edge(int parent, @Nullable Field field, int element, String path) {
  @Nullable Object follow(Object[] nodes) {
    if (field != null) {
      return Fields.get(field, nodes[parent]);
    }
    return nodes[parent] instanceof List<?> list
        ? list.get(element)
        : ((Object[]) nodes[parent])[element];
  }
}
