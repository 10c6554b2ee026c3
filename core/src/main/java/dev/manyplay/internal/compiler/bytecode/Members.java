package dev.manyplay.internal.compiler.bytecode;

import dev.manyplay.UnsupportedGameException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds fields and methods as the JVM does. */
public final class Members {
  private Members() {}

  public static Field field(Class<?> owner, String name) {
    for (Class<?> type : supertypes(owner)) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return field;
        }
      }
    }
    throw missing(owner, name);
  }

  /** Returns the class that declares the method that a call names. */
  public static Class<?> declarer(Class<?> owner, String name, String descriptor) {
    for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
      if (ClassFile.of(type).access(name, descriptor) >= 0) {
        return type;
      }
    }
    Class<?> inherited = fromInterfaces(List.of(owner), name, descriptor);
    if (inherited != null) {
      return inherited;
    }
    if (ClassFile.of(Object.class).access(name, descriptor) >= 0) {
      return Object.class;
    }
    throw missing(owner, name);
  }

  /** Returns the class whose method runs when {@code declarer}'s is called on a receiver. */
  public static Class<?> implementer(
      Class<?> receiver, Class<?> declarer, String name, String descriptor) {
    int declared = ClassFile.of(declarer).access(name, descriptor);
    if (Modifier.isPrivate(declared)) {
      return declarer;
    }
    boolean open = Modifier.isPublic(declared) || Modifier.isProtected(declared);
    for (Class<?> type = receiver; type != null; type = type.getSuperclass()) {
      int flags = ClassFile.of(type).access(name, descriptor);
      if (isInstanceMethod(flags)
          && (open || overridesInPackage(type, declarer, name, descriptor))) {
        return type;
      }
    }
    Class<?> inherited = fromInterfaces(List.of(receiver), name, descriptor);
    if (inherited == null) {
      throw missing(receiver, name);
    }
    return inherited;
  }

  /** Returns the class whose method a lambda of some interfaces inherits. */
  public static Class<?> inherited(List<Class<?>> interfaces, String name, String descriptor) {
    Class<?> found =
        ClassFile.of(Object.class).access(name, descriptor) >= 0
            ? Object.class
            : fromInterfaces(interfaces, name, descriptor);
    if (found == null) {
      throw missing(interfaces.get(0), name);
    }
    return found;
  }

  /** A package-private method is overridden in its package, or through one that widens it there. */
  private static boolean overridesInPackage(
      Class<?> type, Class<?> declarer, String name, String descriptor) {
    for (Class<?> step = type; step != null; step = step.getSuperclass()) {
      int flags = ClassFile.of(step).access(name, descriptor);
      if (isInstanceMethod(flags) && step.getPackageName().equals(declarer.getPackageName())) {
        return step == type || Modifier.isPublic(flags) || Modifier.isProtected(flags);
      }
    }
    return false;
  }

  private static boolean isInstanceMethod(int flags) {
    return flags >= 0 && !Modifier.isPrivate(flags) && !Modifier.isStatic(flags);
  }

  /** Returns the most specific interface with the method, preferring one that has a body. */
  private static @Nullable Class<?> fromInterfaces(
      List<Class<?>> owners, String name, String descriptor) {
    List<Class<?>> declaring =
        owners.stream()
            .flatMap(owner -> supertypes(owner).stream())
            .distinct()
            .filter(
                t -> t.isInterface() && isInstanceMethod(ClassFile.of(t).access(name, descriptor)))
            .toList();
    Class<?> best = null;
    for (Class<?> type : declaring) {
      boolean specific = declaring.stream().noneMatch(t -> t != type && type.isAssignableFrom(t));
      if (specific
          && (best == null || !Modifier.isAbstract(ClassFile.of(type).access(name, descriptor)))) {
        best = type;
      }
    }
    return best;
  }

  /** Returns a class, its interfaces, and then the same of its superclass. */
  private static Set<Class<?>> supertypes(Class<?> type) {
    Set<Class<?>> all = new LinkedHashSet<>();
    all.add(type);
    for (Class<?> face : type.getInterfaces()) {
      all.addAll(supertypes(face));
    }
    if (type.getSuperclass() != null) {
      all.addAll(supertypes(type.getSuperclass()));
    }
    return all;
  }

  private static UnsupportedGameException missing(Class<?> owner, String name) {
    return new UnsupportedGameException(
        List.of(owner.getName() + " has no member " + name + "; recompile the classes together"));
  }
}
