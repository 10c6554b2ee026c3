package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.state.NodeGroup;
import dev.manyplay.internal.state.StateSlot;
import java.lang.reflect.Field;
import java.util.List;

/** Expands a slot's {@code load} or {@code store} from its layout, with one bounds check. */
final class StateTransfer {
  private static final Constant ZERO = Constant.of(0);
  private static final Constant ONE = Constant.of(1);
  private static final Constant WORD_BITS = Constant.of(32);

  private final Pass pass;
  private final CodeBuilder code;
  private final boolean loading;

  StateTransfer(Pass pass, boolean loading) {
    this.pass = pass;
    this.code = pass.code;
    this.loading = loading;
  }

  void run(List<Value> arguments) {
    pass.access.onMember(
        (Reference) arguments.get(0),
        (slots, unused) ->
            pass.access.onMember(
                (Reference) arguments.get(1),
                (array, member) -> {
                  StateSlot<?> slot = (StateSlot<?>) slots.members.get(0);
                  if (slot.words > 0) {
                    transfer(slot, array, member, arguments.get(2).operand());
                  }
                  return null;
                }));
  }

  private void transfer(StateSlot<?> slot, Region array, Operand member, Operand at) {
    Operand start = pass.access.element(array, member, at);
    pass.access.element(array, member, code.op(Op.ADD, at, Constant.of(slot.words - 1)));
    code.add(new Statement.StopIfFaulted());
    Column words = pass.heap.elements(array);
    Object[] nodes = slot.layout().fixedNodes(slot.state);
    for (NodeGroup group : slot.layout().groups()) {
      Region region = StateColumns.regionOf(pass.heap, group.nodes(), nodes);
      for (NodeGroup.Column part : group.columns()) {
        Field field = part.field();
        Column.Mutable column =
            (Column.Mutable)
                (field == null ? pass.heap.elements(region) : pass.heap.field(region, field));
        code.repeat(
            part.count(),
            i -> {
              Operand offset = code.op(Op.MUL, i, Constant.of(part.wordsEach()));
              Operand word =
                  code.op(Op.ADD, start, code.op(Op.ADD, offset, Constant.of(part.at())));
              ReferenceCodes codes = column.codes;
              if (codes != null && loading) {
                column.write(code, i, codes.decode(code, words.load(code, word).operand()));
              } else if (codes != null) {
                ((Column.Mutable) words)
                    .write(code, word, codes.encode(code, column.load(code, i).operand()));
              } else if (loading) {
                column.write(code, i, decode(part.type(), words, word));
              } else {
                encode(part.type(), column.load(code, i).operand(), (Column.Mutable) words, word);
              }
            });
      }
    }
    if (!slot.layout().variable().isEmpty()) {
      VariableTransfer variable =
          new VariableTransfer(pass, this, slot, (Column.Mutable) words, start);
      if (loading) {
        variable.load();
      } else {
        variable.store();
      }
    }
  }

  Operand decode(Class<?> type, Column words, Operand at) {
    Operand value = words.load(code, at).operand();
    if (type.isEnum()) {
      // The bound never bites. It lets the optimizer keep an array of enums in bytes.
      value =
          code.op(
              Op.MIN, code.op(Op.MAX, value, ZERO), Constant.of(pass.heap.constants(type).size()));
      return code.op(Op.SELECT, value, code.op(Op.ADD, value, idBeforeFirst(type)), ZERO);
    }
    Kind kind = Kind.of(type);
    if (kind.bytes() == Long.BYTES) {
      Operand low = code.op(Op.AND, code.convert(value, Kind.LONG), Constant.of(0xFFFF_FFFFL));
      Operand high = code.convert(words.load(code, code.op(Op.ADD, at, ONE)).operand(), Kind.LONG);
      value = code.op(Op.OR, low, code.op(Op.SHL, high, WORD_BITS));
    }
    if (kind == Kind.BOOLEAN) {
      // Tells the driver's compiler that a flag has one bit.
      return code.op(Op.NE, value, ZERO);
    }
    return kind.isFloating() ? code.op(Op.REINTERPRET, kind, value) : value;
  }

  void encode(Class<?> type, Operand value, Column.Mutable words, Operand at) {
    Operand bits = value.kind().isFloating() ? pass.arithmetic.canonicalBits(value) : value;
    if (type.isEnum()) {
      bits = code.op(Op.SELECT, value, code.op(Op.SUB, value, idBeforeFirst(type)), ZERO);
    }
    words.write(code, at, code.convert(bits, Kind.INT));
    if (bits.kind() == Kind.LONG) {
      Operand high = code.convert(code.op(Op.SHR, bits, WORD_BITS), Kind.INT);
      words.write(code, code.op(Op.ADD, at, ONE), high);
    }
  }

  private Operand idBeforeFirst(Class<?> type) {
    List<Reference> constants = pass.heap.constants(type);
    return constants.isEmpty() ? ZERO : code.op(Op.SUB, constants.get(0).operand(), ONE);
  }
}
