package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Statement.Assign;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A point where paths meet. Values that differ between them become variables. */
final class Join {
  private final List<CodeBuilder.Draft> paths = new ArrayList<>();
  private final List<@Nullable Value[]> carried = new ArrayList<>();

  /** Ends the current path here, if it is alive. Each path brings as many values. */
  void arrive(CodeBuilder code, @Nullable Value... values) {
    CodeBuilder.Draft path = code.current();
    if (path != null) {
      paths.add(path);
      carried.add(values);
      code.moveTo(null);
    }
  }

  /** Goes on after the join with the one value that each path brought, if any path came. */
  @Nullable Value closeOnValue(CodeBuilder code) {
    @Nullable Value[] values = close(code);
    return values.length == 0 ? null : values[0];
  }

  /** Goes on after the join. If no path came, the code is dead and there are no values. */
  @Nullable Value[] close(CodeBuilder code) {
    if (paths.size() <= 1) {
      code.moveTo(paths.isEmpty() ? null : paths.get(0));
      return paths.isEmpty() ? new Value[0] : carried.get(0);
    }
    @Nullable Value[] merged = new Value[carried.get(0).length];
    for (int slot = 0; slot < merged.length; slot++) {
      merged[slot] = merge(code, slot);
    }
    CodeBuilder.Draft after = code.draft();
    paths.forEach(path -> path.exit = new Block.Jump(after.index));
    code.moveTo(after);
    return merged;
  }

  private @Nullable Value merge(CodeBuilder code, int slot) {
    Value first = carried.get(0)[slot];
    boolean same = true;
    for (@Nullable Value[] values : carried) {
      if (values[slot] == null) {
        return null;
      }
      same &= values[slot] == first || values[slot].equals(first);
    }
    if (same || first == null) {
      return first;
    }
    Variable variable = code.variable(first.operand().kind());
    PointsToSet targets = new PointsToSet();
    for (int i = 0; i < paths.size(); i++) {
      Value value = Objects.requireNonNull(carried.get(i)[slot]);
      paths.get(i).statements.add(new Assign(variable, Op.MOVE, List.of(value.operand())));
      if (value instanceof Reference reference) {
        targets.absorb(reference);
      }
    }
    return first instanceof Reference
        ? mergeComponents(code, slot, targets, variable)
        : new Primitive(variable);
  }

  private Reference mergeComponents(CodeBuilder code, int slot, PointsToSet targets, Variable id) {
    Map<PointsToSet.Component, Variable> variables = new LinkedHashMap<>();
    Reference merged =
        targets.reference(
            id, part -> variables.computeIfAbsent(part, key -> code.variable(key.kind)));
    for (int i = 0; i < paths.size(); i++) {
      Map<PointsToSet.Component, Operand> brought = new HashMap<>();
      targets.split((Reference) Objects.requireNonNull(carried.get(i)[slot]), brought::put);
      List<Statement> path = paths.get(i).statements;
      variables.forEach(
          (part, variable) ->
              path.add(
                  new Assign(
                      variable,
                      Op.MOVE,
                      List.of(brought.getOrDefault(part, new Constant(part.kind, 0))))));
    }
    return merged;
  }
}
