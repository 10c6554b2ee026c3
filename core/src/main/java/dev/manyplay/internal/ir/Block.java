package dev.manyplay.internal.ir;

import java.io.Serializable;
import java.util.List;

/** Statements that run in order, and where control goes after them. */
public record Block(List<Statement> statements, Exit exit) implements Serializable {
  /** The end of a block. Targets are places in {@link Program#blocks}. */
  public sealed interface Exit extends Serializable {
    default List<Integer> targets() {
      return List.of();
    }
  }

  /** Goes on at another block. */
  public record Jump(int target) implements Exit {
    @Override
    public List<Integer> targets() {
      return List.of(target);
    }
  }

  /** Goes to {@code then} if the int condition is not zero. */
  public record Branch(Operand condition, int then, int otherwise) implements Exit {
    @Override
    public List<Integer> targets() {
      return List.of(then, otherwise);
    }
  }

  /** Ends the lane, which may have been faulted before. */
  public record Return() implements Exit {}

  /** Faults the lane and ends it. */
  public record Fault() implements Exit {}
}
