package dev.manyplay.internal.state;

import java.io.InvalidObjectException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What {@link GraphOutput} writes for objects that serialisation would refuse or change. */
@SuppressWarnings("ArrayRecordComponent")
final class StandIns {
  private StandIns() {}

  sealed interface StandIn extends Serializable {
    Object resolve() throws InvalidObjectException;
  }

  /** An object whose fields follow later in the stream. */
  record Blank(Class<?> type) implements StandIn {
    @Override
    public Object resolve() {
      return Instances.blank(type);
    }
  }

  record OfStatic(StaticPaths.Route route) implements StandIn {
    @Override
    public Object resolve() throws InvalidObjectException {
      return route.follow();
    }
  }

  record OfOptional(@Nullable Object value) implements StandIn {
    @Override
    public Object resolve() {
      return Optional.ofNullable(value);
    }
  }

  record OfPath(String text) implements StandIn {
    @Override
    public Object resolve() {
      return Path.of(text);
    }
  }

  record OfRecord(Class<?> type, @Nullable Object[] values) implements StandIn {
    static @Nullable Object[] componentsOf(Object record) {
      return Arrays.stream(record.getClass().getRecordComponents())
          .map(component -> Fields.get(fieldOf(component), record))
          .toArray();
    }

    private static Field fieldOf(RecordComponent component) {
      return Fields.of(component.getDeclaringRecord()).stream()
          .filter(field -> field.getName().equals(component.getName()))
          .findFirst()
          .orElseThrow();
    }

    /** Only its constructor can make a record, and that may do more than store. */
    @Override
    public Object resolve() throws InvalidObjectException {
      RecordComponent[] components = type.getRecordComponents();
      Object made;
      try {
        Constructor<?> constructor =
            type.getDeclaredConstructor(
                Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        constructor.setAccessible(true);
        made = constructor.newInstance(values);
      } catch (ReflectiveOperationException e) {
        throw unmade("throws " + Objects.requireNonNullElse(e.getCause(), e));
      }
      @Nullable Object[] stored = componentsOf(made);
      for (int i = 0; i < stored.length; i++) {
        if (!Objects.deepEquals(stored[i], values[i])) {
          throw unmade("changes " + components[i].getName());
        }
      }
      return made;
    }

    private InvalidObjectException unmade(String why) {
      return new InvalidObjectException(
          "a %s cannot be made again: its constructor %s (a static factory method would not)"
              .formatted(type.getName(), why));
    }
  }

  /**
   * A {@code HashMap}, or without values a {@code HashSet}. Rules may depend on its order, and so
   * on the size of its table, which serialisation does not keep.
   */
  record OfHashTable(@Nullable Object[] keys, @Nullable Object @Nullable [] values)
      implements StandIn {
    private static final int USUAL_CAPACITY = 16;
    private static final int TRIED_CAPACITY = 1 << 16;

    @Override
    public Object resolve() {
      Object usual = withCapacity(USUAL_CAPACITY);
      Object table = usual;
      for (int capacity = 1; !isInOrder(table); capacity *= 2) {
        if (capacity > Math.max(TRIED_CAPACITY, 4L * keys.length)) {
          // Its keys hash by identity, so its order was never the same in two JVMs.
          return usual;
        }
        table = withCapacity(capacity);
      }
      return table;
    }

    private Object withCapacity(int capacity) {
      if (values == null) {
        Set<@Nullable Object> set = new HashSet<>(capacity);
        set.addAll(Arrays.asList(keys));
        return set;
      }
      Map<@Nullable Object, @Nullable Object> map = new HashMap<>(capacity);
      for (int i = 0; i < keys.length; i++) {
        map.put(keys[i], values[i]);
      }
      return map;
    }

    private boolean isInOrder(Object table) {
      Iterator<?> order =
          (table instanceof Map<?, ?> map ? map.keySet() : (Set<?>) table).iterator();
      return Arrays.stream(keys).allMatch(key -> order.hasNext() && order.next() == key);
    }
  }
}
