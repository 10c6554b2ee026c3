package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Turns the ids that a state's column of references holds into the codes of a packed state, and
 * back.
 */
final class ReferenceCodes {
  private static final Constant ZERO = Constant.of(0);

  private final ConstantTable ids;
  private final ConstantTable codes;
  private final Set<Integer> known = new HashSet<>();
  private final int beforeFirst;

  ReferenceCodes(NameSupply names, List<Reference> byCode) {
    int[] idOf =
        byCode.stream().mapToInt(each -> (int) ((Constant) each.operand()).bits()).toArray();
    beforeFirst = Arrays.stream(idOf).skip(1).min().orElse(1) - 1;
    int[] codeOf = new int[Arrays.stream(idOf).max().orElse(0) - beforeFirst + 1];
    for (int code = idOf.length - 1; code > 0; code--) {
      codeOf[idOf[code] - beforeFirst] = code;
      known.add(idOf[code]);
    }
    ids = new ConstantTable(names.identifier("referents"), idOf);
    codes = new ConstantTable(names.identifier("codes"), codeOf);
  }

  /** Returns whether every member of a region has a code. */
  boolean covers(Region region) {
    return IntStream.range(region.firstId, region.firstId + region.size).allMatch(known::contains);
  }

  Operand decode(CodeBuilder code, Operand word) {
    return lookUp(code, ids, word);
  }

  Operand encode(CodeBuilder code, Operand id) {
    return lookUp(code, codes, code.op(Op.SUB, id, Constant.of(beforeFirst)));
  }

  /** Both tables begin with null, which also serves for whatever a faulted lane holds. */
  private static Operand lookUp(CodeBuilder code, ConstantTable table, Operand index) {
    Operand valid = code.op(Op.UNSIGNED_LT, index, Constant.of(table.length));
    return table.load(code, code.op(Op.SELECT, valid, index, ZERO));
  }
}
