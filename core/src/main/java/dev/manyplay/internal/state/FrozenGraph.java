package dev.manyplay.internal.state;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What some objects held at one moment. The objects are not copied, so each keeps its identity and
 * no record's constructor runs again. Thread-safe once nothing more is added.
 */
public final class FrozenGraph {
  /** For an array or a collection its clone, for another object the values of its fields. */
  private final IdentityHashMap<Object, Object> contents = new IdentityHashMap<>();

  private final @Nullable FrozenGraph earlier;

  /** Takes a graph whose view of an object comes before what the object holds now. */
  public FrozenGraph(@Nullable FrozenGraph earlier) {
    this.earlier = earlier;
  }

  /** Freezes all that a value reaches, apart from enums and opaque objects. */
  public void add(@Nullable Object root) {
    List<@Nullable Object> found = new ArrayList<>();
    found.add(root);
    for (int i = 0; i < found.size(); i++) {
      Object next = found.get(i);
      if (next != null && !(next instanceof Enum) && Fields.isVisible(next) && !contains(next)) {
        Object held = contents(next);
        contents.put(next, held);
        for (int j = 0; held instanceof Object[] values && j < values.length; j++) {
          found.add(values[j]);
        }
      }
    }
  }

  public boolean contains(Object object) {
    return contents.containsKey(object);
  }

  /** Returns an array's elements, in an array of its class that nobody may change. */
  public Object elements(Object array) {
    return contents(array);
  }

  /** Returns a copy of a collection, which nobody may change. */
  public Object collection(Object collection) {
    return contents(collection);
  }

  public @Nullable Object get(Field field, Object owner) {
    return ((Object[]) contents(owner))[Fields.of(owner.getClass()).indexOf(field)];
  }

  /** Returns whether every object still holds what it did. */
  public boolean isUnchanged() {
    for (Map.Entry<Object, Object> entry : contents.entrySet()) {
      if (!holds(entry.getKey(), entry.getValue())) {
        return false;
      }
    }
    return true;
  }

  private static boolean holds(Object object, Object held) {
    if (CollectionKind.of(object) != null) {
      return CollectionKind.areAlike(object, held, (one, other) -> one == other);
    }
    if (!(held instanceof Object[] then)) {
      return Objects.deepEquals(object, held);
    }
    List<Field> fields = Fields.of(object.getClass());
    @Nullable Object[] now = object instanceof Object[] elements ? elements : values(object);
    for (int i = 0; i < then.length; i++) {
      boolean boxed = !fields.isEmpty() && fields.get(i).getType().isPrimitive();
      if (then[i] != now[i] && !(boxed && then[i].equals(now[i]))) {
        return false;
      }
    }
    return true;
  }

  private Object contents(Object object) {
    Object held = contents.get(object);
    if (held != null) {
      return held;
    } else if (earlier != null) {
      return earlier.contents(object);
    } else if (CollectionKind.of(object) != null) {
      return CollectionKind.copy(object);
    } else if (!object.getClass().isArray()) {
      return values(object);
    }
    int length = Array.getLength(object);
    Object clone = Array.newInstance(object.getClass().getComponentType(), length);
    System.arraycopy(object, 0, clone, 0, length);
    return clone;
  }

  private static @Nullable Object[] values(Object object) {
    List<Field> fields = Fields.of(object.getClass());
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = Fields.isTransient(fields.get(i)) ? null : Fields.get(fields.get(i), object);
    }
    return values;
  }
}
