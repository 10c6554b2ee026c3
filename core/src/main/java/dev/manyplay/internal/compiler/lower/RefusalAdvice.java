package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.collections.Substitute;
import dev.manyplay.internal.state.JdkValues;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;

/** What to write instead of the parts of the JDK that devices cannot run. */
final class RefusalAdvice {
  static final String STRINGS =
      "use numbers or enums; strings belong in moveName, toString and exception messages";
  static final String LOOP = "write a loop, or call a method";
  static final String STACK = "write a loop, with an array of fixed length as its stack";

  private static final String RANDOM =
      "draw from the Playout in pickMove or play(move, playout), or add a CHANCE move";

  private static final Set<String> EXACT =
      Set.of("atan2", "cos", "exp", "hypot", "log", "pow", "sin", "tanh");

  private RefusalAdvice() {}

  /** Returns the class of a region's members as the user knows it. */
  static String nameOf(Region region) {
    return Substitute.class.isAssignableFrom(region.type)
        ? "collection"
        : region.type.getSimpleName();
  }

  static String forMethod(Class<?> owner, String name) {
    if (owner == Collections.class && name.equals("shuffle")) {
      return "use the shuffle of the Playout";
    } else if (name.equals("stream")) {
      return LOOP;
    }
    if (owner == Math.class || owner == StrictMath.class) {
      if (name.equals("random")) {
        return RANDOM;
      }
      return EXACT.contains(name)
          ? "use dev.manyplay.ExactMath." + name + ", on floats, for the same bits everywhere"
          : "work it out from the functions of dev.manyplay.ExactMath, or use a static final table";
    }
    return forClass(owner);
  }

  static String forClass(Class<?> type) {
    if (CharSequence.class.isAssignableFrom(type)) {
      return STRINGS;
    } else if (type.getName().contains("Random")) {
      return RANDOM;
    } else if (JdkValues.isBox(type)) {
      return "use primitives, without parsing or printing";
    } else if (Throwable.class.isAssignableFrom(type)) {
      return "create an exception only where it is thrown";
    } else if (type.getPackageName().startsWith("java.util.stream")
        || type.getPackageName().equals("java.util.function")
        || type == Arrays.class) {
      return LOOP;
    } else if (type.getPackageName().startsWith("java.util") || type == Iterable.class) {
      return "use an array, or the usual methods of ArrayList, ArrayDeque, EnumMap, EnumSet and BitSet";
    }
    return "keep to primitives, arrays and classes of your own";
  }
}
