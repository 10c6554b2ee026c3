package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Blocks;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Subroutine;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the passes on a user's code. The library's own kernels and games are tuned by hand, and stay
 * as they were lowered. In the result a lane must stop at its first failed check, since the clamps
 * behind checks are gone.
 */
public final class Optimizer {
  /** The cost up to which a program stays one function. */
  public static final int INLINED_COST = 5000;

  /** The cost that unrolling may add to a program. */
  public static final int UNROLLED_COST = 3000;

  /** Past this cost no ranges are worked out, and a driver would build for many minutes. */
  public static final int MOST_COST = 100_000;

  /** The cost to which any loop may unroll; less where the build is long already. */
  private static final int SMALL_LOOP = 160;

  private static final int SMALL_LOOP_IN_SUBROUTINES = 40;
  private static final int NESTED_LOOPS = 3;

  private final Map<Kind, Object> tables;
  private int allowance;

  private Optimizer(Program program, int unrolledCost) {
    allowance = unrolledCost;
    tables = program.tables();
  }

  public static Program optimize(Program program) {
    return optimize(program, INLINED_COST, UNROLLED_COST);
  }

  /** Takes other values for the two limits. */
  public static Program optimize(Program program, int inlinedCost, int unrolledCost) {
    if (!program.marksCalls()) {
      return program;
    }
    Optimizer optimizer = new Optimizer(program, unrolledCost);
    // Within a block, folding does not depend on the caller, so equal copies stay equal.
    List<Block> blocks = new ArrayList<>(CallCopy.splitAtBounds(program.blocks()));
    Contents contents = new Contents(program.tables());
    blocks.replaceAll(block -> Folding.fold(block, new BlockRanges(Map.of(), contents)));
    blocks =
        Blocks.rewrite(blocks, s -> s instanceof Statement.StopIfFaulted ? List.of() : List.of(s));
    Program folded = program.withBlocks(Blocks.compact(blocks));
    return ControlFlow.cost(folded.blocks()) <= inlinedCost
        ? optimizer.asOneFunction(folded)
        : optimizer.withSubroutines(folded, inlinedCost);
  }

  /** Returns the operations of a kernel and its subroutines. */
  public static int cost(Program program) {
    return ControlFlow.cost(program.blocks()) + ControlFlow.costOfAll(program.subroutines());
  }

  private Program asOneFunction(Program program) {
    Program simple =
        program.withBlocks(
            simplify(program.kernel(), program.privateArrays(), SMALL_LOOP).blocks());
    Program packed = packArrays(simple);
    return packed.withBlocks(withoutImpliedChecks(fold(packed.kernel(), List.of())).blocks());
  }

  private Program withSubroutines(Program program, int wantedCost) {
    List<Subroutine> code = Outlining.outline(packArrays(program), wantedCost);
    if (ControlFlow.costOfAll(code) <= MOST_COST) {
      code.replaceAll(each -> simplify(each, List.of(), SMALL_LOOP_IN_SUBROUTINES));
      code.replaceAll(Optimizer::withoutImpliedChecks);
    }
    return program.withCode(code.get(0).blocks(), code.subList(1, code.size()));
  }

  private Program packArrays(Program program) {
    Program packed = program;
    if (ControlFlow.cost(program.blocks()) <= MOST_COST) {
      List<Memory> arrays = program.privateArrays();
      RangeAnalysis ranges = RangeAnalysis.of(program.kernel(), tables, arrays);
      packed =
          Narrowing.narrow(program.withBlocks(UnreadZeroing.skip(ranges, arrays)), ranges.contents);
    }
    return StorageSharing.share(ArraysInRegisters.convert(packed));
  }

  private Subroutine simplify(Subroutine marked, List<Memory> arrays, int smallLoop) {
    List<Block> unmarked =
        Blocks.rewrite(marked.blocks(), each -> CallCopy.isBound(each) ? List.of() : List.of(each));
    Subroutine code = fold(marked.withBlocks(ControlFlow.straighten(unmarked)), arrays);
    for (int round = 0; round < NESTED_LOOPS && allowance > 0; round++) {
      List<Block> unrolled =
          Unrolling.unroll(RangeAnalysis.of(code, tables, arrays), allowance, smallLoop);
      if (unrolled == null) {
        break;
      }
      allowance += ControlFlow.cost(code.blocks());
      code = withoutDeadCode(code.withBlocks(unrolled));
      allowance -= ControlFlow.cost(code.blocks());
    }
    return code;
  }

  private Subroutine fold(Subroutine code, List<Memory> arrays) {
    return withoutDeadCode(code.withBlocks(Folding.fold(RangeAnalysis.of(code, tables, arrays))));
  }

  private static Subroutine withoutImpliedChecks(Subroutine code) {
    return withoutDeadCode(
        code.withBlocks(
            Blocks.rewrite(
                code.blocks(),
                each ->
                    each instanceof Statement.Check check && check.implied()
                        ? List.of()
                        : List.of(each))));
  }

  private static Subroutine withoutDeadCode(Subroutine code) {
    return code.withBlocks(Folding.withoutDeadCode(code));
  }
}
