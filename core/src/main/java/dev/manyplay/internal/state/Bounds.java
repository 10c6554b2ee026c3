package dev.manyplay.internal.state;

import dev.manyplay.AtMost;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads {@link AtMost}, and names the places where it stands. */
public final class Bounds {
  /** What a place without the annotation has. */
  public static final int MISSING = 0;

  public static final int LARGEST = 1 << 16;
  private static final String ADVICE = "put @AtMost(n) on ";

  private Bounds() {}

  public static int of(AnnotatedElement place) {
    AtMost bound = place.getAnnotation(AtMost.class);
    return bound == null ? MISSING : valid(bound.value());
  }

  /** Takes a number outside the range for a missing bound, whose advice then states the range. */
  public static int valid(int bound) {
    return bound < 1 || bound > LARGEST ? MISSING : bound;
  }

  /** Returns the class, or the nearest superclass, that has a bound; null if none does. */
  public static @Nullable Class<?> boundedClass(@Nullable Class<?> type) {
    return type == null || of(type) != MISSING ? type : boundedClass(type.getSuperclass());
  }

  public static String place(Field field) {
    return "the field " + field.getDeclaringClass().getSimpleName() + "." + field.getName();
  }

  /** Names the fields whose collections share a pool, and so one bound. */
  static String place(List<Field> fields) {
    return fields.size() == 1
        ? place(fields.get(0))
        : fields.stream()
            .map(field -> field.getDeclaringClass().getSimpleName() + "." + field.getName())
            .collect(Collectors.joining(" and ", "the fields ", ""));
  }

  public static String place(Class<?> type) {
    return "the class " + type.getSimpleName();
  }

  public static String place(Class<?> owner, String method) {
    return method.equals("<init>")
        ? "the constructor of " + owner.getSimpleName()
        : "the method " + owner.getSimpleName() + "." + method;
  }

  public static String advice(String place) {
    return ADVICE + place + ", with n from 1 to " + LARGEST + "; 'manyplay check' measures it";
  }

  /** Returns whether an annotation would solve a problem. */
  public static boolean wouldSolve(String problem) {
    return problem.contains(ADVICE);
  }
}
