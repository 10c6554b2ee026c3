package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reflection over lambdas that exist already, and that a class outside the JDK has made. */
public final class HeldLambdas {
  private static final String MARK = "$$Lambda";

  private static final ClassValue<Optional<Class<?>>> HOSTS =
      new ClassValue<>() {
        @Override
        protected Optional<Class<?>> computeValue(Class<?> type) {
          int end = type.getName().lastIndexOf(MARK);
          if (end < 0
              || Fields.isPlatform(type)
              || type.getInterfaces().length == 0
              || !Arrays.stream(type.getDeclaredFields()).allMatch(Field::trySetAccessible)) {
            return Optional.empty();
          }
          try {
            return Optional.of(
                Class.forName(type.getName().substring(0, end), false, type.getClassLoader()));
          } catch (ClassNotFoundException hiddenToo) {
            return Optional.empty();
          }
        }
      };

  private HeldLambdas() {}

  /** Returns the class whose code made the lambdas of a class, or null if it is no such class. */
  public static @Nullable Class<?> host(Class<?> type) {
    return type.isHidden() ? HOSTS.get(type).orElse(null) : null;
  }

  /**
   * Returns the fields that hold the captured values, in order: {@code arg$1} to {@code arg$10} and
   * on.
   */
  public static List<Field> captures(Class<?> lambda) {
    return Fields.of(lambda).stream()
        .sorted(Comparator.comparingInt(field -> field.getName().length()))
        .toList();
  }
}
