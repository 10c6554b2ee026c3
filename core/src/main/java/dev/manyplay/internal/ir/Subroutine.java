package dev.manyplay.internal.ir;

import dev.manyplay.internal.ir.Operand.Variable;
import java.io.Serializable;
import java.util.List;

/**
 * Code that is called from several places, and never by recursion. It shares the lane's memories,
 * and has variables of its own.
 *
 * @param name an identifier that is unique in its program
 * @param results the variables whose values a {@link Block.Return} hands back
 */
public record Subroutine(
    String name, List<Variable> parameters, List<Variable> results, List<Block> blocks)
    implements Serializable {

  public Subroutine withBlocks(List<Block> code) {
    return new Subroutine(name, parameters, results, code);
  }

  /** Returns what the end of a block reads. */
  public List<? extends Operand> readBy(Block.Exit exit) {
    if (exit instanceof Block.Branch branch) {
      return List.of(branch.condition());
    }
    return exit instanceof Block.Return ? results : List.of();
  }
}
