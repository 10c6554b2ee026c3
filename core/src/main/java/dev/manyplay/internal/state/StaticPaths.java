package dev.manyplay.internal.state;

import java.io.InvalidObjectException;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Names the objects that a game's static finals reach, so that another JVM finds its own. Rules may
 * compare such objects by identity.
 */
final class StaticPaths {
  /**
   * The way to an object.
   *
   * @param parent null for a static field
   * @param owner the class that declares the field; null if the step is an index or a key
   */
  record Route(@Nullable Route parent, @Nullable Class<?> owner, Object step)
      implements Serializable {
    Object follow() throws InvalidObjectException {
      Object from = parent == null ? null : parent.follow();
      Object found = null;
      if (owner != null) {
        try {
          found = Fields.get(Fields.open(owner.getDeclaredField((String) step)), from);
        } catch (NoSuchFieldException e) {
          throw missing();
        }
      } else if (from instanceof Map<?, ?> map) {
        found = map.get(step);
      } else if (from instanceof List<?> list && (int) step < list.size()) {
        found = list.get((int) step);
      } else if (from instanceof Object[] array && (int) step < array.length) {
        found = array[(int) step];
      }
      if (found == null) {
        throw missing();
      }
      return found;
    }

    private InvalidObjectException missing() {
      return new InvalidObjectException(
          "there is no " + this + " here; statics must be filled by their class's initialiser");
    }

    @Override
    public String toString() {
      return owner == null
          ? parent + "[" + step + "]"
          : (parent == null ? owner.getName() : parent) + "." + step;
    }
  }

  private final IdentityHashMap<Object, Route> routes = new IdentityHashMap<>();
  private final Queue<Object> unvisited = new ArrayDeque<>();

  StaticPaths(@Nullable Object position) {
    if (position == null) {
      return;
    }
    for (Field field : GraphSurvey.of(position).reach().statics().keySet()) {
      if (Fields.isFinal(field)) {
        add(GraphSurvey.valueOf(field), null, field.getDeclaringClass(), field.getName());
      }
    }
    while (!unvisited.isEmpty()) {
      visit(unvisited.remove());
    }
  }

  @Nullable Route routeTo(Object object) {
    return routes.get(object);
  }

  private void visit(Object object) {
    Route route = routes.get(object);
    if (object instanceof Object[] || object instanceof List) {
      Object[] elements = object instanceof List<?> list ? list.toArray() : (Object[]) object;
      for (int i = 0; i < elements.length; i++) {
        add(elements[i], route, null, i);
      }
    } else if (object instanceof Map<?, ?> map) {
      map.forEach(
          (key, value) -> {
            if (key != null && GraphOutput.isPlainValue(key)) {
              add(value, route, null, key);
            }
          });
    } else if (!Fields.isOpaque(object)) {
      for (Field field : Fields.of(object.getClass())) {
        add(Fields.get(field, object), route, field.getDeclaringClass(), field.getName());
      }
    }
  }

  private void add(
      @Nullable Object object, @Nullable Route parent, @Nullable Class<?> owner, Object step) {
    // An enum needs no route, but what its fields hold does.
    if (object != null
        && (object instanceof Enum || !GraphOutput.isPlainValue(object))
        && routes.putIfAbsent(object, new Route(parent, owner, step)) == null) {
      unvisited.add(object);
    }
  }
}
