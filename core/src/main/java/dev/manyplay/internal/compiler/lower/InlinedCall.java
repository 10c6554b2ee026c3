package dev.manyplay.internal.compiler.lower;

import dev.manyplay.ExactMath;
import dev.manyplay.internal.compiler.bytecode.MethodBody;
import dev.manyplay.internal.compiler.collections.Substitute;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.Fields;
import java.util.ArrayList;
import java.util.Arrays;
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

  /** Whether it calls itself, perhaps by way of others. */
  boolean recursive;

  /** Whether a recursive call leaves it and comes back, so that it has several ways in and out. */
  boolean interrupted;

  @Nullable Recursion recursion;

  /** The line and instruction being lowered. */
  int line;

  @Nullable AbstractInsnNode instruction;

  /** The references that the frame had when that instruction began, once a pool needs them. */
  final List<Value.Reference> held = new ArrayList<>();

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
        || (name.equals(root + ".games") && !hasCollections(owner.getNestHost()))
        || name.startsWith(root + ".internal.");
  }

  private static boolean hasCollections(Class<?> game) {
    return Arrays.stream(game.getDeclaredFields())
        .anyMatch(field -> Bounds.of(field) != Bounds.MISSING);
  }

  InlinedCall callee(MethodBody target) {
    return callees.computeIfAbsent(here(target), key -> new InlinedCall(this, target));
  }

  /** Returns the region of the current instruction; the part tells apart several that it makes. */
  Region allocation(Object part, Supplier<Region> create) {
    Region region = allocations.computeIfAbsent(here(part), key -> create.get());
    region.site = site(part);
    return region;
  }

  /** Names a creation in this copy of the method, on any heap. */
  Object site(Object part) {
    return List.of(this, here(part));
  }

  /** Drops all that refers to a heap, here and below. */
  void forgetHeap() {
    allocations.clear();
    loopTargets.clear();
    recursion = null;
    callees.values().forEach(InlinedCall::forgetHeap);
  }

  private List<Object> here(Object detail) {
    return instruction == null ? List.of(detail) : List.of(instruction, detail);
  }

  PointsToSet loopTargets(int header, int local) {
    return loopTargets.computeIfAbsent(List.of(header, local), key -> new PointsToSet());
  }

  /**
   * Returns the call that one from here would repeat by recursion, or null. Generated and built-in
   * code may be entered again for other objects, as when one comparator or record holds another.
   */
  @Nullable InlinedCall repeatedBy(MethodBody target, List<Region> targetObjects) {
    int entries = 0;
    for (InlinedCall at = this; at != null; at = at.caller) {
      if (at.method == target
          && (!(at.isBuiltIn() || target.isGenerated())
              || at.objects.equals(targetObjects)
              || ++entries == MAX_ENTRIES)) {
        return at;
      }
    }
    return null;
  }

  /** Returns whether the method stands in for the JDK, so that its lines mean nothing to a user. */
  boolean isBuiltIn() {
    Class<?> owner = method.owner().type();
    return Fields.isPlatform(owner)
        || owner == Substitutes.class
        || owner.getNestHost() == ListSubstitutes.class
        || isSubstitute();
  }

  boolean isSubstitute() {
    return method.owner().type().getPackageName().equals(Substitute.class.getPackageName());
  }

  String place() {
    String file = method.owner().sourceFile() + (line > 0 ? ":" + line : "");
    return method.owner().type().getName() + "." + method.name() + "(" + file + ")";
  }
}
