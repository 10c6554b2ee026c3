package dev.manyplay.internal.state;

import dev.manyplay.UnsupportedGameException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies a set of objects, aliases and cycles included. The copies refer to each other where the
 * originals did, and otherwise, as in transient fields, to the same objects.
 */
public final class GraphCopier {
  private final IdentityHashMap<Object, Object> copies;

  private final Object root;

  private GraphCopier(Object root, int objects) {
    this.root = root;
    copies = new IdentityHashMap<>(objects);
  }

  /**
   * Returns a copy that refers to the same shared data, except where that leads back to the state.
   *
   * @throws UnsupportedGameException if the fields do not make a state
   */
  public static <T> T copyState(T state) {
    return copy(state, StateLayout.of(state).ownObjects(state));
  }

  /** As {@link #copyState}, for rules that no compiler has kept from writing to shared data. */
  public static <T> T copyToPlayOn(T state) {
    return copy(state, StateLayout.of(state).objectsToPlayOn(state));
  }

  /** Returns the copy of one of the objects. */
  @SuppressWarnings("unchecked") // A copy has the class of its original.
  public static <T> T copy(T root, Collection<Object> objects) {
    GraphCopier copier = new GraphCopier(root, objects.size());
    boolean records = false;
    for (Object object : objects) {
      Class<?> type = object.getClass();
      if (type.isArray()) {
        copier.copies.put(
            object, Array.newInstance(type.getComponentType(), Array.getLength(object)));
      } else if (CollectionKind.of(object) != null) {
        copier.copies.put(object, CollectionKind.copy(object));
      } else if (isMadeFromParts(object)) {
        records = true;
        copier.copies.put(object, object);
      } else {
        copier.copies.put(object, Instances.blank(type));
      }
    }
    objects.forEach(copier::fill);
    if (records) {
      // Only its constructor makes a record. It may read its components, or change them.
      objects.forEach(copier::construct);
      objects.forEach(copier::fill);
    }
    return (T) Objects.requireNonNull(copier.copies.get(root));
  }

  private @Nullable Object copyOf(@Nullable Object original) {
    return original == null ? null : copies.getOrDefault(original, original);
  }

  private void fill(Object original) {
    Object copy = Objects.requireNonNull(copies.get(original));
    if (original instanceof Object[] elements) {
      Arrays.setAll((Object[]) copy, i -> copyOf(elements[i]));
    } else if (original.getClass().isArray()) {
      System.arraycopy(original, 0, copy, 0, Array.getLength(original));
    } else if (CollectionKind.of(original) != null && !(original instanceof BitSet)) {
      CollectionKind.refill(
          copy, CollectionKind.contents(original).stream().map(this::copyOf).toArray());
    } else if (!isMadeFromParts(original)) {
      for (Field field : Fields.of(original.getClass())) {
        Fields.set(field, copy, valueFor(field, original));
      }
    }
  }

  private @Nullable Object valueFor(Field field, Object original) {
    Object value = Fields.get(field, original);
    return field.getType().isPrimitive() || Fields.isTransient(field) ? value : copyOf(value);
  }

  private static boolean isMadeFromParts(Object object) {
    return object instanceof Record
        || object instanceof Optional
        || JdkValues.isList(object.getClass());
  }

  /** A record, a constant list or an optional stands for its own copy until that has been made. */
  private void construct(@Nullable Object record) {
    if (record == null || !isMadeFromParts(record) || copies.get(record) != record) {
      return;
    } else if (!(record instanceof Record)) {
      JdkValues.contents(record).forEach(this::construct);
      copies.put(
          record,
          JdkValues.withContents(
              record, JdkValues.contents(record).stream().map(this::copyOf).toList()));
      return;
    }
    Reachable.references(record).forEach(this::construct);
    Class<?> type = record.getClass();
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    @Nullable Object[] values = new Object[components.length];
    Object copy;
    try {
      for (int i = 0; i < components.length; i++) {
        types[i] = components[i].getType();
        values[i] = valueFor(Fields.open(type.getDeclaredField(components[i].getName())), record);
      }
      Constructor<?> constructor = type.getDeclaredConstructor(types);
      constructor.setAccessible(true);
      copy = constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw refusal(type, "throws " + Objects.requireNonNullElse(e.getCause(), e));
    }
    for (Field field : Fields.of(type)) {
      Object wanted = valueFor(field, record);
      Object got = Fields.get(field, copy);
      if (got != wanted && !servesAs(got, wanted, Fields.get(field, record))) {
        throw refusal(type, "changes " + field.getName());
      }
    }
    copies.put(record, copy);
  }

  /** A defensive copy of read-only data serves, unless the rules compare objects. */
  private boolean servesAs(@Nullable Object got, @Nullable Object wanted, @Nullable Object old) {
    if (wanted == null || Fields.isOpaque(wanted)) {
      return Objects.equals(wanted, got);
    }
    Object[] none = {};
    StateLayout layout = StateLayout.of(root);
    return !layout.comparesObjects()
        && !new Reachable(Collections.singleton(old))
            .containsAny(layout.objectsToPlayOn(root).toArray())
        && new GraphEquality(none, none, Set.of(), false, layout.readsJdkValues())
            .same(wanted, got);
  }

  private static UnsupportedGameException refusal(Class<?> record, String what) {
    return new UnsupportedGameException(
        List.of(
            "the record "
                + record.getSimpleName()
                + " refers to data that changes, so each copy of a position makes it again, but its"
                + " constructor then "
                + what
                + "; move that code to a static factory method"));
  }
}
