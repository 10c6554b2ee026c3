package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Operand.Variable;

/** Hands out variables and identifiers that are unique over all passes. */
final class NameSupply {
  private int variables;
  private int identifiers;

  Variable variable(Kind kind) {
    return new Variable(variables++, kind);
  }

  /** Returns a C identifier that recalls the last part of a path such as {@code Hex.cells}. */
  String identifier(String path) {
    String last = path.substring(path.lastIndexOf('.') + 1);
    return "m" + identifiers++ + "_" + last.replaceAll("[^A-Za-z0-9]", "");
  }
}
