package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rewrites statements into the few that {@link BytecodeWriter} can write. */
final class Rewriter {
  private final Variables variables;
  private final KnownBits knownBits;

  Rewriter(List<Statement> program, Variables variables) {
    knownBits = new KnownBits(program, variables);
    this.variables = variables;
  }

  /** Returns the element type in generated code, which has no private bytes or chars. */
  static Kind storedKind(Memory memory) {
    if (memory.space() == Memory.Space.PRIVATE && memory.kind().bytes() < 4) {
      return Kind.SHORT;
    }
    return memory.kind() == Kind.BOOLEAN ? Kind.BYTE : memory.kind();
  }

  void rewrite(List<Statement> statements, List<StructuredStep> out) {
    StepBuilder calculator = new StepBuilder(variables, out);
    for (Statement statement : statements) {
      if (statement instanceof Statement.Assign assign) {
        knownBits.expand(assign).forEach(part -> assign(part, calculator));
      } else if (statement instanceof Statement.Load load) {
        out.add(new StructuredStep.Do(load));
        if (load.memory().kind() == Kind.CHAR) {
          calculator.assign(load.target(), Op.AND, List.of(load.target(), Constant.of(0xFFFF)));
        }
      } else if (statement instanceof Statement.Store store) {
        store(store, calculator, out);
      } else if (statement instanceof Statement.Check check && !check.implied()) {
        calculator.assign(variables.sound, Op.AND, List.of(variables.sound, check.condition()));
      } else if (statement instanceof Statement.Atomic) {
        throw new UnsupportedProgramException(
            "TornadoVM has no atomic update that returns the old value");
      }
    }
  }

  private void assign(Statement.Assign assign, StepBuilder calculator) {
    Operand result = replacement(assign, calculator);
    if (result == null) {
      calculator.assign(assign.target(), assign.op(), assign.operands());
    } else {
      calculator.set(assign.target(), result);
    }
  }

  private void store(Statement.Store store, StepBuilder calculator, List<StructuredStep> out) {
    Memory memory = store.memory();
    Operand value = calculator.printable(store.value());
    if (memory.kind().bytes() < storedKind(memory).bytes()) {
      value = new IntegerRoutines(calculator).asByte(value);
    }
    StructuredStep write = new StructuredStep.Do(new Statement.Store(memory, store.index(), value));
    if (memory.space() == Memory.Space.PRIVATE) {
      out.add(write);
    } else {
      out.add(
          new StructuredStep.If(
              variables.sound, new ArrayList<>(List.of(write)), new ArrayList<>()));
    }
  }

  /** Computes an operation in another way, or returns null if TornadoVM gets it right. */
  private @Nullable Operand replacement(Statement.Assign assign, StepBuilder calculator) {
    Operand a = assign.operands().get(0);
    Operand b = assign.operands().get(assign.operands().size() - 1);
    Kind target = assign.target().kind();
    if (a.kind().isFloating()) {
      FloatRoutines floats = new FloatRoutines(calculator, a.kind());
      return switch (assign.op()) {
        case MUL, DIV -> floats.rounded(calculator.apply(assign.op(), a, b), variables.hiddenZero);
        case LE -> floats.lessOrEqual(a, b);
        case CONVERT -> target.isFloating() ? null : floats.toInteger(a, target);
        case REINTERPRET -> floats.toBits(a);
        case FLOOR -> floats.floor(a);
        case CEIL -> floats.ceil(a);
        case RINT -> floats.rint(a);
        case REM -> floats.remainder(a, b);
        case FMA -> floats.fusedMultiplyAdd(a, assign.operands().get(1), b, variables.hiddenZero);
        default -> null;
      };
    }
    IntegerRoutines integers = new IntegerRoutines(calculator);
    return switch (assign.op()) {
      case UNSIGNED_LT -> integers.unsignedLess(a, b);
      case UNSIGNED_DIV -> integers.unsignedDivide(a, b);
      case UNSIGNED_REM -> integers.unsignedRemainder(a, b);
      case LEADING_ZEROS -> integers.leadingZeros(a);
      case MUL_HIGH -> integers.multiplyHigh(a, b);
      case REINTERPRET -> new FloatRoutines(calculator, target).fromBits(a);
      default -> null;
    };
  }
}
