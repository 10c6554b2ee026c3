package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Turns the elements of very short arrays into variables. A GPU would put such an array in memory
 * for one index that is not constant; choosing among registers is quicker.
 */
final class ArraysInRegisters {
  static final int LONGEST = 4;

  private final StatementList code;

  private ArraysInRegisters(Program program) {
    code = new StatementList(program);
  }

  static Program convert(Program program) {
    ArraysInRegisters pass = new ArraysInRegisters(program);
    Map<String, List<Variable>> elements = new HashMap<>();
    for (Memory array : program.privateArrays()) {
      Kind kind = array.kind();
      if (array.length() <= LONGEST && kind == kind.widened()) {
        elements.put(
            array.name(),
            Stream.generate(() -> pass.code.variable(kind)).limit(array.length()).toList());
      }
    }
    return pass.code.replace(program, elements, pass::access);
  }

  private void access(Statement.Access access, List<Variable> elements) {
    if (access instanceof Statement.Load load) {
      Variable chosen = code.variable(load.target().kind());
      code.set(chosen, Op.MOVE, elements.get(0));
      for (int i = 1; i < elements.size(); i++) {
        code.set(chosen, Op.SELECT, is(load.index(), i), elements.get(i), chosen);
      }
      code.set(load.target(), Op.MOVE, chosen);
      return;
    }
    for (int i = 0; i < elements.size(); i++) {
      Variable element = elements.get(i);
      if (access instanceof Statement.Store store) {
        code.set(element, Op.SELECT, is(store.index(), i), store.value(), element);
      } else {
        // Even where no zero is read, this tells a driver that the old value is dead.
        code.set(element, Op.MOVE, new Constant(element.kind(), 0));
      }
    }
  }

  private Operand is(Operand index, int place) {
    return code.op(Op.EQ, index, Constant.of(place));
  }
}
