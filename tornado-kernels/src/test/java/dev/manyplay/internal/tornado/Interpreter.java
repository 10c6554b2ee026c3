package dev.manyplay.internal.tornado;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a lane of a program with Java's own operators: the reference for generated code. */
final class Interpreter {
  private final Program program;
  private final Object[] buffers;
  private final Map<Operand, Constant> values = new HashMap<>();
  private final Map<Memory, Object> arrays = new HashMap<>();

  private Interpreter(Program program, Object[] buffers) {
    this.program = program;
    this.buffers = buffers;
  }

  static void run(Program program, int lanes, Object[] buffers) {
    for (int lane = 0; lane < lanes; lane++) {
      if (!new Interpreter(program, buffers).finishes(lane) && program.faultFlag() >= 0) {
        Array.setInt(buffers[program.faultFlag()], 0, 1);
      }
    }
  }

  private boolean finishes(int lane) {
    values.put(program.lane(), Constant.of(lane));
    for (int i = 0; i < buffers.length; i++) {
      values.put(program.buffers().get(i).length(), Constant.of(Array.getLength(buffers[i])));
    }
    for (Block block = program.blocks().get(0); ; ) {
      if (!block.statements().stream().allMatch(this::passes)) {
        return false;
      }
      List<Integer> targets = block.exit().targets();
      if (targets.isEmpty()) {
        return block.exit() instanceof Block.Return;
      }
      boolean second = block.exit() instanceof Block.Branch b && value(b.condition()).bits() == 0;
      block = program.blocks().get(targets.get(second ? 1 : 0));
    }
  }

  private boolean passes(Statement statement) {
    List<Constant> in = statement.operands().stream().map(this::value).toList();
    if (statement instanceof Statement.Assign assign) {
      values.put(assign.target(), compute(assign.op(), assign.target().kind(), in));
    } else if (statement instanceof Statement.Load load) {
      Memory memory = load.memory();
      int start = memory.space() == Memory.Space.TABLE ? memory.position() : 0;
      Object element = Array.get(array(memory), start + (int) in.get(0).bits());
      values.put(load.target(), Constant.unbox(element));
    } else if (statement instanceof Statement.Store store) {
      Array.set(
          array(store.memory()), (int) in.get(0).bits(), box(store.memory().kind(), in.get(1)));
    }
    return !(statement instanceof Statement.Check) || in.get(0).bits() != 0;
  }

  static Object box(Kind kind, Constant value) {
    return switch (kind) {
      case BOOLEAN -> value.bits() != 0;
      case BYTE -> (byte) value.bits();
      case SHORT -> (short) value.bits();
      case CHAR -> (char) value.bits();
      case INT -> (int) value.bits();
      case LONG -> value.bits();
      case FLOAT -> value.asFloat();
      case DOUBLE -> value.asDouble();
    };
  }

  private Object array(Memory memory) {
    return switch (memory.space()) {
      case BUFFER -> buffers[memory.position()];
      case TABLE -> program.tables().get(memory.kind());
      case PRIVATE ->
          arrays.computeIfAbsent(memory, m -> Array.newInstance(m.kind().type(), m.length()));
    };
  }

  private Constant value(Operand operand) {
    return operand instanceof Constant constant
        ? constant
        : values.getOrDefault(operand, new Constant(operand.kind(), 0));
  }

  private static Constant compute(Op op, Kind target, List<Constant> in) {
    Constant a = in.get(0);
    Constant b = in.get(in.size() - 1);
    return switch (op) {
      case MOVE -> a;
      case SELECT -> in.get(a.bits() != 0 ? 1 : 2);
      case FMA -> Constant.of(Math.fma(a.asFloat(), in.get(1).asFloat(), b.asFloat()));
      case REINTERPRET -> new Constant(target, a.bits());
      case CONVERT ->
          cast(a.kind().isFloating() ? (Number) a.asDouble() : (Number) a.bits(), target);
      default ->
          cast(
              a.kind().isFloating()
                  ? (Number) real(op, a.asDouble(), b.asDouble())
                  : (Number) integer(op, a.kind() == Kind.INT ? 32 : 64, a.bits(), b.bits()),
              target);
    };
  }

  private static Constant cast(Number value, Kind kind) {
    return switch (kind) {
      case LONG -> Constant.of(value.longValue());
      case FLOAT -> Constant.of(value.floatValue());
      case DOUBLE -> Constant.of(value.doubleValue());
      default -> Constant.of(value.intValue());
    };
  }

  /** For these operations, rounding a double result to float gives the float result. */
  private static double real(Op op, double a, double b) {
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case REM -> a % b;
      case NEG -> -a;
      case EQ -> a == b ? 1 : 0;
      case NE -> a != b ? 1 : 0;
      case LT -> a < b ? 1 : 0;
      case LE -> a <= b ? 1 : 0;
      case ABS -> Math.abs(a);
      case SQRT -> Math.sqrt(a);
      case FLOOR -> Math.floor(a);
      case CEIL -> Math.ceil(a);
      case RINT -> Math.rint(a);
      default -> throw new IllegalArgumentException(op.name());
    };
  }

  private static long integer(Op op, int bits, long a, long b) {
    long mask = -1L >>> (64 - bits);
    int distance = (int) b & (bits - 1);
    return switch (op) {
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case REM -> a % b;
      case UNSIGNED_DIV -> Long.divideUnsigned(a & mask, b & mask);
      case UNSIGNED_REM -> Long.remainderUnsigned(a & mask, b & mask);
      case NEG -> -a;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SHL -> a << distance;
      case SHR -> a >> distance;
      case USHR -> (a & mask) >>> distance;
      case EQ -> a == b ? 1 : 0;
      case NE -> a != b ? 1 : 0;
      case LT -> a < b ? 1 : 0;
      case LE -> a <= b ? 1 : 0;
      case UNSIGNED_LT -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
      case BIT_COUNT -> Long.bitCount(a & mask);
      case LEADING_ZEROS -> Long.numberOfLeadingZeros(a & mask) - (64L - bits);
      case MUL_HIGH -> Math.multiplyHigh(a, b);
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      default -> throw new IllegalArgumentException(op.name());
    };
  }
}
