package dev.manyplay.internal.state;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The JDK's collections that change, and that devices can hold. */
public enum CollectionKind {
  LIST(ArrayList.class),
  DEQUE(ArrayDeque.class),
  BITS(BitSet.class),
  ENUM_SET(EnumSet.class),
  ENUM_MAP(EnumMap.class);

  /** The most constants of an enum in a set or a map. */
  public static final int MOST_KEYS = Long.SIZE;

  final Class<?> type;

  CollectionKind(Class<?> type) {
    this.type = type;
  }

  /**
   * Returns the first kind that a reference declared as a collection or a map can hold, or null.
   */
  static @Nullable CollectionKind declaredAs(Class<?> declared) {
    boolean collection =
        Collection.class.isAssignableFrom(declared)
            || Map.class.isAssignableFrom(declared)
            || declared == BitSet.class;
    return Arrays.stream(values())
        .filter(kind -> collection && declared.isAssignableFrom(kind.type))
        .findFirst()
        .orElse(null);
  }

  /** Returns null for any other object, also for one of a subclass. */
  public static @Nullable CollectionKind of(@Nullable Object object) {
    Class<?> type = object == null ? null : object.getClass();
    if (type == ArrayList.class) {
      return LIST;
    } else if (type == ArrayDeque.class) {
      return DEQUE;
    } else if (type == BitSet.class) {
      return BITS;
    }
    return type == EnumMap.class ? ENUM_MAP : object instanceof EnumSet ? ENUM_SET : null;
  }

  public boolean isSequence() {
    return this == LIST || this == DEQUE;
  }

  public boolean hasKeys() {
    return this == ENUM_SET || this == ENUM_MAP;
  }

  /** Returns whether it holds references, and not only bits. */
  boolean hasSlots() {
    return isSequence() || this == ENUM_MAP;
  }

  /** Returns the elements, or the keys and values in turn; of a {@code BitSet}, none. */
  public static List<@Nullable Object> contents(Object collection) {
    return collection instanceof BitSet
        ? List.of()
        : Arrays.asList(JdkContainers.contents(collection));
  }

  /** Returns what a bound limits: the size of a sequence, or the length of a {@code BitSet}. */
  public static int extent(Object collection) {
    return collection instanceof BitSet bits
        ? bits.length()
        : collection instanceof Collection<?> all ? all.size() : 0;
  }

  /** Returns an empty collection of the JDK's class; only a set or a map needs its enum. */
  @SuppressWarnings("unchecked") // Any enum will do.
  public <E extends Enum<E>> Object create(Class<?> keys) {
    return switch (this) {
      case LIST -> new ArrayList<>();
      case DEQUE -> new ArrayDeque<>();
      case BITS -> new BitSet();
      case ENUM_SET -> EnumSet.noneOf((Class<E>) keys);
      case ENUM_MAP -> new EnumMap<>((Class<E>) keys);
    };
  }

  /** Returns a collection of the same class and the same objects. */
  static Object copy(Object collection) {
    Object copy = JdkContainers.flatCopy(collection);
    if (copy == null) {
      copy = JdkContainers.emptyLike(collection, null);
      JdkContainers.fill(copy, JdkContainers.contents(collection));
    }
    return copy;
  }

  /** Compares two collections by their class, and by a test of each pair of objects. */
  static boolean areAlike(
      Object one, Object other, BiPredicate<@Nullable Object, @Nullable Object> same) {
    if (one.getClass() != other.getClass()) {
      return false;
    } else if (one instanceof BitSet) {
      return one.equals(other);
    } else if (one instanceof EnumSet<?> set) {
      return set.equals(other)
          && EnumSet.complementOf(set).equals(EnumSet.complementOf((EnumSet<?>) other));
    }
    List<@Nullable Object> ones = contents(one);
    List<@Nullable Object> others = contents(other);
    return ones.size() == others.size()
        && IntStream.range(0, ones.size()).allMatch(i -> same.test(ones.get(i), others.get(i)));
  }

  /** Replaces what a collection holds. */
  static void refill(Object collection, @Nullable Object[] contents) {
    if (collection instanceof Map<?, ?> map) {
      map.clear();
    } else {
      ((Collection<?>) collection).clear();
    }
    JdkContainers.fill(collection, contents);
  }
}
