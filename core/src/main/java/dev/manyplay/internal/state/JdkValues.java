package dev.manyplay.internal.state;

import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The JDK's objects that never change and that devices can read: strings, boxes, optionals,
 * constant lists and lambdas.
 */
public final class JdkValues {
  private static final Set<Class<?>> LISTS =
      Set.copyOf(List.of(List.of().getClass(), List.of(0).getClass()));
  private static final Map<Class<?>, Object> EMPTY =
      Map.of(
          Optional.class,
          Optional.empty(),
          OptionalInt.class,
          OptionalInt.empty(),
          OptionalLong.class,
          OptionalLong.empty(),
          OptionalDouble.class,
          OptionalDouble.empty());

  private JdkValues() {}

  public static boolean isBox(Class<?> type) {
    return Fields.isPlatform(type)
        && type != void.class
        && MethodType.methodType(type).hasWrappers();
  }

  public static boolean isOptional(Class<?> type) {
    return EMPTY.containsKey(type);
  }

  /** Returns the empty optional of a class, or null if it is no optional. */
  public static @Nullable Object empty(Class<?> type) {
    return EMPTY.get(type);
  }

  /**
   * Returns whether a class is one of {@code List.of}, {@code List.copyOf} and {@code
   * Stream.toList}.
   */
  public static boolean isList(Class<?> type) {
    return LISTS.contains(type);
  }

  public static boolean includes(Class<?> type) {
    return type == String.class
        || isBox(type)
        || isOptional(type)
        || isList(type)
        || HeldLambdas.host(type) != null;
  }

  /** Returns whether a constant list may be asked for null, as those of streams may. */
  @SuppressWarnings("ReturnValueIgnored") // Only its exception tells.
  public static boolean takesNull(List<?> list) {
    try {
      list.contains(null);
      return true;
    } catch (NullPointerException refused) {
      return false;
    }
  }

  /**
   * Returns what a constant list, an {@code Optional} or a lambda holds; for other objects,
   * nothing.
   */
  public static List<?> contents(Object value) {
    if (value instanceof Optional<?> optional) {
      return optional.stream().toList();
    } else if (HeldLambdas.host(value.getClass()) != null) {
      return HeldLambdas.captures(value.getClass()).stream()
          .map(field -> Fields.get(field, value))
          .toList();
    }
    return isList(value.getClass()) ? (List<?>) value : List.of();
  }

  /** Returns a constant list or an {@code Optional} like another, with new contents. */
  public static Object withContents(Object like, List<?> contents) {
    if (like instanceof List<?> list) {
      return takesNull(list) ? contents.stream().toList() : List.copyOf(contents);
    }
    return contents.stream().findFirst();
  }

  /**
   * Returns whether an object reaches only these values, enums and records, so that it never needs
   * a copy.
   */
  public static boolean isImmutable(@Nullable Object root) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    List<@Nullable Object> found = new ArrayList<>();
    found.add(root);
    for (int i = 0; i < found.size(); i++) {
      Object next = found.get(i);
      if (next == null || next instanceof Enum || !seen.add(next)) {
        continue;
      }
      if (next instanceof Record) {
        found.addAll(Reachable.references(next));
      } else if (includes(next.getClass())) {
        found.addAll(contents(next));
      } else {
        return false;
      }
    }
    return true;
  }
}
