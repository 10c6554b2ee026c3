package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares two object graphs by all that a device could see of them. */
public final class GraphEquality {
  private final IdentityHashMap<Object, Object> partners = new IdentityHashMap<>(8);
  private final IdentityHashMap<Object, Object> taken = new IdentityHashMap<>(8);
  private final Deque<Object> pending = new ArrayDeque<>();

  private GraphEquality() {}

  /** Compares contents and aliasing; a boxed primitive at the top is compared by value. */
  public static boolean same(@Nullable Object one, @Nullable Object other) {
    if (one == other) {
      return true;
    }
    if (one instanceof Number || one instanceof Boolean || one instanceof Character) {
      return one.equals(other);
    }
    if (one != null && isPrimitiveArray(one.getClass())) {
      return Objects.deepEquals(one, other);
    }
    GraphEquality walk = new GraphEquality();
    boolean same = walk.pair(one, other);
    while (same && !walk.pending.isEmpty()) {
      same = walk.sameContents(walk.pending.remove(), walk.pending.remove());
    }
    return same;
  }

  private static boolean isPrimitiveArray(Class<?> type) {
    return type.isArray() && type.getComponentType().isPrimitive();
  }

  private boolean pair(@Nullable Object one, @Nullable Object other) {
    if (one == null || other == null || one instanceof Enum) {
      return one == other;
    }
    if (one == other || (GraphCopier.isOpaque(one) && GraphCopier.isOpaque(other))) {
      return true;
    }
    Object partner = partners.putIfAbsent(one, other);
    if (partner != null) {
      return partner == other;
    }
    pending.add(one);
    pending.add(other);
    return taken.put(other, one) == null && one.getClass() == other.getClass();
  }

  private boolean sameContents(Object one, Object other) {
    if (isPrimitiveArray(one.getClass())) {
      return Objects.deepEquals(one, other);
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
