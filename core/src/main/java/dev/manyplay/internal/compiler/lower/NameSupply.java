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
    StringBuilder name = new StringBuilder("m").append(identifiers++).append('_');
    for (char c : path.substring(path.lastIndexOf('.') + 1).toCharArray()) {
      if (c < 128 && Character.isLetterOrDigit(c)) {
        name.append(c);
      }
    }
    return name.toString();
  }
}
