package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The objects that some roots reach, by identity, apart from enums and opaque objects. It stops at
 * a collection.
 */
final class Reachable {
  private final IdentityHashMap<Object, List<Object>> referrers = new IdentityHashMap<>();

  Reachable(Collection<? extends @Nullable Object> roots) {
    this(roots, null);
  }

  /** Leaves out one object, and all that only it reaches. */
  Reachable(Collection<? extends @Nullable Object> roots, @Nullable Object barrier) {
    List<Object> found = new ArrayList<>();
    for (int i = -1; i < found.size(); i++) {
      for (Object next : i < 0 ? roots : references(found.get(i))) {
        if (next != null && next != barrier && !(next instanceof Enum) && Fields.isVisible(next)) {
          List<Object> known = referrers.computeIfAbsent(next, key -> discover(key, found));
          if (i >= 0) {
            known.add(found.get(i));
          }
        }
      }
    }
  }

  private static List<Object> discover(Object object, List<Object> found) {
    found.add(object);
    return new ArrayList<>();
  }

  /** Returns an array's elements, or the values of an object's reference fields. */
  static List<@Nullable Object> references(Object object) {
    if (object instanceof Object[] elements) {
      return Arrays.asList(elements);
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (Field field : Fields.of(object.getClass())) {
      if (!field.getType().isPrimitive() && !Fields.isTransient(field)) {
        values.add(Fields.get(field, object));
      }
    }
    return values;
  }

  Set<Object> objects() {
    return referrers.keySet();
  }

  boolean containsAny(Object[] objects) {
    for (int i = 0; i < objects.length && !referrers.isEmpty(); i++) {
      if (referrers.containsKey(objects[i])) {
        return true;
      }
    }
    return false;
  }

  /** Returns the targets, and each of these objects from which one can be reached. */
  Set<Object> leadingTo(Object[] targets) {
    List<Object> found = new ArrayList<>(Arrays.asList(targets));
    Set<Object> all = Collections.newSetFromMap(new IdentityHashMap<>(targets.length));
    for (int i = 0; i < found.size(); i++) {
      if (all.add(found.get(i))) {
        found.addAll(referrers.getOrDefault(found.get(i), List.of()));
      }
    }
    return all;
  }
}
