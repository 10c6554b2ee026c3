package dev.manyplay.internal.state;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the JDK's collections apart and makes them again, through their public methods. */
@SuppressWarnings({"JdkObsolete", "UnnecessaryStringBuilder"}) // It copies what users have.
final class JdkContainers {
  private static final Map<Class<?>, Function<Object, Object>> EMPTY_LIKE =
      Map.ofEntries(
          Map.entry(ArrayList.class, old -> new ArrayList<>(((List<?>) old).size())),
          Map.entry(LinkedList.class, old -> new LinkedList<>()),
          Map.entry(ArrayDeque.class, old -> new ArrayDeque<>()),
          Map.entry(Vector.class, old -> new Vector<>()),
          Map.entry(Stack.class, old -> new Stack<>()),
          Map.entry(CopyOnWriteArrayList.class, old -> new CopyOnWriteArrayList<>()),
          Map.entry(LinkedHashSet.class, old -> new LinkedHashSet<>()),
          Map.entry(HashSet.class, old -> new HashSet<>(buckets((Set<?>) old))),
          Map.entry(HashMap.class, old -> new HashMap<>(buckets(((Map<?, ?>) old).keySet()))),
          Map.entry(IdentityHashMap.class, old -> new IdentityHashMap<>()),
          Map.entry(ConcurrentHashMap.class, old -> new ConcurrentHashMap<>()),
          // A clone keeps what has no getter: the order of access, and the type of the keys.
          Map.entry(LinkedHashMap.class, old -> cleared(((LinkedHashMap<?, ?>) old).clone())),
          Map.entry(EnumMap.class, old -> cleared(((EnumMap<?, ?>) old).clone())));

  private static final Set<Class<?>> SORTED =
      Set.of(TreeMap.class, TreeSet.class, PriorityQueue.class);

  private static final int DEFAULT_BUCKETS = 16;

  private JdkContainers() {}

  /** Returns whether {@link #emptyLike} knows the object. */
  static boolean isMutable(Object object) {
    return EMPTY_LIKE.containsKey(object.getClass()) || SORTED.contains(object.getClass());
  }

  /** Returns whether {@link #immutableLike} knows the object. */
  static boolean isImmutable(Object object) {
    return object instanceof Optional
        || object.getClass().getName().startsWith("java.util.ImmutableCollections$");
  }

  /** Returns whether the order of its contents follows from their hash codes. */
  static boolean isUnordered(Object object) {
    CollectionBase base = ClassShape.of(object).base;
    Class<?> type = object.getClass();
    return type == HashMap.class
        || type == HashSet.class
        || (base != null && base.isHashed())
        || type == IdentityHashMap.class
        || type == ConcurrentHashMap.class
        || (isImmutable(object) && (object instanceof Set || object instanceof Map));
  }

  /** Returns whether adding to it calls no method of what is added. */
  static boolean isSequence(Object object) {
    return object instanceof List || object instanceof Deque || object instanceof EnumMap;
  }

  /** Returns the elements, or keys and values in turn, in a new array. */
  static @Nullable Object[] contents(Object container) {
    if (container instanceof Optional<?> optional) {
      return optional.stream().toArray();
    } else if (container instanceof Map<?, ?> map) {
      @Nullable Object[] contents = new Object[2 * map.size()];
      int at = 0;
      for (Map.Entry<?, ?> entry : map.entrySet()) {
        contents[at++] = entry.getKey();
        contents[at++] = entry.getValue();
      }
      return contents;
    }
    return ((Collection<?>) container).toArray();
  }

  static @Nullable Object comparator(Object container) {
    if (container instanceof SortedMap<?, ?> map) {
      return map.comparator();
    } else if (container instanceof SortedSet<?> set) {
      return set.comparator();
    }
    return container instanceof PriorityQueue<?> queue ? queue.comparator() : null;
  }

  @SuppressWarnings("unchecked") // It is the copy of the container's own comparator.
  static Object emptyLike(Object container, @Nullable Object comparator) {
    Function<Object, Object> maker = EMPTY_LIKE.get(container.getClass());
    if (maker != null) {
      return maker.apply(container);
    }
    Comparator<Object> order = (Comparator<Object>) comparator;
    if (container instanceof Map) {
      return new TreeMap<>(order);
    }
    return container instanceof Set ? new TreeSet<>(order) : new PriorityQueue<>(order);
  }

  @SuppressWarnings("unchecked") // The contents are copies of those of such a container.
  static void fill(Object container, @Nullable Object[] contents) {
    if (container instanceof Map) {
      for (int i = 0; i < contents.length; i += 2) {
        ((Map<@Nullable Object, @Nullable Object>) container).put(contents[i], contents[i + 1]);
      }
    } else {
      ((Collection<@Nullable Object>) container).addAll(Arrays.asList(contents));
    }
  }

  static Object immutableLike(Object container, @Nullable Object[] contents) {
    if (container instanceof Optional) {
      return Optional.ofNullable(contents[0]);
    } else if (container instanceof List) {
      return JdkValues.withContents(container, Arrays.asList(contents));
    }
    Object mutable = container instanceof Map ? new LinkedHashMap<>() : new LinkedHashSet<>();
    fill(mutable, contents);
    return mutable instanceof Map<?, ?> map ? Map.copyOf(map) : Set.copyOf((Set<?>) mutable);
  }

  /** Returns a copy of a common class that holds nothing that changes, or else null. */
  static @Nullable Object flatCopy(Object object) {
    if (object instanceof EnumSet<?> set) {
      return set.clone();
    } else if (object instanceof BitSet bits) {
      // Its clone() trims the original, which other threads may be reading.
      return BitSet.valueOf(bits.toLongArray());
    }
    return object instanceof StringBuilder text ? new StringBuilder(text) : null;
  }

  private static Object cleared(Object map) {
    ((Map<?, ?>) map).clear();
    return map;
  }

  /**
   * Returns the size of a hash table, on which its order depends. Its spliterator halves a range of
   * buckets until one is left.
   */
  static int buckets(Set<?> keys) {
    int buckets = 1;
    for (Spliterator<?> range = keys.spliterator(); range.trySplit() != null; ) {
      buckets *= 2;
    }
    return buckets == 1 ? DEFAULT_BUCKETS : buckets;
  }
}
