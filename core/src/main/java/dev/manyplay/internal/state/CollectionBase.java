package dev.manyplay.internal.state;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Set;
import java.util.Stack;
import java.util.Vector;
import org.jspecify.annotations.Nullable;

/**
 * The collection of the JDK that a user's class extends. It makes and fills that part of a copy
 * without any of the user's code.
 */
final class CollectionBase {
  private static final Set<Class<?>> SUPPORTED =
      Set.of(
          ArrayList.class,
          LinkedList.class,
          Vector.class,
          Stack.class,
          HashSet.class,
          HashMap.class,
          EnumMap.class);

  private final Class<?> base;
  private final Constructor<?> constructor;
  private final MethodHandle insert;

  /** Takes the class that extends the base directly too, since only it may call the base's own. */
  CollectionBase(Class<?> type, Class<?> child, Class<?> base) throws ReflectiveOperationException {
    this.base = base;
    constructor =
        base == EnumMap.class
            ? Instances.inherit(type, base, EnumMap.class)
            : isHashed() ? Instances.inherit(type, base, int.class) : Instances.inherit(type, base);
    boolean map = Map.class.isAssignableFrom(base);
    MethodType signature =
        map
            ? MethodType.methodType(
                Object.class, base == EnumMap.class ? Enum.class : Object.class, Object.class)
            : MethodType.methodType(boolean.class, Object.class);
    CollectionBase.class.getModule().addReads(child.getModule());
    insert =
        MethodHandles.privateLookupIn(child, MethodHandles.lookup())
            .findSpecial(base, map ? "put" : "add", signature, child);
  }

  static boolean supports(Class<?> base) {
    return SUPPORTED.contains(base);
  }

  boolean isHashed() {
    return base == HashSet.class || base == HashMap.class;
  }

  /** Returns an object whose own fields are zero. An EnumMap has its keys already. */
  Object blankLike(Object original) {
    if (isHashed()) {
      Set<?> keys = original instanceof Map<?, ?> map ? map.keySet() : (Set<?>) original;
      return Instances.create(constructor, JdkContainers.buckets(keys));
    }
    return base == EnumMap.class
        ? Instances.create(constructor, original)
        : Instances.create(constructor);
  }

  void fill(Object copy, @Nullable Object[] contents) {
    try {
      for (int i = 0; i < contents.length; i++) {
        if (copy instanceof Map) {
          insert.invoke(copy, contents[i], contents[++i]);
        } else {
          insert.invoke(copy, contents[i]);
        }
      }
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new LinkageError("cannot fill a " + base.getName(), e);
    }
  }
}
