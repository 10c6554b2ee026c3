package dev.manyplay.internal.state;

import dev.manyplay.Shared;
import dev.manyplay.UnsupportedGameException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reflection over the fields of user classes. */
public final class Fields {
  private static final ClassValue<List<Field>> INSTANCE_FIELDS =
      new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
          Class<?> parent = type.getSuperclass();
          if (isPlatform(type) || parent == null) {
            return List.of();
          }
          List<Field> fields = new ArrayList<>(of(parent));
          // Sorted, because reflection promises no order and a state's hash depends on it.
          Arrays.stream(type.getDeclaredFields())
              .filter(field -> !Modifier.isStatic(field.getModifiers()))
              .sorted(Comparator.comparing(Field::getName))
              .forEach(field -> fields.add(open(field)));
          return List.copyOf(fields);
        }
      };

  private Fields() {}

  /** Returns the instance fields outside the JDK, opened, those of base classes first. */
  public static List<Field> of(Class<?> type) {
    return INSTANCE_FIELDS.get(type);
  }

  /** Returns whether a class, or an array's element class, is a primitive or part of the JDK. */
  public static boolean isPlatform(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  /** Returns whether devices can see nothing of an object. */
  public static boolean isOpaque(Object object) {
    Class<?> type = object.getClass();
    return !type.isArray() && !(object instanceof Enum) && (isPlatform(type) || type.isHidden());
  }

  /** Returns whether an object is not opaque, or is a collection that devices can hold. */
  static boolean isVisible(Object object) {
    return !isOpaque(object)
        || CollectionKind.of(object) != null
        || (JdkValues.isList(object.getClass()) && !JdkValues.isImmutable(object));
  }

  public static boolean isFinal(Field field) {
    return Modifier.isFinal(field.getModifiers());
  }

  public static boolean isTransient(Field field) {
    return Modifier.isTransient(field.getModifiers());
  }

  /** A final record counts as shared, because nothing can write its fields. */
  public static boolean isShared(Field field) {
    return field.isAnnotationPresent(Shared.class)
        || (field.getType().isRecord() && isFinal(field));
  }

  public static Field open(Field field) {
    if (!field.trySetAccessible()) {
      Class<?> owner = field.getDeclaringClass();
      throw new UnsupportedGameException(
          List.of(
              "cannot read the fields of "
                  + owner.getName()
                  + "; add \"opens "
                  + owner.getPackageName()
                  + " to dev.manyplay;\" to "
                  + owner.getModule()));
    }
    return field;
  }

  public static @Nullable Object get(Field field, @Nullable Object owner) {
    try {
      return field.get(owner);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read " + field, e);
    }
  }

  public static void set(Field field, Object owner, @Nullable Object value) {
    try {
      field.set(owner, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot write " + field, e);
    }
  }
}
