package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.CollectionCalls;
import dev.manyplay.internal.compiler.collections.BoundedBits;
import dev.manyplay.internal.compiler.collections.BoundedDeque;
import dev.manyplay.internal.compiler.collections.BoundedList;
import dev.manyplay.internal.compiler.collections.OrdinalMap;
import dev.manyplay.internal.compiler.collections.OrdinalSet;
import dev.manyplay.internal.state.CollectionKind;
import dev.manyplay.internal.state.FrozenGraph;
import dev.manyplay.internal.state.JdkValues;
import dev.manyplay.internal.state.VariableLayout.Container;
import java.util.BitSet;
import java.util.Collection;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The substitute of each collection that exists before a kernel runs, and that it reaches. */
public final class Substitutions {
  private final IdentityHashMap<Object, Object> substitutes = new IdentityHashMap<>();
  private final IdentityHashMap<Object, Container> containers = new IdentityHashMap<>();

  /** Returns a collection's substitute, or null. One of a state is empty, and has new room. */
  public @Nullable Object of(Object collection, CollectionCalls.Sizer sizer) {
    Container home = containers.get(collection);
    return home == null || home.kind().hasKeys()
        ? substitutes.get(collection)
        : empty(home.kind(), sizer.bound(home.place(), home.bound()), home.place(), new Object[0]);
  }

  /** Returns an empty substitute, since a state is loaded before it is used. */
  Object inState(Object collection, Container home) {
    containers.put(collection, home);
    return substitutes.computeIfAbsent(collection, key -> empty(home));
  }

  /** Returns null for another object, and for a collection that holds what can change. */
  @SuppressWarnings("unchecked") // Each kind gets a substitute of its own interface.
  @Nullable Object constant(Object collection, FrozenGraph graph) {
    CollectionKind kind = CollectionKind.of(collection);
    if (kind == null || substitutes.containsKey(collection)) {
      return substitutes.get(collection);
    }
    Object frozen = graph.collection(collection);
    List<@Nullable Object> contents = CollectionKind.contents(frozen);
    Object[] keys = keysOf(frozen);
    if (keys.length > CollectionKind.MOST_KEYS
        || (kind.hasKeys() && keys.length == 0)
        || !contents.stream().allMatch(JdkValues::isImmutable)) {
      return null;
    }
    Object made =
        empty(kind, frozen instanceof BitSet bits ? bits.length() : contents.size(), "", keys);
    if (frozen instanceof BitSet bits) {
      bits.stream().forEach(((BitSet) made)::set);
    } else if (frozen instanceof Map<?, ?> map) {
      ((Map<Object, Object>) made).putAll(map);
    } else {
      ((Collection<@Nullable Object>) made).addAll(contents);
    }
    substitutes.put(collection, made);
    return made;
  }

  /** An empty map does not tell its keys, so it has none. */
  public static Object[] keysOf(Object collection) {
    Collection<?> some =
        collection instanceof EnumSet<?> set
            ? set.isEmpty() ? EnumSet.complementOf(set) : set
            : collection instanceof Map<?, ?> map ? map.keySet() : List.of();
    return some.isEmpty()
        ? new Object[0]
        : ((Enum<?>) some.iterator().next()).getDeclaringClass().getEnumConstants();
  }

  /** Returns an empty substitute for a collection of a state. */
  public static Object empty(Container home) {
    return empty(home, home.keys().toArray());
  }

  static Object empty(Container home, Object[] keys) {
    return empty(home.kind(), home.bound(), home.place(), keys);
  }

  private static Object empty(CollectionKind kind, int bound, String place, Object[] keys) {
    return switch (kind) {
      case LIST -> new BoundedList(bound, place);
      case DEQUE -> new BoundedDeque(bound, place);
      case BITS -> new BoundedBits(bound, place);
      case ENUM_SET -> new OrdinalSet(keys);
      case ENUM_MAP -> new OrdinalMap<>(keys);
    };
  }
}
