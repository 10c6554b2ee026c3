package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finding a float's bits by arithmetic takes some fifty operations. A float that is only ever a
 * copy of literals or of given bits, as most scores are, gets an integer twin that holds them.
 */
final class KnownBits {
  private final Map<Operand, List<Statement>> writers = new HashMap<>();
  private final Map<Operand, Variable> twins = new HashMap<>();

  KnownBits(List<Statement> statements, Variables variables) {
    for (Statement statement : statements) {
      if (statement instanceof Statement.Assign assign) {
        writers.computeIfAbsent(assign.target(), target -> new ArrayList<>()).add(assign);
      } else if (statement instanceof Statement.Load load) {
        writers.computeIfAbsent(load.target(), target -> new ArrayList<>()).add(load);
      }
    }
    for (Statement statement : statements) {
      Set<Operand> sources = new LinkedHashSet<>();
      if (statement instanceof Statement.Assign assign
          && assign.op() == Op.REINTERPRET
          && onlyCopied(assign.operands().get(0), sources)) {
        sources.forEach(source -> twins.computeIfAbsent(source, s -> variables.fresh(bitsKind(s))));
      }
    }
  }

  /** Collects the float variables that flow into a value, unless one of them is computed. */
  private boolean onlyCopied(Operand value, Set<Operand> sources) {
    if (!value.kind().isFloating() || value instanceof Constant || !sources.add(value)) {
      return true;
    }
    return writers.getOrDefault(value, List.of()).stream()
        .allMatch(
            writer ->
                writer instanceof Statement.Assign assign
                    && Set.of(Op.MOVE, Op.SELECT, Op.REINTERPRET).contains(assign.op())
                    && assign.operands().stream().allMatch(source -> onlyCopied(source, sources)));
  }

  /** Returns the assignments that stand for one: it keeps a twin up to date, or reads one. */
  List<Statement.Assign> expand(Statement.Assign assign) {
    Variable twin = twins.get(assign.target());
    if (twin != null) {
      return List.of(assign, onBits(twin, assign));
    }
    boolean readsTwin =
        assign.op() == Op.REINTERPRET && twins.containsKey(assign.operands().get(0));
    return List.of(readsTwin ? onBits(assign.target(), assign) : assign);
  }

  private Statement.Assign onBits(Variable target, Statement.Assign assign) {
    Op op = assign.op() == Op.SELECT ? Op.SELECT : Op.MOVE;
    return new Statement.Assign(target, op, assign.operands().stream().map(this::bits).toList());
  }

  private Operand bits(Operand value) {
    if (value instanceof Constant constant) {
      return value.kind().isFloating() ? new Constant(bitsKind(value), constant.bits()) : value;
    }
    return twins.getOrDefault(value, (Variable) value);
  }

  private static Kind bitsKind(Operand value) {
    return value.kind() == Kind.FLOAT ? Kind.INT : Kind.LONG;
  }
}
