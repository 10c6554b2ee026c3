package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The cases of one dispatch that only return an int constant, as the lambdas and overrides of enum
 * constants often do. They become one look-up by id, where branches would part the lanes.
 */
final class ConstantCases {
  /** The widest span of ids that makes a table. */
  private static final int WIDEST = 64;

  private final CodeBuilder code;
  private final TreeMap<Integer, Integer> byId = new TreeMap<>();

  ConstantCases(CodeBuilder code) {
    this.code = code;
  }

  boolean isEmpty() {
    return byId.isEmpty();
  }

  /**
   * Takes a case that has just been lowered, if it is such a one, and removes the branch to it.
   *
   * @param test the block that ends in that branch
   */
  boolean take(CodeBuilder.@Nullable Draft test, List<Region> regions, @Nullable Value result) {
    CodeBuilder.Draft body = code.current();
    int first = regions.get(0).firstId;
    Region last = regions.get(regions.size() - 1);
    if (test == null
        || body == null
        || !(test.exit instanceof Block.Branch branch && branch.then() == body.index)
        || !(result instanceof Primitive && result.operand() instanceof Constant constant)
        || constant.kind() != Kind.INT
        || last.firstId + last.size - (isEmpty() ? first : Math.min(first, byId.firstKey()))
            > WIDEST
        || !body.statements.stream().allMatch(this::hasNoEffect)) {
      return false;
    }
    for (Region region : regions) {
      for (int member = 0; member < region.size; member++) {
        byId.put(region.firstId + member, (int) constant.bits());
      }
    }
    body.statements.clear();
    test.exit = new Block.Jump(branch.otherwise());
    return true;
  }

  private boolean hasNoEffect(Statement statement) {
    return statement instanceof Statement.Remark
        || (statement instanceof Statement.Check check && check.implied())
        || (statement instanceof Statement.Assign assign && !code.names.isLasting(assign.target()));
  }

  /** Returns the result for a reference that no other case has taken. */
  Value lookUp(Operand id) {
    int first = byId.firstKey();
    int[] results = new int[byId.lastKey() - first + 1];
    Arrays.setAll(results, i -> byId.floorEntry(first + i).getValue());
    Operand index =
        code.clamped(code.op(Op.SUB, id, Constant.of(first)), Constant.of(results.length), true);
    return new Primitive(
        new ConstantTable(code.names.identifier("results"), results).load(code, index));
  }
}
