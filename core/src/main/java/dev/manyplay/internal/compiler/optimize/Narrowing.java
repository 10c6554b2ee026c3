package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Keeps each array in the narrowest elements that its contents allow, and flags in bits. */
final class Narrowing {
  /** A narrow element takes longer to address, which a short array does not repay. */
  private static final int SHORTEST = 16;

  /**
   * Past this, fewer than 1,024 lanes fit an H100's local memory, and short arrays repay it too.
   */
  private static final int CROWDED_BYTES = 224;

  private static final int SHORTEST_IN_MEMORY = ArraysInRegisters.LONGEST + 1;
  private static final Constant ONE = Constant.of(1);
  private static final Constant WORD_SHIFT = Constant.of(5);

  /** An array's new memory, and the mask that a load needs: 1 for bits, and -1 for none. */
  private record Narrow(Memory memory, int mask) {}

  private final StatementList code;

  private Narrowing(Program program) {
    code = new StatementList(program);
  }

  static Program narrow(Program program, Contents contents) {
    Map<String, Narrow> plans = plans(program, contents, SHORTEST);
    if (bytesInMemory(program, plans) > CROWDED_BYTES) {
      plans = plans(program, contents, SHORTEST_IN_MEMORY);
    }
    Narrowing narrowing = new Narrowing(program);
    return narrowing.code.replace(program, plans, narrowing::access);
  }

  private static Map<String, Narrow> plans(Program program, Contents contents, int shortest) {
    Map<String, Narrow> plans = new HashMap<>();
    for (Memory array : program.privateArrays()) {
      Narrow plan =
          array.kind().widened() == Kind.INT ? plan(array, contents.of(array), shortest) : null;
      if (plan != null) {
        plans.put(array.name(), plan);
      }
    }
    return plans;
  }

  private static long bytesInMemory(Program program, Map<String, Narrow> plans) {
    return program.privateArrays().stream()
        .map(array -> plans.getOrDefault(array.name(), new Narrow(array, -1)).memory)
        .filter(array -> array.length() >= SHORTEST_IN_MEMORY)
        .mapToLong(array -> (long) array.length() * array.kind().bytes())
        .sum();
  }

  private static @Nullable Narrow plan(Memory array, Range contents, int shortest) {
    if (contents.isWithin(Range.FLAG) && array.length() >= SHORTEST_IN_MEMORY) {
      return new Narrow(resized(array, Kind.INT, words(array.length())), 1);
    }
    for (Kind kind : List.of(Kind.BYTE, Kind.SHORT, Kind.CHAR)) {
      boolean unsigned = kind == Kind.BYTE && contents.isWithin(Range.UNSIGNED_BYTE);
      boolean signed = contents.isWithin(Range.of(kind));
      if ((signed || unsigned)
          && kind.bytes() < array.kind().bytes()
          && array.length() >= shortest) {
        return new Narrow(resized(array, kind, array.length()), signed ? -1 : 0xFF);
      }
    }
    return null;
  }

  private static Memory resized(Memory array, Kind kind, int length) {
    return new Memory(array.name(), array.space(), kind, length, array.position());
  }

  private static int words(int bits) {
    return (bits + Integer.SIZE - 1) / Integer.SIZE;
  }

  private void access(Statement.Access access, Narrow plan) {
    Memory memory = plan.memory;
    if (access instanceof Statement.Clear clear) {
      code.add(new Statement.Clear(memory, plan.mask == 1 ? words(clear.count()) : clear.count()));
    } else if (plan.mask == 1) {
      accessBit(access, memory);
    } else if (access instanceof Statement.Load load && plan.mask > 0) {
      code.set(load.target(), Op.AND, code.load(memory, load.index()), Constant.of(plan.mask));
    } else {
      code.add(access.on(memory));
    }
  }

  private void accessBit(Statement.Access access, Memory words) {
    Operand index = access.operands().get(0);
    Operand place = words.length() == 1 ? Constant.of(0) : code.op(Op.USHR, index, WORD_SHIFT);
    Operand word = code.load(words, place);
    if (access instanceof Statement.Load load) {
      code.set(load.target(), Op.AND, code.op(Op.USHR, word, index), ONE);
      return;
    }
    Operand value = ((Statement.Store) access).value();
    if (!value.equals(ONE)) {
      // A copy of an element that was never written may be any number.
      value = code.op(Op.AND, value, ONE);
      word = code.op(Op.AND, word, code.op(Op.XOR, code.op(Op.SHL, ONE, index), Constant.of(-1)));
    }
    code.add(
        new Statement.Store(words, place, code.op(Op.OR, word, code.op(Op.SHL, value, index))));
  }
}
