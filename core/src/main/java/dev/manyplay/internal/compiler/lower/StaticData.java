package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.LambdaOrigins;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.FrozenGraph;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Snapshots of the static fields, and fields of enum constants, that a kernel reads. Thread-safe
 * once lowering has ended.
 */
public final class StaticData {
  private record Key(Field field, @Nullable Object owner) {}

  private final FrozenGraph graph;
  private final LambdaOrigins lambdas = new LambdaOrigins();
  private final Substitutions substitutions = new Substitutions();
  private final CountedBounds bounds = new CountedBounds();
  private final Map<Key, @Nullable Object> snapshots = new HashMap<>();
  private final List<Key> assignable = new ArrayList<>();

  /** Takes the frozen workspaces, so that an object which both reach has one contents. */
  public StaticData(FrozenGraph workspaces) {
    graph = new FrozenGraph(workspaces);
  }

  /** Returns the contents of all that the kernel reaches, its workspaces included. */
  public FrozenGraph graph() {
    return graph;
  }

  /** Returns where the lambdas that the kernel calls were made. */
  public LambdaOrigins lambdas() {
    return lambdas;
  }

  public Substitutions substitutions() {
    return substitutions;
  }

  public CountedBounds bounds() {
    return bounds;
  }

  /** Returns the array that an enum's {@code values()} copies, which its twin then has too. */
  @Nullable Object readConstants(Class<?> type) {
    return Arrays.stream(type.getDeclaredFields())
        .filter(StaticData::holdsConstants)
        .findFirst()
        .map(field -> read(field, null))
        .orElse(null);
  }

  public static boolean holdsConstants(Field field) {
    return field.isSynthetic() && field.getType() == field.getDeclaringClass().arrayType();
  }

  @Nullable Object read(Field field, @Nullable Object owner) {
    Key key = new Key(field, owner);
    if (!snapshots.containsKey(key)) {
      Object value = Fields.get(Fields.open(field), owner);
      graph.add(value);
      snapshots.put(key, value);
      if (!Fields.isFinal(field)) {
        assignable.add(key);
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
    for (Key key : assignable) {
      Object then = snapshots.get(key);
      Object now = Fields.get(key.field, key.owner);
      if (key.field.getType().isPrimitive() ? !Objects.equals(then, now) : then != now) {
        return false;
      }
    }
    return graph.isUnchanged();
  }
}
