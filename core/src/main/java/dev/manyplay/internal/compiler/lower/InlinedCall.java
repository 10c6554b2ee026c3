package dev.manyplay.internal.compiler.lower;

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
  final @Nullable InlinedCall caller;
  final MethodBody method;

  /** The line and instruction being lowered. */
  int line;

  @Nullable AbstractInsnNode instruction;

  private final Map<List<Object>, InlinedCall> callees = new HashMap<>();
  private final Map<List<Object>, Region> allocations = new HashMap<>();
  private final Map<List<Integer>, PointsToSet> loopTargets = new HashMap<>();

  InlinedCall(@Nullable InlinedCall caller, MethodBody method) {
    this.caller = caller;
    this.method = method;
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

  boolean isWithin(MethodBody target) {
    return method == target || (caller != null && caller.isWithin(target));
  }

  /** Returns whether the method stands in for the JDK, so that its lines mean nothing to a user. */
  boolean isBuiltIn() {
    Class<?> owner = method.owner().type();
    return Fields.isPlatform(owner) || owner == Substitutes.class;
  }

  String place() {
    String file = method.owner().sourceFile() + (line > 0 ? ":" + line : "");
    return method.owner().type().getName() + "." + method.name() + "(" + file + ")";
  }
}
