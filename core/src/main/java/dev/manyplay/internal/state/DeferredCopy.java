package dev.manyplay.internal.state;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A position as it was at one moment, taken without the analysis that a class's first copy needs.
 *
 * <p>In a {@link Positions#isRigid rigid} position only numbers change. So it is enough to note
 * them now, and to write them over a copy that is made later, while the position is in use.
 */
public final class DeferredCopy<T> {
  private final T position;

  /** For each object, its array's contents or its fields' values; empty if the copy is made. */
  private final IdentityHashMap<Object, Object> contents = new IdentityHashMap<>();

  /** Copies the position at once, unless that would be slow and need not be. */
  public DeferredCopy(T source) {
    if (Positions.isAnalysed(source.getClass()) || !Positions.isRigid(source)) {
      position = Positions.copy(source);
    } else {
      position = source;
      note(source);
    }
  }

  /** Returns the copy. Call it once, on any thread. */
  public T finish() {
    if (contents.isEmpty()) {
      return position;
    }
    T copy = Positions.copy(position);
    restore(position, copy);
    return copy;
  }

  private void note(Object object) {
    if (contents.containsKey(object)) {
      return;
    } else if (object.getClass().isArray()) {
      int length = Array.getLength(object);
      Object elements = Array.newInstance(object.getClass().getComponentType(), length);
      System.arraycopy(object, 0, elements, 0, length);
      contents.put(object, elements);
      return;
    }
    @Nullable Object[] values = new Object[Fields.of(object.getClass()).size()];
    contents.put(object, values);
    int at = 0;
    for (Field field : Fields.of(object.getClass())) {
      Object value = Fields.get(field, object);
      values[at++] = value;
      if (!Positions.isNumber(field.getType())) {
        note(Objects.requireNonNull(value));
      }
    }
  }

  private void restore(Object original, Object copy) {
    Object noted = contents.remove(original);
    if (noted == null || copy == original) {
      return;
    } else if (copy.getClass().isArray()) {
      System.arraycopy(noted, 0, copy, 0, Array.getLength(copy));
      return;
    }
    int at = 0;
    for (Field field : Fields.of(copy.getClass())) {
      Object value = ((Object[]) noted)[at++];
      if (Positions.isNumber(field.getType())) {
        Fields.set(field, copy, value);
      } else {
        restore(value, Objects.requireNonNull(Fields.get(field, copy)));
      }
    }
  }
}
