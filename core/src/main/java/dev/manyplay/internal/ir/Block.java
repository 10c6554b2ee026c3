package dev.manyplay.internal.ir;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** Statements that run in order, and where control goes after them. */
public record Block(List<Statement> statements, Exit exit) implements Serializable {
  /** Returns each mention of a variable. */
  public List<Operand.Variable> variables() {
    List<Operand> all = new ArrayList<>();
    for (Statement statement : statements) {
      all.addAll(statement.operands());
      all.addAll(statement.results());
    }
    if (exit instanceof Branch branch) {
      all.add(branch.condition());
    }
    List<Operand.Variable> variables = new ArrayList<>();
    for (Operand operand : all) {
      if (operand instanceof Operand.Variable variable) {
        variables.add(variable);
      }
    }
    return variables;
  }

  /** The end of a block. Targets are places in {@link Program#blocks}. */
  public sealed interface Exit extends Serializable {
    default List<Integer> targets() {
      return List.of();
    }

    /** Returns the same exit to other blocks. */
    default Exit retarget(IntUnaryOperator change) {
      return this;
    }
  }

  /** Goes on at another block. */
  public record Jump(int target) implements Exit {
    @Override
    public List<Integer> targets() {
      return List.of(target);
    }

    @Override
    public Exit retarget(IntUnaryOperator change) {
      return new Jump(change.applyAsInt(target));
    }
  }

  /** Goes to {@code then} if the int condition is not zero. */
  public record Branch(Operand condition, int then, int otherwise) implements Exit {
    @Override
    public List<Integer> targets() {
      return List.of(then, otherwise);
    }

    @Override
    public Exit retarget(IntUnaryOperator change) {
      int first = change.applyAsInt(then);
      int second = change.applyAsInt(otherwise);
      return first == second ? new Jump(first) : new Branch(condition, first, second);
    }
  }

  /** Ends a subroutine, or else the lane, which may have been faulted before. */
  public record Return() implements Exit {}

  /** Faults the lane and ends it. */
  public record Fault() implements Exit {}
}
