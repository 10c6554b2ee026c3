package dev.manyplay.internal.state;

import java.lang.reflect.Constructor;

/** Makes objects without running their constructors, as deserialisation does. */
public final class Instances {
  private static final ClassValue<Constructor<?>> BLANK =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          return inherit(type, Object.class);
        }
      };

  private Instances() {}

  /** Returns an instance whose fields are all zero. */
  public static Object blank(Class<?> type) {
    return create(BLANK.get(type));
  }

  /** Returns a constant of an enum class whose initialiser makes none. */
  public static Object blankConstant(Class<?> type, String name, int ordinal) {
    return create(inherit(type, Enum.class, String.class, int.class), name, ordinal);
  }

  public static Object create(Constructor<?> constructor, Object... arguments) {
    try {
      return constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot call " + constructor, e);
    }
  }

  // By reflection, because javac warns of any mention of jdk.unsupported and cannot be silenced.
  static Constructor<?> inherit(Class<?> type, Class<?> base, Class<?>... parameters) {
    try {
      Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
      return (Constructor<?>)
          factory
              .getMethod("newConstructorForSerialization", Class.class, Constructor.class)
              .invoke(
                  factory.getMethod("getReflectionFactory").invoke(null),
                  type,
                  base.getDeclaredConstructor(parameters));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this Java runtime lacks the module jdk.unsupported", e);
    }
  }
}
