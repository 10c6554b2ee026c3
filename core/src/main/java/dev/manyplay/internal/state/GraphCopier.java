package dev.manyplay.internal.state;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Copies object graphs, aliases and cycles included, without running constructors. Enums, objects
 * of the JDK and the values of transient fields are referred to, not copied. One thread at a time.
 */
public final class GraphCopier {
  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();
  private final Deque<Object> unfilled = new ArrayDeque<>();
  private final boolean copyShared;

  private GraphCopier(boolean copyShared) {
    this.copyShared = copyShared;
  }

  /** Returns a copy that refers to the same shared data. */
  public static <T> T copyState(T original) {
    return new GraphCopier(false).copy(original);
  }

  /** Returns a copier that copies shared data too, and each object once over all its calls. */
  public static GraphCopier deep() {
    return new GraphCopier(true);
  }

  /** Returns whether devices can see nothing of an object. */
  public static boolean isOpaque(Object object) {
    Class<?> type = object.getClass();
    return !type.isArray()
        && !(object instanceof Enum)
        && (Fields.isPlatform(type) || type.isHidden());
  }

  @SuppressWarnings("unchecked") // A copy has the class of its original.
  public <T> T copy(T original) {
    Object copy = shell(original);
    while (!unfilled.isEmpty()) {
      fill(unfilled.remove(), unfilled.remove());
    }
    return (T) Objects.requireNonNull(copy);
  }

  private @Nullable Object shell(@Nullable Object original) {
    if (original == null || original instanceof Enum || isOpaque(original)) {
      return original;
    }
    Object copy = copies.get(original);
    if (copy == null) {
      Class<?> type = original.getClass();
      if (type.isRecord()) {
        copy = construct(original);
      } else {
        copy =
            type.isArray()
                ? Array.newInstance(type.getComponentType(), Array.getLength(original))
                : Instances.blank(type);
        fillNowOrLater(original, copy);
      }
      copies.put(original, copy);
    }
    return copy;
  }

  private void fillNowOrLater(Object original, Object copy) {
    if (original.getClass().isArray() && !(original instanceof Object[])) {
      System.arraycopy(original, 0, copy, 0, Array.getLength(original));
    } else {
      unfilled.add(original);
      unfilled.add(copy);
    }
  }

  private void fill(Object original, Object copy) {
    if (original instanceof Object[] elements) {
      for (int i = 0; i < elements.length; i++) {
        Array.set(copy, i, shell(elements[i]));
      }
      return;
    }
    for (Field field : Fields.of(original.getClass())) {
      Object value = Fields.get(field, original);
      boolean kept = Fields.isTransient(field) || (!copyShared && Fields.isShared(field));
      Fields.set(field, copy, kept ? value : shell(value));
    }
  }

  /**
   * Only its constructor can set a record's fields, and it may look at them, so they come first.
   */
  private Object construct(Object record) {
    RecordComponent[] components = record.getClass().getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] values = new Object[components.length];
    try {
      for (int i = 0; i < components.length; i++) {
        Field field = Fields.open(record.getClass().getDeclaredField(components[i].getName()));
        Object value = Fields.get(field, record);
        types[i] = field.getType();
        values[i] = value == null ? null : copy(value);
      }
      Constructor<?> constructor = record.getClass().getDeclaredConstructor(types);
      constructor.setAccessible(true);
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          "cannot copy the record " + record.getClass().getName(), e);
    }
  }
}
