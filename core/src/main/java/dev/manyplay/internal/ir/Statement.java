package dev.manyplay.internal.ir;

import dev.manyplay.internal.ir.Operand.Variable;
import java.io.Serializable;
import java.util.List;

/** One step of a block. Every index is in bounds, even after a {@link Check} has failed. */
public sealed interface Statement extends Serializable {
  /** Returns what the statement reads. */
  default List<Operand> operands() {
    return List.of();
  }

  /** Returns the variables that the statement sets. */
  default List<Variable> results() {
    return List.of();
  }

  /** Returns the same statement on other operands and results. */
  default Statement with(List<Operand> operands, List<Variable> results) {
    return this;
  }

  /** A statement that reads or writes a memory. */
  sealed interface Access extends Statement {
    Memory memory();

    /** Returns the same access to another memory. */
    Access on(Memory other);
  }

  /** A statement that does nothing, and only says where the code around it comes from. */
  sealed interface Remark extends Statement {}

  /** Sets a variable to the result of an operation. */
  record Assign(Variable target, Op op, List<Operand> operands) implements Statement {
    @Override
    public List<Variable> results() {
      return List.of(target);
    }

    @Override
    public Statement with(List<Operand> operands, List<Variable> results) {
      return new Assign(results.get(0), op, operands);
    }
  }

  /** Reads an element, widening it as Java does. */
  record Load(Variable target, Memory memory, Operand index) implements Access {
    @Override
    public Access on(Memory other) {
      return new Load(target, other, index);
    }

    @Override
    public List<Variable> results() {
      return List.of(target);
    }

    @Override
    public Statement with(List<Operand> operands, List<Variable> results) {
      return new Load(results.get(0), memory, operands.get(0));
    }

    @Override
    public List<Operand> operands() {
      return List.of(index);
    }
  }

  /** Writes an element, narrowing it as Java does. A faulted lane writes to no buffer. */
  record Store(Memory memory, Operand index, Operand value) implements Access {
    @Override
    public Access on(Memory other) {
      return new Store(other, index, value);
    }

    @Override
    public Statement with(List<Operand> operands, List<Variable> results) {
      return new Store(memory, operands.get(0), operands.get(1));
    }

    @Override
    public List<Operand> operands() {
      return List.of(index, value);
    }
  }

  /** Makes a private array new: its first elements are zero, and the rest hold anything. */
  record Clear(Memory memory, int count) implements Access {
    @Override
    public Access on(Memory other) {
      return new Clear(other, count);
    }
  }

  /** Applies ADD or MAX to an int of a buffer, unless faulted, and gives the old value. */
  record Atomic(Variable target, Op op, Memory memory, Operand index, Operand value)
      implements Access {
    @Override
    public Access on(Memory other) {
      return new Atomic(target, op, other, index, value);
    }

    @Override
    public List<Variable> results() {
      return List.of(target);
    }

    @Override
    public Statement with(List<Operand> operands, List<Variable> results) {
      return new Atomic(results.get(0), op, memory, operands.get(0), operands.get(1));
    }

    @Override
    public List<Operand> operands() {
      return List.of(index, value);
    }
  }

  /**
   * Faults the lane if the condition, 0 or 1, is 0. A faulted lane may stop at once or run on,
   * which spares a branch, as far as the next {@link StopIfFaulted}.
   *
   * @param implied whether it holds in every lane that has not faulted, so that it only informs the
   *     optimizer and need not run
   */
  record Check(Operand condition, boolean implied) implements Statement {
    public Check(Operand condition) {
      this(condition, false);
    }

    @Override
    public Statement with(List<Operand> operands, List<Variable> results) {
      return new Check(operands.get(0), implied);
    }

    @Override
    public List<Operand> operands() {
      return List.of(condition);
    }
  }

  /** Runs a {@link Subroutine}, in which the lane may fault. */
  record Call(String subroutine, List<Operand> operands, List<Variable> results)
      implements Statement {
    @Override
    public Statement with(List<Operand> operands, List<Variable> results) {
      return new Call(subroutine, operands, results);
    }
  }

  /** Ends a faulted lane. It stands in each loop that a faulted lane might otherwise not leave. */
  record StopIfFaulted() implements Statement {}

  /** Says which source line the statements after it come from. */
  record SourceLine(String className, String file, String method, int line) implements Remark {}

  /** Begins an inlined copy of a method. Copies nest, and one that always faults has no end. */
  record CallStart(String method) implements Remark {}

  /** Ends the innermost inlined copy. */
  record CallEnd() implements Remark {}
}
