package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.Members;
import dev.manyplay.internal.compiler.lower.Arithmetic.Order;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import java.lang.reflect.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Lowers the instructions that do not jump, on one frame. */
final class Instructions implements Opcodes {
  /** The element types of IALOAD to SALOAD. */
  private static final List<String> ELEMENTS =
      List.of("I", "J", "F", "D", "Ljava/lang/Object;", "B", "C", "S");

  /** The element types of NEWARRAY, from T_BOOLEAN on. */
  private static final String NEW_ELEMENTS = "ZCFDBSIJ";

  private final Pass pass;
  private final CodeBuilder code;
  private final Frame frame;

  Instructions(Pass pass, Frame frame) {
    this.pass = pass;
    this.code = pass.code;
    this.frame = frame;
  }

  void lower(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    if (instruction instanceof VarInsnNode local) {
      if (opcode < ISTORE) {
        frame.push(frame.local(local.var));
      } else {
        frame.setLocal(local.var, frame.pop());
      }
    } else if (instruction instanceof IincInsnNode step) {
      frame.push(code.op(Op.ADD, frame.local(step.var).operand(), Constant.of(step.incr)));
      frame.setLocal(step.var, frame.pop());
    } else if (instruction instanceof FieldInsnNode field) {
      field(field);
    } else if (instruction instanceof MethodInsnNode call) {
      int count = Type.getArgumentCount(call.desc) + (opcode == INVOKESTATIC ? 0 : 1);
      List<Value> arguments = frame.pop(count);
      push(pass.calls.invoke(call, arguments), Type.getReturnType(call.desc));
      if (call.name.equals("<init>")) {
        frame.replace(
            arguments.get(0), () -> pass.values.constructed((Reference) arguments.get(0)));
      }
    } else if (instruction instanceof InvokeDynamicInsnNode call) {
      List<Value> arguments = frame.pop(Type.getArgumentCount(call.desc));
      push(pass.calls.invokeDynamic(call, arguments), Type.getReturnType(call.desc));
    } else if (instruction instanceof TypeInsnNode type) {
      typed(opcode, resolve(type.desc));
    } else if (instruction instanceof MultiANewArrayInsnNode array) {
      frame.push(pass.allocation.newArray(resolve(array.desc), frame.pop(array.dims)));
    } else if (instruction instanceof IntInsnNode number && opcode == NEWARRAY) {
      Class<?> type = resolve("[" + NEW_ELEMENTS.charAt(number.operand - T_BOOLEAN));
      frame.push(pass.allocation.newArray(type, frame.pop(1)));
    } else if (instruction instanceof IntInsnNode number) {
      frame.push(Constant.of(number.operand));
    } else if (instruction instanceof LdcInsnNode literal) {
      literal(literal.cst);
    } else if (opcode >= IALOAD && opcode <= SALOAD) {
      Operand index = frame.popOperand();
      Value element = pass.access.loadElement(frame.popReference(), index);
      push(element, Type.getType(ELEMENTS.get(opcode - IALOAD)));
    } else if (opcode >= IASTORE && opcode <= SASTORE) {
      Value value = frame.pop();
      Operand index = frame.popOperand();
      pass.access.storeElement(frame.popReference(), index, value);
    } else {
      plain(opcode);
    }
  }

  private Class<?> resolve(String name) {
    return pass.call.method.owner().resolve(name);
  }

  private void push(@Nullable Value result, Type type) {
    Value value = result == null ? pass.standIn(type) : result;
    if (value != null) {
      frame.push(value);
    }
  }

  private void literal(Object constant) {
    if (constant instanceof Number) {
      frame.push(Constant.unbox(constant));
    } else if (constant instanceof String text) {
      // Inert: it can be handed to a method that throws, and any use of it is refused.
      frame.push(pass.heap.locate(text.intern(), Origin.CONSTANT, "a string"));
    } else if (constant instanceof Type type
        && type.getSort() == Type.OBJECT
        && resolve(type.getInternalName()).isEnum()) {
      // As inert, except that a substitute can ask it for its constants.
      frame.push(pass.heap.locate(resolve(type.getInternalName()), Origin.CONSTANT, "a class"));
    } else {
      pass.refuse("uses the reflective constant " + constant, "use an enum or a number");
      frame.push(Reference.REFUSED);
    }
  }

  private void field(FieldInsnNode access) {
    Field field = Members.field(resolve(access.owner), access.name);
    Type type = Type.getType(access.desc);
    switch (access.getOpcode()) {
      case GETSTATIC -> push(pass.access.getStatic(field), type);
      case GETFIELD -> push(pass.access.getField(frame.popReference(), field), type);
      case PUTFIELD -> {
        Value value = frame.pop();
        pass.access.putField(frame.popReference(), field, value);
      }
      default -> {
        frame.pop();
        pass.access.refuseMutableStatic(field);
      }
    }
  }

  private void typed(int opcode, Class<?> type) {
    switch (opcode) {
      case NEW -> frame.push(pass.allocation.newObject(type));
      case ANEWARRAY -> frame.push(pass.allocation.newArray(type.arrayType(), frame.pop(1)));
      case CHECKCAST -> frame.push(pass.access.cast(frame.popReference(), type));
      default -> {
        Reference object = frame.popReference();
        frame.push(
            object.refused() ? code.variable(Kind.INT) : pass.access.isInstance(object, type));
      }
    }
  }

  private void plain(int opcode) {
    switch (opcode) {
      case NOP -> {}
      case ACONST_NULL -> frame.push(Reference.NULL);
      case ICONST_M1, ICONST_0, ICONST_1, ICONST_2, ICONST_3, ICONST_4, ICONST_5 ->
          frame.push(Constant.of(opcode - ICONST_0));
      case LCONST_0, LCONST_1 -> frame.push(Constant.of((long) opcode - LCONST_0));
      case FCONST_0, FCONST_1, FCONST_2 -> frame.push(Constant.of((float) (opcode - FCONST_0)));
      case DCONST_0, DCONST_1 -> frame.push(Constant.of((double) (opcode - DCONST_0)));
      case POP, POP2 -> frame.popSlots(opcode - POP + 1);
      case DUP, DUP_X1, DUP_X2 -> frame.duplicate(1, opcode - DUP);
      case DUP2, DUP2_X1, DUP2_X2 -> frame.duplicate(2, opcode - DUP2);
      case SWAP -> {
        frame.duplicate(1, 1);
        frame.pop();
      }
      case IADD, LADD, FADD, DADD -> binary(Op.ADD);
      case ISUB, LSUB, FSUB, DSUB -> binary(Op.SUB);
      case IMUL, LMUL, FMUL, DMUL -> binary(Op.MUL);
      case IDIV, LDIV, FDIV, DDIV -> divide(Op.DIV);
      case IREM, LREM, FREM, DREM -> divide(Op.REM);
      case INEG, LNEG, FNEG, DNEG -> frame.push(code.op(Op.NEG, frame.popOperand()));
      case ISHL, LSHL -> binary(Op.SHL);
      case ISHR, LSHR -> binary(Op.SHR);
      case IUSHR, LUSHR -> binary(Op.USHR);
      case IAND, LAND -> binary(Op.AND);
      case IOR, LOR -> binary(Op.OR);
      case IXOR, LXOR -> binary(Op.XOR);
      case L2I, F2I, D2I -> frame.push(code.convert(frame.popOperand(), Kind.INT));
      case I2L, F2L, D2L -> frame.push(code.convert(frame.popOperand(), Kind.LONG));
      case I2F, L2F, D2F -> frame.push(code.convert(frame.popOperand(), Kind.FLOAT));
      case I2D, L2D, F2D -> frame.push(code.convert(frame.popOperand(), Kind.DOUBLE));
      case I2B -> frame.push(pass.arithmetic.signExtend(frame.popOperand(), Byte.SIZE));
      case I2S -> frame.push(pass.arithmetic.signExtend(frame.popOperand(), Short.SIZE));
      case I2C -> frame.push(code.op(Op.AND, frame.popOperand(), Constant.of(0xFFFF)));
      case LCMP -> compare(Order.SIGNED);
      case FCMPL, DCMPL -> compare(Order.NAN_IS_LESS);
      case FCMPG, DCMPG -> compare(Order.NAN_IS_GREATER);
      case ARRAYLENGTH -> push(pass.access.length(frame.popReference()), Type.INT_TYPE);
      // The handler that comes with every synchronized block has been refused already.
      case MONITORENTER, MONITOREXIT -> frame.pop();
      default ->
          throw new IllegalArgumentException("opcode " + opcode + " in " + pass.call.place());
    }
  }

  private void binary(Op op) {
    Operand right = frame.popOperand();
    frame.push(code.op(op, frame.popOperand(), right));
  }

  private void divide(Op op) {
    Operand divisor = frame.popOperand();
    frame.push(pass.arithmetic.divide(op, frame.popOperand(), divisor));
  }

  private void compare(Order order) {
    Operand right = frame.popOperand();
    frame.push(pass.arithmetic.compare(frame.popOperand(), right, order));
  }
}
