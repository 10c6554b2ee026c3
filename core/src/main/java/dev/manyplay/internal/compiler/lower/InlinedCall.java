package dev.manyplay.internal.compiler.lower;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.compiler.bytecode.MethodBody;
import dev.manyplay.internal.state.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.tree.AbstractInsnNode;

/** One inlined copy of a method. It keeps what one pass learns about that copy for the next. */
final class InlinedCall {
  private static final int MAX_ENTRIES = 16;

  final @Nullable InlinedCall caller;
  final MethodBody method;
  final int depth;

  /** Whether it is, or is called from, a user's code, which is lowered for the optimizer. */
  final boolean optimized;

  /** All that the arguments may point into. */
  List<Region> objects = List.of();

  /** The line and instruction being lowered. */
  int line;

  @Nullable AbstractInsnNode instruction;

  private final Map<List<Object>, InlinedCall> callees = new HashMap<>();
  private final Map<List<Object>, Region> allocations = new HashMap<>();
  private final Map<List<Integer>, PointsToSet> loopTargets = new HashMap<>();

  InlinedCall(@Nullable InlinedCall caller, MethodBody method) {
    this.caller = caller;
    this.method = method;
    this.depth = caller == null ? 0 : caller.depth + 1;
    this.optimized = (caller != null && caller.optimized) || !isTunedByHand(method.owner().type());
  }

  private static boolean isTunedByHand(Class<?> owner) {
    // Derived from a class, because a shaded jar has other package names.
    String root = ExactMath.class.getPackageName();
    String name = owner.getPackageName();
    return Fields.isPlatform(owner)
        || name.equals(root)
        || name.equals(root + ".games")
        || name.startsWith(root + ".internal.");
  }

  InlinedCall callee(MethodBody target) {
    return callees.computeIfAbsent(here(target), key -> new InlinedCall(this, target));
  }

  /** Returns the region of the current instruction; the part tells apart several that it makes. */
  Region allocation(Object part, Supplier<Region> create) {
    return allocations.computeIfAbsent(here(part), key -> create.get());
  }

  private List<Object> here(Object detail) {
    return instruction == null ? List.of(detail) : List.of(instruction, detail);
  }

  PointsToSet loopTargets(int header, int local) {
    return loopTargets.computeIfAbsent(List.of(header, local), key -> new PointsToSet());
  }

  /**
   * Returns whether a call from here is recursion. Generated and built-in code may be entered again
   * for other objects, as when one comparator or record holds another.
   */
  boolean recurs(MethodBody target, List<Region> targetObjects) {
    int entries = 0;
    for (InlinedCall at = this; at != null; at = at.caller) {
      if (at.method == target
          && (!(at.isBuiltIn() || target.isGenerated())
              || at.objects.equals(targetObjects)
              || ++entries == MAX_ENTRIES)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the method stands in for the JDK, so that its lines mean nothing to a user. */
  boolean isBuiltIn() {
    Class<?> owner = method.owner().type();
    return Fields.isPlatform(owner)
        || owner == Substitutes.class
        || owner.getNestHost() == ListSubstitutes.class;
  }

  String place() {
    String file = method.owner().sourceFile() + (line > 0 ? ":" + line : "");
    return method.owner().type().getName() + "." + method.name() + "(" + file + ")";
  }
}
