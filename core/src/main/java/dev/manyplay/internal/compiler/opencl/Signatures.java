package dev.manyplay.internal.compiler.opencl;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Subroutine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/**
 * How subroutines are declared and called. Each takes a pointer to every memory that it reaches.
 */
final class Signatures {
  private final Placement placement;
  private final Map<String, Subroutine> subroutines = new HashMap<>();
  private final List<Subroutine> calleesFirst = new ArrayList<>();
  private final Set<String> faulting = new HashSet<>();

  /** For each subroutine, the declaration of each pointer by its name. */
  private final Map<String, Map<String, String>> pointers = new HashMap<>();

  Signatures(Program program, Placement placement) {
    this.placement = placement;
    program.subroutines().forEach(each -> subroutines.put(each.name(), each));
    pointersIn(program.blocks());
  }

  private Map<String, String> pointersIn(List<Block> blocks) {
    Map<String, String> reached = new TreeMap<>();
    for (Block block : blocks) {
      for (Statement statement : block.statements()) {
        if (statement instanceof Statement.Access access) {
          reached.computeIfAbsent(
              Placement.pointer(access.memory()), name -> placement.parameter(access.memory()));
        } else if (statement instanceof Statement.Call call) {
          reached.putAll(pointersOf(call.subroutine()));
        }
      }
    }
    return reached;
  }

  private Map<String, String> pointersOf(String name) {
    Map<String, String> reached = pointers.get(name);
    if (reached == null) {
      Subroutine subroutine = Objects.requireNonNull(subroutines.get(name));
      reached = pointersIn(subroutine.blocks());
      pointers.put(name, reached);
      calleesFirst.add(subroutine);
      if (subroutine.blocks().stream().anyMatch(this::mayFault)) {
        faulting.add(name);
      }
    }
    return reached;
  }

  private boolean mayFault(Block block) {
    return block.exit() instanceof Block.Fault
        || block.statements().stream()
            .anyMatch(
                statement ->
                    statement instanceof Statement.Check
                        || (statement instanceof Statement.Call call
                            && mayFault(call.subroutine())));
  }

  boolean mayFault(String subroutine) {
    return faulting.contains(subroutine);
  }

  List<Subroutine> calleesFirst() {
    return calleesFirst;
  }

  static String resultType(String subroutine) {
    return "struct " + subroutine + "_results";
  }

  /** Returns the definition of the result type, and the function up to its body. */
  String heading(Subroutine subroutine) {
    String type = resultType(subroutine.name());
    StringBuilder fields = new StringBuilder();
    for (int i = 0; i < subroutine.results().size(); i++) {
      fields.append(" " + CSyntax.type(subroutine.results().get(i).kind()) + " r" + i + ";");
    }
    List<String> parameters = new ArrayList<>(pointersOf(subroutine.name()).values());
    subroutine
        .parameters()
        .forEach(each -> parameters.add(CSyntax.type(each.kind()) + " p" + each.id()));
    return "%1$s { int sound;%2$s };\nstatic __attribute__((noinline)) %1$s %3$s(\n    %4$s)"
        .formatted(
            type,
            fields,
            subroutine.name(),
            parameters.isEmpty() ? "void" : String.join(", ", parameters));
  }

  String call(Statement.Call call) {
    List<String> arguments = new ArrayList<>(pointersOf(call.subroutine()).keySet());
    call.operands().forEach(operand -> arguments.add(CSyntax.operand(operand)));
    return call.subroutine() + "(" + String.join(", ", arguments) + ")";
  }
}
