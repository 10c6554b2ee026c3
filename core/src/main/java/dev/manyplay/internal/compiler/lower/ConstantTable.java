package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** A read-only primitive array, read by arithmetic where its contents allow, else from memory. */
final class ConstantTable {
  final String name;
  final Object values;
  final Kind kind;
  final int length;

  ConstantTable(String name, Object values) {
    this.name = name;
    this.values = values;
    this.kind = Kind.of(values.getClass().getComponentType());
    this.length = Array.getLength(values);
  }

  Operand load(CodeBuilder code, Operand index) {
    if (length == 1) {
      return at(0);
    }
    if (index instanceof Constant constant) {
      return at((int) constant.bits());
    }
    Operand computed = null;
    if (kind.widened() == Kind.INT) {
      computed = onLine(code, index);
      computed = computed == null ? fromLiteral(code, index) : computed;
    }
    return computed == null ? code.load(code.tables.memoryOf(this), index) : computed;
  }

  private Constant at(int index) {
    return Constant.unbox(Array.get(values, index));
  }

  /** The ids and offsets of the members of a region mostly rise in equal steps. */
  private @Nullable Operand onLine(CodeBuilder code, Operand index) {
    int first = (int) at(0).bits();
    int step = (int) at(1).bits() - first;
    for (int i = 2; i < length; i++) {
      if (at(i).bits() != first + i * step) {
        return null;
      }
    }
    return code.op(Op.ADD, code.op(Op.MUL, index, Constant.of(step)), Constant.of(first));
  }

  /** A table of directions fits in a literal, which still folds once a driver unrolls its loop. */
  private @Nullable Operand fromLiteral(CodeBuilder code, Operand index) {
    if (length > Long.SIZE) {
      return null;
    }
    long least = Long.MAX_VALUE;
    long most = Long.MIN_VALUE;
    for (int i = 0; i < length; i++) {
      least = Math.min(least, at(i).bits());
      most = Math.max(most, at(i).bits());
    }
    int width = Long.SIZE - Long.numberOfLeadingZeros(most - least);
    if (width * length > Long.SIZE) {
      return null;
    }
    long packed = 0;
    for (int i = 0; i < length; i++) {
      packed |= (at(i).bits() - least) << (i * width);
    }
    Operand literal =
        width * length > Integer.SIZE ? Constant.of(packed) : Constant.of((int) packed);
    Operand shifted = code.op(Op.USHR, literal, code.op(Op.MUL, index, Constant.of(width)));
    Operand field =
        code.op(Op.AND, code.convert(shifted, Kind.INT), Constant.of((int) ((1L << width) - 1)));
    return code.op(Op.ADD, field, Constant.of((int) least));
  }
}
