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

  /** Sets a variable to the result of an operation. */
  record Assign(Variable target, Op op, List<Operand> operands) implements Statement {}

  /** Reads an element, widening it as Java does. */
  record Load(Variable target, Memory memory, Operand index) implements Statement {
    @Override
    public List<Operand> operands() {
      return List.of(index);
    }
  }

  /** Writes an element, narrowing it as Java does. A faulted lane writes to no buffer. */
  record Store(Memory memory, Operand index, Operand value) implements Statement {
    @Override
    public List<Operand> operands() {
      return List.of(index, value);
    }
  }

  /** Applies ADD or MAX to an int of a buffer, unless faulted, and gives the old value. */
  record Atomic(Variable target, Op op, Memory memory, Operand index, Operand value)
      implements Statement {
    @Override
    public List<Operand> operands() {
      return List.of(index, value);
    }
  }

  /**
   * Faults the lane if the condition, 0 or 1, is 0. A faulted lane may stop at once or run on,
   * which spares a branch, as far as the next {@link StopIfFaulted}.
   */
  record Check(Operand condition) implements Statement {
    @Override
    public List<Operand> operands() {
      return List.of(condition);
    }
  }

  /** Ends a faulted lane. It stands in each loop that a faulted lane might otherwise not leave. */
  record StopIfFaulted() implements Statement {}

  /** Says which source line the statements after it come from. */
  record SourceLine(String className, String file, String method, int line) implements Statement {}
}
