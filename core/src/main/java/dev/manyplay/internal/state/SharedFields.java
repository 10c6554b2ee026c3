package dev.manyplay.internal.state;

import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The fields of a state that positions have in common, and that are not packed. Thread-safe. */
final class SharedFields {
  /** The values of the shared fields of some instance, and all that they reach. */
  private record SharedData(List<@Nullable Object> roots, Reachable reachable) {}

  private final List<Edge> numbers = new ArrayList<>();
  final List<Edge> references = new ArrayList<>();
  private final Set<Object> statics;
  private final boolean compares;
  private final boolean readsJdkValues;

  /** Spares a walk over the shared data for each of the positions that have it in common. */
  private volatile WeakReference<@Nullable SharedData> latestShared = new WeakReference<>(null);

  SharedFields(LayoutBuilder from, boolean compares) {
    for (Edge edge : from.shared) {
      Field field = Objects.requireNonNull(edge.field());
      (field.getType().isPrimitive() ? numbers : references).add(edge);
    }
    references.addAll(from.toStatics);
    references.addAll(from.toImmutables);
    statics = from.statics;
    this.compares = compares;
    readsJdkValues = from.access.readsJdkValues;
  }

  boolean isEmpty() {
    return numbers.isEmpty() && references.isEmpty();
  }

  /** Takes the nodes of two instances, and returns the path of a field that differs, or null. */
  @Nullable String difference(Object[] ones, Object[] others) {
    for (Edge edge : numbers) {
      if (!Objects.equals(edge.follow(ones), edge.follow(others))) {
        return edge.path();
      }
    }
    if (areRootsOf(roots(ones), others)) {
      Reachable shared = reachable(ones);
      if (!shared.containsAny(ones) && !shared.containsAny(others)) {
        return null;
      }
    }
    GraphEquality equality = new GraphEquality(ones, others, statics, compares, readsJdkValues);
    for (Edge edge : references) {
      if (!equality.same(edge.follow(ones), edge.follow(others))) {
        return edge.path();
      }
    }
    return null;
  }

  Map<String, Object> numbersOf(Object[] objects) {
    Map<String, Object> values = new TreeMap<>();
    for (Edge edge : numbers) {
      values.put(edge.path(), Objects.requireNonNull(edge.follow(objects)));
    }
    return values;
  }

  List<@Nullable Object> roots(Object[] objects) {
    List<@Nullable Object> roots = new ArrayList<>(references.size());
    for (Edge edge : references) {
      roots.add(edge.follow(objects));
    }
    return roots;
  }

  private boolean areRootsOf(List<@Nullable Object> roots, Object[] objects) {
    for (int i = 0; i < roots.size(); i++) {
      if (roots.get(i) != references.get(i).follow(objects)) {
        return false;
      }
    }
    return true;
  }

  Reachable reachable(Object[] objects) {
    SharedData data = latestShared.get();
    if (data == null || !areRootsOf(data.roots, objects)) {
      List<@Nullable Object> roots = roots(objects);
      data = new SharedData(roots, new Reachable(roots));
      latestShared = new WeakReference<>(data);
    }
    return data.reachable;
  }
}
