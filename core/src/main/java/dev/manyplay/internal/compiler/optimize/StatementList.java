package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Blocks;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Statement.Assign;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Collects the statements that stand in for one, with new variables for what they compute. */
final class StatementList {
  private List<Statement> statements = new ArrayList<>();
  private int nextId;

  StatementList(Program program) {
    nextId = program.unusedVariableId();
  }

  Variable variable(Kind kind) {
    return new Variable(nextId++, kind);
  }

  void add(Statement statement) {
    statements.add(statement);
  }

  void set(Variable target, Op op, Operand... operands) {
    add(new Assign(target, op, List.of(operands)));
  }

  /** Computes an int. */
  Operand op(Op op, Operand left, Operand right) {
    Variable target = variable(Kind.INT);
    set(target, op, left, right);
    return target;
  }

  Operand load(Memory memory, Operand index) {
    Variable target = variable(memory.kind().widened());
    add(new Statement.Load(target, memory, index));
    return target;
  }

  /** Replaces each access to some of a program's arrays by what an action adds for it. */
  <T> Program replace(
      Program program, Map<String, T> plans, BiConsumer<Statement.Access, T> action) {
    if (plans.isEmpty()) {
      return program;
    }
    return program.withBlocks(
        Blocks.rewrite(
            program.blocks(),
            statement -> {
              T plan =
                  statement instanceof Statement.Access access
                      ? plans.get(access.memory().name())
                      : null;
              if (plan == null) {
                return List.of(statement);
              }
              statements = new ArrayList<>();
              action.accept((Statement.Access) statement, plan);
              return statements;
            }));
  }
}
