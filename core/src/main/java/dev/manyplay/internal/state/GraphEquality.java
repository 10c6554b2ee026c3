package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Compares two object graphs by all that a device could see of them: contents, and which references
 * are the same, over all calls, if the rules compare any.
 */
final class GraphEquality {
  private final IdentityHashMap<Object, Object> partners = new IdentityHashMap<>(8);
  private final IdentityHashMap<Object, Object> taken = new IdentityHashMap<>(8);
  private final Deque<Object> pending = new ArrayDeque<>();
  private final Set<Object> statics;
  private final boolean compares;
  private final boolean readsJdkValues;
  private final IdentityHashMap<Object, List<Object>> seen = new IdentityHashMap<>(8);

  /** Pairs the nodes of two states, whatever they hold. A static object equals only itself. */
  GraphEquality(
      Object[] ones,
      Object[] others,
      Set<Object> statics,
      boolean compares,
      boolean readsJdkValues) {
    this.compares = compares;
    this.readsJdkValues = readsJdkValues;
    this.statics = statics;
    for (int i = 0; i < ones.length; i++) {
      partners.put(ones[i], others[i]);
      taken.put(others[i], ones[i]);
    }
  }

  boolean same(@Nullable Object one, @Nullable Object other) {
    boolean same = pair(one, other);
    while (same && !pending.isEmpty()) {
      same = sameContents(pending.remove(), pending.remove());
    }
    return same;
  }

  private boolean pair(@Nullable Object one, @Nullable Object other) {
    if (one == null || other == null || one instanceof Enum) {
      return one == other;
    }
    boolean collections =
        readsJdkValues && (CollectionKind.of(one) != null || CollectionKind.of(other) != null);
    if (Fields.isOpaque(one) && Fields.isOpaque(other) && !collections) {
      return sameValue(one, other);
    }
    if (one != other && (statics.contains(one) || statics.contains(other))) {
      return false;
    }
    if (!compares && !partners.containsKey(one) && !taken.containsKey(other)) {
      List<Object> equals = seen.computeIfAbsent(one, unused -> new ArrayList<>());
      if (equals.stream().noneMatch(known -> known == other)) {
        equals.add(other);
        pending.add(one);
        pending.add(other);
      }
      return one.getClass() == other.getClass();
    }
    Object partner = partners.putIfAbsent(one, other);
    if (partner != null) {
      return partner == other;
    }
    pending.add(one);
    pending.add(other);
    return taken.put(other, one) == null && one.getClass() == other.getClass();
  }

  private boolean sameValue(Object one, Object other) {
    if (!readsJdkValues
        || !(JdkValues.includes(one.getClass()) || JdkValues.includes(other.getClass()))) {
      return true;
    }
    List<?> mine = JdkValues.contents(one);
    List<?> theirs = JdkValues.contents(other);
    if (one instanceof List<?> list
        && !(JdkValues.isList(one.getClass())
            && JdkValues.isList(other.getClass())
            && JdkValues.takesNull(list) == JdkValues.takesNull((List<?>) other))) {
      return false;
    } else if (!(one instanceof List) && one.getClass() != other.getClass()) {
      return false;
    } else if (mine.isEmpty()) {
      return one.getClass().isHidden() || one.equals(other);
    }
    boolean same = mine.size() == theirs.size();
    for (int i = 0; same && i < mine.size(); i++) {
      same = pair(mine.get(i), theirs.get(i));
    }
    return same;
  }

  private boolean sameContents(Object one, Object other) {
    if (one.getClass().isArray() && !(one instanceof Object[])) {
      return Objects.deepEquals(one, other);
    }
    if (CollectionKind.of(one) != null) {
      return CollectionKind.areAlike(one, other, this::pair);
    }
    if (one instanceof Object[] ones) {
      Object[] others = (Object[]) other;
      boolean same = ones.length == others.length;
      for (int i = 0; same && i < ones.length; i++) {
        same = pair(ones[i], others[i]);
      }
      return same;
    }
    for (Field field : Fields.of(one.getClass())) {
      if (!Fields.isTransient(field)) {
        Object mine = Fields.get(field, one);
        Object theirs = Fields.get(field, other);
        if (!(field.getType().isPrimitive() ? Objects.equals(mine, theirs) : pair(mine, theirs))) {
          return false;
        }
      }
    }
    return true;
  }
}
