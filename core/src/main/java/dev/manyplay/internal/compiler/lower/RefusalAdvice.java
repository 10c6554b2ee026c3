package dev.manyplay.internal.compiler.lower;

import java.util.Arrays;

/** What to write instead of the parts of the JDK that devices cannot run. */
final class RefusalAdvice {
  static final String STRINGS =
      "use numbers or enums; strings belong in moveName, toString and exception messages";
  static final String LAMBDAS = "write a loop, or call a method";

  private static final String RANDOM =
      "draw from the Playout in pickMove or play(move, playout), or add a CHANCE move";

  private RefusalAdvice() {}

  static String forMethod(Class<?> owner, String name) {
    if (owner == Math.class || owner == StrictMath.class) {
      return name.equals("random")
          ? RANDOM
          : "use dev.manyplay.ExactMath, or a static final table, for the same bits everywhere";
    }
    return forClass(owner);
  }

  static String forClass(Class<?> type) {
    if (CharSequence.class.isAssignableFrom(type)) {
      return STRINGS;
    } else if (type.getName().contains("Random")) {
      return RANDOM;
    } else if (JdkMethods.isBox(type)) {
      return "use primitives, without boxing or parsing";
    } else if (Throwable.class.isAssignableFrom(type)) {
      return "create an exception only where it is thrown";
    } else if (type.getPackageName().startsWith("java.util.stream")
        || type.getPackageName().equals("java.util.function")
        || type == Arrays.class) {
      return LAMBDAS;
    } else if (type.getPackageName().startsWith("java.util") || type == Iterable.class) {
      return "use an array of fixed length with a count, or the bits of a long";
    }
    return "keep to primitives, arrays and classes of your own";
  }
}
