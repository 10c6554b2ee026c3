package dev.manyplay.compiler;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Subroutine;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Interprets one lane of an optimized program on integers and floats. Unlike a device, it throws
 * for an index out of bounds, and its arrays hold junk wherever the program says that they may.
 */
final class StrictLane {
  private static final long JUNK = 0x5A5A_5A5BL;

  /** How floats are computed with. An operation on one gets it twice. */
  interface Floats {
    float compute(Statement.Assign assign, float a, float b);
  }

  static final Floats JAVA =
      (assign, a, b) ->
          switch (assign.op()) {
            case MOVE -> a;
            case ADD -> a + b;
            case SUB -> a - b;
            case MUL -> a * b;
            case DIV -> a / b;
            case NEG -> -a;
            case ABS -> Math.abs(a);
            case SQRT -> (float) Math.sqrt(a);
            default -> throw new IllegalArgumentException("not interpreted: " + assign);
          };

  private final Program program;
  private final Floats floats;
  private final long[][] buffers;
  private final Map<String, long[]> arrays = new HashMap<>();

  private StrictLane(Program program, Floats floats, long[][] buffers) {
    this.floats = floats;
    this.program = program;
    this.buffers = buffers;
    program.privateArrays().forEach(array -> clear(array, 0));
  }

  static void run(Program program, int lane, long[] in, long[] out) {
    new StrictLane(program, JAVA, new long[][] {in, out})
        .call(program.kernel(), new long[] {lane, in.length, out.length});
  }

  /** Runs a subroutine that uses no buffer. Floats travel as their bits. */
  static long[] call(Program program, Subroutine code, Floats floats, long[] arguments) {
    return new StrictLane(program, floats, new long[0][]).call(code, arguments);
  }

  /** Returns the results, or null after a fault. */
  private long[] call(Subroutine code, long[] arguments) {
    Map<Integer, Long> variables = new HashMap<>();
    for (int i = 0; i < arguments.length; i++) {
      variables.put(code.parameters().get(i).id(), arguments[i]);
    }
    for (Block block = code.blocks().get(0); ; ) {
      for (Statement statement : block.statements()) {
        long[] results = execute(statement, read(statement.operands(), variables));
        if (results == null) {
          return null;
        }
        for (int i = 0; i < results.length; i++) {
          Operand.Variable target = statement.results().get(i);
          variables.put(target.id(), narrow(results[i], target.kind()));
        }
      }
      long[] read = read(code.readBy(block.exit()), variables);
      List<Integer> targets = block.exit().targets();
      if (targets.isEmpty()) {
        return block.exit() instanceof Block.Return ? read : null;
      }
      block = code.blocks().get(targets.get(read.length > 0 && read[0] == 0 ? 1 : 0));
    }
  }

  private static long[] read(List<? extends Operand> operands, Map<Integer, Long> variables) {
    long[] values = new long[operands.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] =
          operands.get(i) instanceof Operand.Variable variable
              ? variables.getOrDefault(variable.id(), 0L)
              : ((Operand.Constant) operands.get(i)).bits();
    }
    return values;
  }

  private long[] execute(Statement statement, long[] in) {
    if (statement instanceof Statement.Assign assign) {
      return new long[] {compute(assign, in)};
    } else if (statement instanceof Statement.Load load) {
      return new long[] {load(load.memory(), (int) in[0])};
    } else if (statement instanceof Statement.Store store) {
      elements(store.memory())[(int) in[0]] = narrow(in[1], store.memory().kind());
    } else if (statement instanceof Statement.Call call) {
      return call(
          program.subroutines().stream()
              .filter(each -> each.name().equals(call.subroutine()))
              .findFirst()
              .orElseThrow(),
          in);
    } else if (statement instanceof Statement.Clear clear) {
      clear(clear.memory(), clear.count());
    } else if (statement instanceof Statement.Check && in[0] == 0) {
      return null;
    }
    return new long[0];
  }

  private void clear(Memory array, int count) {
    long[] elements = new long[array.length()];
    Arrays.fill(elements, count, elements.length, narrow(JUNK, array.kind()));
    arrays.put(array.name(), elements);
  }

  private long[] elements(Memory memory) {
    return memory.space() == Memory.Space.BUFFER
        ? buffers[memory.position()]
        : arrays.get(memory.name());
  }

  private long load(Memory memory, int index) {
    if (memory.space() != Memory.Space.TABLE) {
      return elements(memory)[index];
    }
    int at = memory.position() + Objects.checkIndex(index, memory.length());
    return Operand.Constant.unbox(Array.get(program.tables().get(memory.kind()), at)).bits();
  }

  private static long narrow(long value, Kind kind) {
    return switch (kind) {
      case BOOLEAN, BYTE -> (byte) value;
      case SHORT -> (short) value;
      case CHAR -> (char) value;
      case INT -> (int) value;
      case LONG -> value;
      case FLOAT -> Float.floatToIntBits(Float.intBitsToFloat((int) value));
      case DOUBLE -> throw new IllegalArgumentException("doubles are not interpreted");
    };
  }

  private long onFloats(Statement.Assign assign, float a, float b) {
    return switch (assign.op()) {
      case EQ -> a == b ? 1 : 0;
      case NE -> a != b ? 1 : 0;
      case LT -> a < b ? 1 : 0;
      case LE -> a <= b ? 1 : 0;
      case CONVERT -> assign.target().kind() == Kind.INT ? (int) a : (long) a;
      case REINTERPRET -> Float.floatToIntBits(a);
      default -> Float.floatToIntBits(floats.compute(assign, a, b));
    };
  }

  private long compute(Statement.Assign assign, long[] in) {
    long a = in[0];
    long b = in[Math.min(1, in.length - 1)];
    if (assign.operands().get(0).kind() == Kind.FLOAT) {
      return onFloats(assign, Float.intBitsToFloat((int) a), Float.intBitsToFloat((int) b));
    }
    int width = assign.operands().get(0).kind().bytes() * Byte.SIZE;
    long unsigned = -1L >>> (Long.SIZE - width);
    return switch (assign.op()) {
      case MOVE, REINTERPRET -> a;
      case CONVERT -> assign.target().kind() == Kind.FLOAT ? Float.floatToIntBits((float) a) : a;
      case ADD -> a + b;
      case SUB -> a - b;
      case MUL -> a * b;
      case DIV -> a / b;
      case REM -> a % b;
      case NEG -> -a;
      case AND -> a & b;
      case OR -> a | b;
      case XOR -> a ^ b;
      case SHL -> a << (b & (width - 1));
      case SHR -> a >> (b & (width - 1));
      case USHR -> (a & unsigned) >>> (b & (width - 1));
      case EQ -> a == b ? 1 : 0;
      case NE -> a != b ? 1 : 0;
      case LT -> a < b ? 1 : 0;
      case LE -> a <= b ? 1 : 0;
      case UNSIGNED_LT -> Long.compareUnsigned(a, b) < 0 ? 1 : 0;
      case SELECT -> a != 0 ? b : in[2];
      case MIN -> Math.min(a, b);
      case MAX -> Math.max(a, b);
      case BIT_COUNT -> Long.bitCount(a & unsigned);
      case LEADING_ZEROS -> Long.numberOfLeadingZeros(a & unsigned) - (Long.SIZE - width);
      default -> throw new IllegalArgumentException("not interpreted: " + assign);
    };
  }
}
