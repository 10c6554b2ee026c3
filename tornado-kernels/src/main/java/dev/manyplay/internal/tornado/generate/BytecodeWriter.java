package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Statement;
import java.util.List;
import java.util.function.ToIntFunction;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Writes the bytecode of rewritten statements, within one method.
 *
 * <p>TornadoVM writes Java's integers as C's signed types, so {@code >>>} drags the sign along and
 * overflow is undefined. But it gives an unsigned type to a zero-extended value, and to a
 * difference that starts with one. Subtracting from such a zero therefore makes C compute in
 * unsigned, and the store to a register makes the result signed again. In Java it changes nothing.
 */
final class BytecodeWriter {
  private static final int ZEROS_SLOTS = 6;

  private final MethodVisitor code;
  private final Registers registers;
  private final ToIntFunction<Memory> arraySlots;
  private final int zerosSlot;

  /** Starts a method by making two unsigned zeros of each width, in the slots from freeSlot on. */
  BytecodeWriter(
      MethodVisitor code, Registers registers, ToIntFunction<Memory> arraySlots, int freeSlot) {
    this.code = code;
    this.registers = registers;
    this.arraySlots = arraySlots;
    zerosSlot = freeSlot;
    for (Kind kind : List.of(Kind.INT, Kind.LONG)) {
      for (int which = 0; which < 2; which++) {
        element(Registers.START, Constant.of(1 + which));
        code.visitInsn(Opcodes.IALOAD);
        code.visitInsn(Opcodes.I2C);
        if (kind == Kind.LONG) {
          code.visitInsn(Opcodes.I2L);
        }
        code.visitVarInsn(opcode(kind, Opcodes.ISTORE), zeroSlot(kind, which));
      }
    }
  }

  static Type type(Kind kind) {
    return Type.getType(kind.type());
  }

  static void push(MethodVisitor code, int value) {
    if (value >= -1 && value <= 5) {
      code.visitInsn(Opcodes.ICONST_0 + value);
    } else if (value == (short) value) {
      code.visitIntInsn(value == (byte) value ? Opcodes.BIPUSH : Opcodes.SIPUSH, value);
    } else {
      code.visitLdcInsn(value);
    }
  }

  void preset(StructuredStep.Preset preset) {
    array(preset.array());
    push(code, preset.place());
    Constant value = preset.value();
    switch (value.kind()) {
      case LONG -> code.visitLdcInsn(value.bits());
      case FLOAT -> code.visitLdcInsn(value.asFloat());
      case DOUBLE -> code.visitLdcInsn(value.asDouble());
      default -> push(code, (int) value.bits());
    }
    operate(value.kind(), Opcodes.IASTORE);
  }

  void write(Statement statement) {
    if (statement instanceof Statement.Store store) {
      element(store.memory(), store.index());
      read(store.value());
      operate(Rewriter.storedKind(store.memory()), Opcodes.IASTORE);
    } else if (statement instanceof Statement.Load load) {
      register(load.target());
      element(load.memory(), load.index());
      operate(Rewriter.storedKind(load.memory()), Opcodes.IALOAD);
      operate(load.target().kind(), Opcodes.IASTORE);
    } else {
      Statement.Assign assign = (Statement.Assign) statement;
      register(assign.target());
      compute(assign);
      operate(assign.target().kind(), Opcodes.IASTORE);
    }
  }

  void jumpUnless(Operand condition, Label target) {
    read(condition);
    code.visitJumpInsn(Opcodes.IFEQ, target);
  }

  void array(Memory memory) {
    code.visitVarInsn(Opcodes.ALOAD, arraySlots.applyAsInt(memory));
  }

  private void compute(Statement.Assign assign) {
    List<Operand> operands = assign.operands();
    Operand a = operands.get(0);
    Kind kind = a.kind();
    if (!kind.isFloating() && computeUnsigned(assign, a, operands.get(operands.size() - 1))) {
      return;
    }
    switch (assign.op()) {
      case SELECT -> select(a, operands.get(1), operands.get(2));
      case EQ -> compare(operands, Opcodes.IFNE);
      case NE -> compare(operands, Opcodes.IFEQ);
      case LT -> compare(operands, Opcodes.IFGE);
      case LE -> compare(operands, Opcodes.IFGT);
      default -> {
        operands.forEach(this::read);
        finish(assign, kind);
      }
    }
  }

  private void finish(Statement.Assign assign, Kind kind) {
    String type = type(kind).getDescriptor();
    switch (assign.op()) {
      case MOVE -> {}
      case ADD -> operate(kind, Opcodes.IADD);
      case SUB -> operate(kind, Opcodes.ISUB);
      case MUL -> operate(kind, Opcodes.IMUL);
      case DIV -> operate(kind, Opcodes.IDIV);
      case REM -> operate(kind, Opcodes.IREM);
      case NEG -> operate(kind, Opcodes.INEG);
      case AND -> operate(kind, Opcodes.IAND);
      case OR -> operate(kind, Opcodes.IOR);
      case XOR -> operate(kind, Opcodes.IXOR);
      case SHR -> operate(kind, Opcodes.ISHR);
      case CONVERT -> convert(kind, assign.target().kind());
      case MIN -> call(Math.class, "min", "(" + type + type + ")" + type);
      case MAX -> call(Math.class, "max", "(" + type + type + ")" + type);
      case ABS -> call(Math.class, "abs", "(" + type + ")" + type);
      case BIT_COUNT ->
          call(kind == Kind.LONG ? Long.class : Integer.class, "bitCount", "(" + type + ")I");
      case SQRT -> {
        convert(kind, Kind.DOUBLE);
        call(Math.class, "sqrt", "(D)D");
        convert(Kind.DOUBLE, kind);
      }
      default ->
          throw new UnsupportedProgramException(
              "there is no form of " + assign.op() + " for TornadoVM");
    }
  }

  /** Writes the integer operations that C must do in unsigned; returns false for the others. */
  private boolean computeUnsigned(Statement.Assign assign, Operand a, Operand b) {
    Kind kind = a.kind();
    switch (assign.op()) {
      case NEG -> negated(a);
      case ADD -> {
        read(a);
        negated(b);
        operate(kind, Opcodes.ISUB);
      }
      case SUB -> onUnsigned(a, b, Opcodes.ISUB);
      case MUL -> onUnsigned(a, b, Opcodes.IMUL);
      case SHL -> onUnsigned(a, b, Opcodes.ISHL);
      case USHR -> onUnsigned(a, b, Opcodes.IUSHR);
      default -> {
        return false;
      }
    }
    return true;
  }

  private void negated(Operand value) {
    code.visitVarInsn(opcode(value.kind(), Opcodes.ILOAD), zeroSlot(value.kind(), 0));
    read(value);
    operate(value.kind(), Opcodes.ISUB);
  }

  /** The second zero keeps Graal from cancelling the two subtractions. */
  private void onUnsigned(Operand a, Operand b, int intOpcode) {
    code.visitVarInsn(opcode(a.kind(), Opcodes.ILOAD), zeroSlot(a.kind(), 1));
    negated(a);
    operate(a.kind(), Opcodes.ISUB);
    read(b);
    operate(a.kind(), intOpcode);
  }

  private int zeroSlot(Kind kind, int which) {
    return zerosSlot + (kind == Kind.LONG ? 2 + 2 * which : which);
  }

  private void compare(List<Operand> operands, int jumpIfFalse) {
    operands.forEach(this::read);
    int jump = jumpIfFalse;
    switch (operands.get(0).kind()) {
      case LONG -> code.visitInsn(Opcodes.LCMP);
      case FLOAT -> code.visitInsn(Opcodes.FCMPG);
      case DOUBLE -> code.visitInsn(Opcodes.DCMPG);
      default -> jump += Opcodes.IF_ICMPEQ - Opcodes.IFEQ;
    }
    choose(jump, () -> push(code, 1), () -> push(code, 0));
  }

  /** Reads both values first, which lets Graal write a conditional expression. */
  private void select(Operand condition, Operand then, Operand otherwise) {
    int first = zerosSlot + ZEROS_SLOTS;
    int second = first + 2;
    int load = opcode(then.kind(), Opcodes.ILOAD);
    read(then);
    code.visitVarInsn(opcode(then.kind(), Opcodes.ISTORE), first);
    read(otherwise);
    code.visitVarInsn(opcode(then.kind(), Opcodes.ISTORE), second);
    read(condition);
    choose(
        Opcodes.IFEQ, () -> code.visitVarInsn(load, first), () -> code.visitVarInsn(load, second));
  }

  private void choose(int jumpIfFalse, Runnable then, Runnable otherwise) {
    Label other = new Label();
    Label end = new Label();
    code.visitJumpInsn(jumpIfFalse, other);
    then.run();
    code.visitJumpInsn(Opcodes.GOTO, end);
    code.visitLabel(other);
    otherwise.run();
    code.visitLabel(end);
  }

  /** The twelve conversions follow I2L, three for each source kind. */
  private void convert(Kind from, Kind to) {
    int source = Registers.KINDS.indexOf(from);
    int target = Registers.KINDS.indexOf(to);
    if (source != target) {
      code.visitInsn(Opcodes.I2L + 3 * source + (target > source ? target - 1 : target));
    }
  }

  private void element(Memory memory, Operand index) {
    array(memory);
    int start = memory.space() == Memory.Space.TABLE ? memory.position() : 0;
    if (index instanceof Constant constant) {
      push(code, start + (int) constant.bits());
      return;
    }
    read(index);
    if (start != 0) {
      push(code, start);
      code.visitInsn(Opcodes.IADD);
    }
  }

  private void read(Operand operand) {
    register(operand);
    operate(operand.kind(), Opcodes.IALOAD);
  }

  private void register(Operand operand) {
    array(registers.array(operand.kind()));
    push(code, registers.place(operand));
  }

  private void call(Class<?> owner, String name, String descriptor) {
    code.visitMethodInsn(
        Opcodes.INVOKESTATIC, Type.getInternalName(owner), name, descriptor, false);
  }

  private void operate(Kind kind, int intOpcode) {
    code.visitInsn(opcode(kind, intOpcode));
  }

  private static int opcode(Kind kind, int intOpcode) {
    return type(kind).getOpcode(intOpcode);
  }
}
