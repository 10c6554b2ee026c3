package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Statement;
import java.util.List;
import java.util.function.Consumer;

/** Structured code: the only control flow is an if-else and a loop that tests at its top. */
sealed interface Step {
  /** An assignment, a load or a store. */
  record Do(Statement statement) implements Step {}

  /** Stores a literal in a register. */
  record Preset(Memory array, int place, Operand.Constant value) implements Step {}

  record If(Operand condition, List<Step> then, List<Step> otherwise) implements Step {}

  record While(Operand condition, List<Step> body) implements Step {}

  /** Returns the lists of steps that this one holds. */
  default List<List<Step>> parts() {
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
  static void walk(List<Step> steps, Consumer<Step> visitor) {
    for (Step step : steps) {
      visitor.accept(step);
      step.parts().forEach(part -> walk(part, visitor));
    }
  }

  static int count(List<Step> steps) {
    int[] count = {0};
    walk(steps, step -> count[0]++);
    return count[0];
  }
}
