package dev.manyplay.internal.state;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that some roots reach, through the JDK's collections too, each with a path to it. It stops at
 * transient and {@code @Shared} fields, and lists them.
 */
public final class GraphWalk {
  /** An object, and the first way found to it. */
  public record Found(Object object, String path) {
    /** Returns whether it is a collection whose order is another in each run of the JVM. */
    public boolean hasUnstableOrder() {
      if (!JdkContainers.isUnordered(object)) {
        return false;
      }
      Set<?> keys = object instanceof Map<?, ?> map ? map.keySet() : (Set<?>) object;
      return keys.size() > 1
          && (JdkContainers.isImmutable(object)
              || object instanceof IdentityHashMap
              || keys.stream().anyMatch(GraphWalk::hashesByIdentity));
    }
  }

  /** The value of a transient or {@code @Shared} field. */
  public record Common(Field field, Object value, String path) {}

  private final List<Found> found = new ArrayList<>();
  private final List<Common> common = new ArrayList<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());

  public static GraphWalk of(Object root) {
    return new GraphWalk().from(root, root.getClass().getSimpleName());
  }

  public static GraphWalk of(@Nullable Object root, String path) {
    return new GraphWalk().from(root, path);
  }

  private static boolean hashesByIdentity(@Nullable Object key) {
    if (key instanceof Record) {
      return ClassShape.of(key).fields.stream()
          .anyMatch(
              field -> !field.getType().isPrimitive() && hashesByIdentity(Fields.get(field, key)));
    }
    return key != null && key.hashCode() == System.identityHashCode(key);
  }

  /** Keeps the walk from an object, and from all that only it reaches. */
  GraphWalk without(Object barrier) {
    seen.add(barrier);
    return this;
  }

  GraphWalk from(@Nullable Object root, String rootPath) {
    int next = found.size();
    visit(root, rootPath);
    for (; next < found.size(); next++) {
      Object object = found.get(next).object;
      // Paths are for messages, and a long chain would make them take quadratic room.
      String path = found.get(next).path;
      boolean grows = path.length() < 200;
      ClassShape shape = ClassShape.of(object);
      for (int i = 0; i < shape.common.length; i++) {
        Field field = shape.fields.get(i);
        Object value = field.getType().isPrimitive() ? null : Fields.get(field, object);
        if (value != null && shape.common[i]) {
          common.add(new Common(field, value, path + "." + field.getName()));
        } else if (value != null) {
          visit(value, grows ? path + "." + field.getName() : path);
        }
      }
      String inside = grows ? path + "[]" : path;
      parts(object).forEach(part -> visit(part, inside));
    }
    return this;
  }

  /** Goes on through the {@code @Shared} fields, and through those that they lead to. */
  GraphWalk throughShared() {
    for (int i = 0; i < common.size(); i++) {
      if (!Fields.isTransient(common.get(i).field)) {
        from(common.get(i).value, common.get(i).path);
      }
    }
    return this;
  }

  public List<Found> found() {
    return found;
  }

  public List<Common> common() {
    return common;
  }

  boolean contains(Object object) {
    return seen.contains(object);
  }

  /** Returns whether something that can change lies in a lambda or an object of the JDK. */
  boolean hidesMutableState() {
    return hidesMutableStateOutside(List.of());
  }

  boolean hidesMutableStateOutside(Collection<Object> known) {
    Set<Object> spared = Collections.newSetFromMap(new IdentityHashMap<>());
    spared.addAll(known);
    return found.stream()
        .map(Found::object)
        .anyMatch(object -> !spared.contains(object) && hidesMutableState(object));
  }

  private static boolean hidesMutableState(Object object) {
    if (JdkContainers.isImmutable(object)) {
      return parts(object).stream().anyMatch(part -> part != null && !ClassShape.of(part).constant);
    }
    ClassShape shape = ClassShape.of(object);
    return shape.base != null
        || shape.obstacle != null
        || (Fields.isOpaque(object) && !shape.constant);
  }

  private void visit(@Nullable Object object, String path) {
    // A constant of an enum has no copies, but its class may have rules.
    if (object != null
        && (object instanceof Enum || ClassShape.of(object).form != ClassShape.Form.VALUE)
        && seen.add(object)) {
      found.add(new Found(object, path));
    }
  }

  /** Returns whether only its serial form shows what an object of the JDK refers to. */
  static boolean isWrapper(Object object) {
    return object instanceof Serializable
        && !JdkContainers.isMutable(object)
        && !JdkContainers.isImmutable(object)
        && !(object instanceof EnumSet);
  }

  /** Returns what an array or an object of the JDK refers to. */
  static List<@Nullable Object> parts(Object object) {
    if (object instanceof Object[] elements) {
      return Arrays.asList(elements);
    }
    List<@Nullable Object> parts = new ArrayList<>();
    if (JdkContainers.isMutable(object)
        || JdkContainers.isImmutable(object)
        || ClassShape.of(object).base != null) {
      parts.addAll(Arrays.asList(JdkContainers.contents(object)));
      parts.add(JdkContainers.comparator(object));
    } else if (ClassShape.of(object).form == ClassShape.Form.JDK) {
      SerialForm form = SerialForm.of(object);
      parts.addAll(form == null ? List.of() : form.parts);
    }
    return parts;
  }
}
