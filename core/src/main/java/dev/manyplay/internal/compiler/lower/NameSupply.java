package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand.Variable;
import java.util.BitSet;

/** Hands out variables and identifiers that are unique over all passes. */
final class NameSupply {
  private int variables;
  private int identifiers;
  private final BitSet lasting = new BitSet();

  Variable variable(Kind kind) {
    return new Variable(variables++, kind);
  }

  /**
   * Returns a variable that belongs to no call, such as a field, so that recursion keeps no copy.
   */
  Variable lasting(Kind kind) {
    lasting.set(variables);
    return variable(kind);
  }

  boolean isLasting(Variable variable) {
    return lasting.get(variable.id());
  }

  Memory memory(String path, Kind kind, int length) {
    return new Memory(identifier(path), Memory.Space.PRIVATE, kind, length, 0);
  }

  /** Returns a C identifier that recalls the last part of a path such as {@code Hex.cells}. */
  String identifier(String path) {
    String last = path.substring(path.lastIndexOf('.') + 1);
    return "m" + identifiers++ + "_" + last.replaceAll("[^A-Za-z0-9]", "");
  }
}
