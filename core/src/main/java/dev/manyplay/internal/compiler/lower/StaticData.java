package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.GraphCopier;
import dev.manyplay.internal.state.GraphEquality;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Snapshots of the static fields, and fields of enum constants, that a kernel reads. Thread-safe
 * once lowering has ended.
 */
public final class StaticData {
  private record Key(Field field, @Nullable Object owner) {}

  private record Watch(Field field, @Nullable Object owner, @Nullable Object snapshot) {}

  private final GraphCopier copier;
  private final Map<Key, @Nullable Object> snapshots = new HashMap<>();
  private final List<Watch> changeable = new ArrayList<>();

  public StaticData(GraphCopier copier) {
    this.copier = copier;
  }

  @Nullable Object read(Field field, @Nullable Object owner) {
    Key key = new Key(field, owner);
    if (!snapshots.containsKey(key)) {
      Object value = Fields.get(Fields.open(field), owner);
      Object snapshot = value == null ? null : copier.copy(value);
      snapshots.put(key, snapshot);
      if (snapshot != value || !Fields.isFinal(field)) {
        changeable.add(new Watch(field, owner, snapshot));
      }
    }
    return snapshots.get(key);
  }

  /** Returns whether the kernel reads a static field, with a null owner, or a constant's field. */
  public boolean isRead(Field field, @Nullable Object owner) {
    return snapshots.containsKey(new Key(field, owner));
  }

  /** Returns the classes whose fields the kernel reads. */
  public List<Class<?>> owners() {
    return snapshots.keySet().stream()
        .<Class<?>>map(key -> key.field.getDeclaringClass())
        .distinct()
        .toList();
  }

  /** Returns what the kernel read from a field. */
  public @Nullable Object snapshot(Field field, @Nullable Object owner) {
    return snapshots.get(new Key(field, owner));
  }

  /** Returns whether the host has left all of it unchanged. */
  public boolean isCurrent() {
    for (Watch watch : changeable) {
      if (!GraphEquality.same(watch.snapshot, Fields.get(watch.field, watch.owner))) {
        return false;
      }
    }
    return true;
  }
}
