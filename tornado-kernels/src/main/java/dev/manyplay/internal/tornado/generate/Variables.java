package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Operand.Variable;

/** Makes the variables that rewriting adds. Their ids are negative, unlike a program's own. */
final class Variables {
  private int last;

  /** 1 until a check fails. */
  final Variable sound = fresh(Kind.INT);

  /** The block at which control goes on, after a jump that structured code cannot make. */
  final Variable next = fresh(Kind.INT);

  /** Zero, read from a buffer so that no compiler knows it. */
  final Variable hiddenZero = fresh(Kind.INT);

  Variable fresh(Kind kind) {
    return new Variable(--last, kind);
  }
}
