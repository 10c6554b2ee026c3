package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Statement.SourceLine;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.VariableLayout;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** One walk over a kernel: where it is, what it has written, and what it has had to refuse. */
final class Pass {
  /** Derived from a class, because a shaded jar has other package names. */
  private static final String INTERNAL = Kernel.class.getPackageName().replaceFirst("\\w+$", "");

  private static final int MAX_CALLERS = 32;

  final CodeBuilder code;
  final Heap heap;
  final StaticData statics;
  final Arithmetic arithmetic;
  final HeapAccess access;
  final Allocation allocation;
  final Recycling recycling;
  final Inliner calls;
  final Lambdas lambdas;
  final ValueObjects values;
  final ProblemSearch search;
  InlinedCall call;

  private final Map<String, String> problems = new LinkedHashMap<>();
  private final Set<Operand> refusedNumbers = new HashSet<>();

  @SuppressWarnings("NullAway") // The parts only keep the pass; none uses it while it is built.
  Pass(CodeBuilder code, Heap heap, StaticData statics, InlinedCall root) {
    this.code = code;
    this.heap = heap;
    this.statics = statics;
    this.call = root;
    this.arithmetic = new Arithmetic(code);
    this.access = new HeapAccess(this);
    this.allocation = new Allocation(this);
    this.recycling = new Recycling(this);
    this.calls = new Inliner(this);
    this.lambdas = new Lambdas(this);
    this.values = new ValueObjects(this);
    this.search = new ProblemSearch(this);
  }

  void atLine(int line) {
    call.line = line;
    if (!call.isBuiltIn()) {
      code.at(
          new SourceLine(
              call.method.owner().type().getName(),
              call.method.owner().sourceFile(),
              call.method.name(),
              line));
    }
  }

  /** Notes a problem at the current place and goes on, so that one run lists them all. */
  void refuse(String what, String instead) {
    if (code.isDead()) {
      return;
    }
    InlinedCall at = call;
    while (at.isBuiltIn() && at.caller != null) {
      at = at.caller;
    }
    String problem = at.place() + ": " + what + "; " + instead;
    StringBuilder text = new StringBuilder(problem);
    int listed = 0;
    for (InlinedCall from = at.caller;
        from != null && (from.isBuiltIn() || !isLibrary(from));
        from = from.caller) {
      if (!from.isBuiltIn() && listed++ < MAX_CALLERS) {
        text.append("\n    called from ").append(from.place());
      }
    }
    problems.putIfAbsent(problem, text.toString());
  }

  /** Returns how objects of a class could be kept: in a pool, if a bound would give them one. */
  String keeping(Class<?> type, String otherwise) {
    if (heap.states.isEmpty()
        || Bounds.boundedClass(type) != null
        || !VariableLayout.canPool(type)
        || type.getPackageName().startsWith(INTERNAL)) {
      return otherwise;
    }
    statics.bounds().addCreation(type, 0);
    return Bounds.advice(Bounds.place(type));
  }

  /** Starts again with real copies for {@code values()}, once the rules could tell them apart. */
  void copyEnumValues() {
    if (!heap.copiesEnumValues) {
      heap.copiesEnumValues = true;
      code.requestAnotherPass();
    }
  }

  private static boolean isLibrary(InlinedCall call) {
    return call.method.owner().type().getName().startsWith(INTERNAL);
  }

  boolean hasProblems() {
    return !problems.isEmpty();
  }

  List<String> problems() {
    return List.copyOf(problems.values());
  }

  /** Returns a stand-in for a value that was refused or is never computed; null for void. */
  @Nullable Value standIn(Type type) {
    Kind kind =
        switch (type.getSort()) {
          case Type.VOID, Type.ARRAY, Type.OBJECT -> null;
          case Type.LONG -> Kind.LONG;
          case Type.FLOAT -> Kind.FLOAT;
          case Type.DOUBLE -> Kind.DOUBLE;
          default -> Kind.INT;
        };
    if (kind == null) {
      return type.getSort() == Type.VOID ? null : Reference.REFUSED;
    }
    Operand number = code.variable(kind);
    refusedNumbers.add(number);
    return new Primitive(number);
  }

  boolean isStandIn(Value value) {
    return value instanceof Reference reference
        ? reference.refused()
        : refusedNumbers.contains(value.operand());
  }
}
