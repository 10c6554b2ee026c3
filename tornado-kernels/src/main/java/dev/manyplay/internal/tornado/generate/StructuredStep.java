package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Statement;
import java.util.List;
import java.util.function.Consumer;

/** Structured code: the only control flow is an if-else and a loop that tests at its top. */
sealed interface StructuredStep {
  /** An assignment, a load or a store. */
  record Do(Statement statement) implements StructuredStep {}

  /** Stores a literal in a register. */
  record Preset(Memory array, int place, Operand.Constant value) implements StructuredStep {}

  record If(Operand condition, List<StructuredStep> then, List<StructuredStep> otherwise)
      implements StructuredStep {}

  record While(Operand condition, List<StructuredStep> body) implements StructuredStep {}

  /** Returns the lists of steps that this one holds. */
  default List<List<StructuredStep>> parts() {
    if (this instanceof If choice) {
      return List.of(choice.then(), choice.otherwise());
    }
    return this instanceof While loop ? List.of(loop.body()) : List.of();
  }

  /** Returns what this step reads, apart from its parts. */
  default List<Operand> reads() {
    if (this instanceof Do plain) {
      return plain.statement().operands();
    }
    if (this instanceof If choice) {
      return List.of(choice.condition());
    }
    return this instanceof While loop ? List.of(loop.condition()) : List.of();
  }

  /** Visits every step in order, each before its parts. */
  static void walk(List<StructuredStep> steps, Consumer<StructuredStep> visitor) {
    for (StructuredStep step : steps) {
      visitor.accept(step);
      step.parts().forEach(part -> walk(part, visitor));
    }
  }

  static int count(List<StructuredStep> steps) {
    int[] count = {0};
    walk(steps, step -> count[0]++);
    return count[0];
  }
}
