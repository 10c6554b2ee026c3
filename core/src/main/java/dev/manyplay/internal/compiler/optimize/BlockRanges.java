package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Statement.Assign;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The ranges of ints at one point of a walk through a block. Variables that differ by a constant
 * share a symbol, so what a test shows of one holds for the others.
 */
final class BlockRanges {
  /** One value that the block receives or computes. */
  static final class Symbol {
    private final Range range;
    private final Op op;
    private final List<Term> operands;

    private Symbol(Range range, Op op, List<Term> operands) {
      this.range = range;
      this.op = op;
      this.operands = operands;
    }
  }

  /** A symbol plus an offset, where the sum does not wrap. */
  record Term(Symbol symbol, long offset) {}

  /** Says that {@code lesser + gap <= greater}. */
  record Order(Term lesser, int gap, Term greater) {}

  private static final Symbol NOUGHT = new Symbol(Range.ZERO, Op.MOVE, List.of());

  private final Map<Integer, Range> atStart;
  private final Contents contents;
  private final Map<Integer, Term> terms;
  private final Map<Symbol, Range> tested;
  private final List<Order> orders;
  private boolean possible = true;

  /** Takes the range of each variable by its id; one that is absent may hold anything. */
  BlockRanges(Map<Integer, Range> atStart, Contents contents) {
    this.atStart = atStart;
    this.contents = contents;
    terms = new HashMap<>();
    tested = new HashMap<>();
    orders = new ArrayList<>();
  }

  /** Forks a walk at the end of its block, where no more is assigned. */
  private BlockRanges(BlockRanges walk) {
    atStart = walk.atStart;
    contents = walk.contents;
    terms = walk.terms;
    tested = new HashMap<>(walk.tested);
    orders = new ArrayList<>(walk.orders);
    possible = walk.possible;
  }

  /** Returns whether a lane can get this far. Past that point the ranges mean nothing. */
  boolean isPossible() {
    return possible;
  }

  /** Returns what the tests so far have shown. */
  List<Order> orders() {
    return orders;
  }

  Range of(Operand operand) {
    return operand.kind() == Kind.INT ? of(term(operand)) : Range.ANY;
  }

  Range of(int id) {
    Term term = terms.get(id);
    return term == null ? atStart.getOrDefault(id, Range.ANY) : of(term);
  }

  Range of(Term term) {
    return tested.getOrDefault(term.symbol, term.symbol.range).plus(term.offset);
  }

  Term term(Operand operand) {
    return operand instanceof Variable variable
        ? term(variable.id())
        : new Term(NOUGHT, ((Constant) operand).bits());
  }

  Term term(int id) {
    Term term = terms.get(id);
    if (term == null) {
      term = unknown(atStart.getOrDefault(id, Range.ANY));
      terms.put(id, term);
    }
    return term;
  }

  private static Term unknown(Range range) {
    return new Term(new Symbol(range, Op.MOVE, List.of()), 0);
  }

  void step(Statement statement) {
    if (!possible) {
      return;
    }
    if (statement instanceof Statement.Check check) {
      assume(term(check.condition()), true);
    }
    for (Variable result : statement.results()) {
      if (result.kind() != Kind.INT) {
        continue;
      }
      if (statement instanceof Assign assign) {
        terms.put(result.id(), evaluate(assign));
      } else if (statement instanceof Statement.Load load) {
        terms.put(result.id(), unknown(contents.at(load.memory(), of(load.index()))));
      } else {
        terms.put(result.id(), unknown(Range.ANY));
      }
    }
  }

  private Term evaluate(Assign assign) {
    Op op = assign.op();
    List<Term> operands = new ArrayList<>(3);
    for (Operand operand : assign.operands()) {
      if (operand.kind() != Kind.INT) {
        return unknown(Range.ofUnknown(op));
      }
      operands.add(term(operand));
    }
    Term first = operands.get(0);
    Term last = operands.get(operands.size() - 1);
    Range a = of(first);
    Range b = of(last);
    if (op == Op.MOVE) {
      return first;
    } else if (op == Op.SELECT) {
      Term then = operands.get(1);
      return a.excludesZero() ? then : a.isSingle() ? last : unknown(of(then).union(b));
    } else if ((op == Op.ADD || op == Op.SUB) && b.isSingle()) {
      return shifted(first, op == Op.ADD ? b.least() : -b.least());
    } else if (op == Op.ADD && a.isSingle()) {
      return shifted(last, a.least());
    }
    return new Term(new Symbol(Range.of(op, a, b), op, operands), 0);
  }

  private Term shifted(Term term, long offset) {
    return of(term).plus(offset).isWithin(Range.ANY)
        ? new Term(term.symbol, term.offset + offset)
        : unknown(Range.ANY);
  }

  /** Returns the ranges on the way from the block's end to one of its targets. */
  BlockRanges towards(Block.Exit exit, int target) {
    if (!(exit instanceof Block.Branch branch) || branch.then() == branch.otherwise()) {
      return this;
    }
    BlockRanges fork = new BlockRanges(this);
    fork.assume(term(branch.condition()), target == branch.then());
    return fork;
  }

  private void assume(Term condition, boolean holds) {
    assumeEqual(condition, new Term(NOUGHT, 0), !holds);
    List<Term> operands = condition.symbol.operands;
    if (!possible || condition.offset != 0 || operands.size() != 2) {
      return;
    }
    Term a = operands.get(0);
    Term b = operands.get(1);
    Op op = condition.symbol.op;
    switch (op) {
      case EQ, NE -> {
        boolean equal = holds == (op == Op.EQ);
        if (of(b).isWithin(Range.ZERO)) {
          assume(a, !equal);
        } else {
          assumeEqual(a, b, equal);
        }
      }
      case LT -> assume(holds ? new Order(a, 1, b) : new Order(b, 0, a));
      case LE -> assume(holds ? new Order(a, 0, b) : new Order(b, 1, a));
      case UNSIGNED_LT -> {
        if (of(b).least() >= 0 && holds) {
          limit(a, new Range(0, Integer.MAX_VALUE));
          assume(new Order(a, 1, b));
        } else if (of(b).least() >= 0 && of(a).least() >= 0) {
          assume(new Order(b, 0, a));
        }
      }
      case AND, OR -> {
        if (holds == (op == Op.AND)) {
          assume(a, holds);
          assume(b, holds);
        }
      }
      default -> {}
    }
  }

  private void assumeEqual(Term a, Term b, boolean equal) {
    if (equal) {
      limit(a, of(b));
      limit(b, of(a));
    } else {
      exclude(a, of(b));
      exclude(b, of(a));
    }
  }

  private void exclude(Term term, Range value) {
    Range range = of(term);
    if (value.isSingle() && range.least() == value.least()) {
      limit(term, new Range(range.least() + 1, range.most()));
    } else if (value.isSingle() && range.most() == value.most()) {
      limit(term, new Range(range.least(), range.most() - 1));
    }
  }

  private void assume(Order order) {
    orders.add(order);
    limit(order.lesser, new Range(Integer.MIN_VALUE, of(order.greater).most() - order.gap));
    limit(order.greater, new Range(of(order.lesser).least() + order.gap, Integer.MAX_VALUE));
  }

  private void limit(Term term, Range bounds) {
    Range left = of(term).intersect(bounds);
    if (left.isEmpty()) {
      possible = false;
    } else {
      tested.put(term.symbol, left.plus(-term.offset));
    }
  }
}
