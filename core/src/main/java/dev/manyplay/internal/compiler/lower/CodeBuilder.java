package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Statement.Assign;
import dev.manyplay.internal.ir.Statement.SourceLine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of one pass, as they are written. Where no path arrives, the code is dead and takes no
 * statements. A result of {@link #op} is assigned once, so it can be kept and reused.
 */
final class CodeBuilder {
  private static final int UNROLLED = 16;

  /** A block that may still grow. */
  static final class Draft {
    final int index;
    final List<Statement> statements = new ArrayList<>();
    Block.Exit exit = new Block.Fault();

    private Draft(int index) {
      this.index = index;
    }
  }

  final TablePool tables = new TablePool();
  final List<Draft> drafts = new ArrayList<>();
  final NameSupply names;

  /** The first blocks of the loops of inlined methods. */
  final Set<Draft> loopHeaders = new LinkedHashSet<>();

  private final Map<Integer, Assign> definitions = new HashMap<>();
  private final Map<Integer, Operand> knownInBlock = new HashMap<>();
  private @Nullable Draft current;
  private @Nullable SourceLine line;
  private boolean lineWritten;
  private int size;
  private boolean anotherPass;

  CodeBuilder(NameSupply names) {
    this.names = names;
    moveTo(draft());
  }

  Variable variable(Kind kind) {
    return names.variable(kind);
  }

  Draft draft() {
    drafts.add(new Draft(drafts.size()));
    return drafts.get(drafts.size() - 1);
  }

  @Nullable Draft current() {
    return current;
  }

  boolean isDead() {
    return current == null;
  }

  void moveTo(@Nullable Draft draft) {
    if (draft != current) {
      current = draft;
      lineWritten = false;
      knownInBlock.clear();
    }
  }

  /** Returns how many statements and blocks there are. */
  int size() {
    return size + drafts.size();
  }

  /** Says that this pass relied on a fact that has since proved too narrow. */
  void requestAnotherPass() {
    anotherPass = true;
  }

  boolean needsAnotherPass() {
    return anotherPass;
  }

  void at(SourceLine line) {
    this.line = line;
    lineWritten = false;
  }

  void add(Statement statement) {
    if (current != null) {
      if (line != null && !lineWritten) {
        current.statements.add(line);
        lineWritten = true;
      }
      current.statements.add(statement);
      size++;
    }
  }

  void exit(Block.Exit exit) {
    if (current != null) {
      current.exit = exit;
    }
    moveTo(null);
  }

  void jump(Draft target) {
    exit(new Block.Jump(target.index));
  }

  /** Goes on where the condition holds, and returns the block where it does not, if any. */
  @Nullable Draft branch(Operand condition) {
    if (current == null || condition instanceof Constant) {
      Draft here = current;
      if (condition instanceof Constant constant && constant.bits() == 0) {
        moveTo(null);
        return here;
      }
      return null;
    }
    Draft then = draft();
    Draft otherwise = draft();
    exit(new Block.Branch(condition, then.index, otherwise.index));
    moveTo(then);
    return otherwise;
  }

  /** Runs a body only where a condition holds. */
  void when(Operand condition, Runnable body) {
    Join join = new Join();
    Draft rest = branch(condition);
    if (!isDead()) {
      body.run();
    }
    join.arrive(this);
    moveTo(rest);
    join.arrive(this);
    join.close(this);
  }

  void check(Operand condition) {
    if (!(condition instanceof Constant constant)) {
      add(new Statement.Check(condition));
    } else if (constant.bits() == 0) {
      exit(new Block.Fault());
    }
  }

  /**
   * Returns an index that is below a length in every lane that has not faulted, and 0 in the
   * others.
   *
   * @param optimized whether to say so to the optimizer, which then drops the clamp
   */
  Operand clamped(Operand index, Operand length, boolean optimized) {
    Operand valid = op(Op.UNSIGNED_LT, index, length);
    if (optimized && valid instanceof Variable) {
      add(new Statement.Check(valid, true));
    }
    return op(Op.SELECT, valid, index, Constant.of(0));
  }

  /** Runs a body that does not branch for each index below a count. */
  void repeat(int count, Consumer<Operand> body) {
    if (count <= UNROLLED) {
      for (int i = 0; i < count; i++) {
        body.accept(Constant.of(i));
      }
    } else {
      repeat(Constant.of(count), body);
    }
  }

  /** As the other, but always as a loop, whose body may branch. */
  void repeat(Operand count, Consumer<Operand> body) {
    if (!isDead()) {
      Variable counter = variable(Kind.INT);
      write(counter, Constant.of(0));
      Draft header = draft();
      jump(header);
      moveTo(header);
      Operand index = read(counter);
      Draft after = branch(op(Op.LT, index, count));
      body.accept(index);
      write(counter, op(Op.ADD, index, Constant.of(1)));
      jump(header);
      moveTo(after);
    }
  }

  /** Lowers a body, which may branch, only once: without a loop where it runs once. */
  void forEach(int count, Consumer<Operand> body) {
    if (count == 1) {
      body.accept(Constant.of(0));
    } else {
      repeat(Constant.of(count), body);
    }
  }

  /** Returns the value that a variable has now, which later writes do not change. */
  Operand read(Variable variable) {
    Operand known = knownInBlock.get(variable.id());
    if (known == null) {
      Variable copy = variable(variable.kind());
      add(new Assign(copy, Op.MOVE, List.of(variable)));
      knownInBlock.put(variable.id(), copy);
      return copy;
    }
    return known;
  }

  void write(Variable variable, Operand value) {
    add(new Assign(variable, Op.MOVE, List.of(value)));
    knownInBlock.put(variable.id(), value);
  }

  Operand load(Memory memory, Operand index) {
    Variable target = variable(memory.kind().widened());
    add(new Statement.Load(target, memory, index));
    return target;
  }

  Operand op(Op op, Operand... operands) {
    Kind kind =
        switch (op) {
          case EQ, NE, LT, LE, UNSIGNED_LT, BIT_COUNT, LEADING_ZEROS -> Kind.INT;
          case SELECT -> operands[1].kind();
          default -> operands[0].kind();
        };
    return op(op, kind, operands);
  }

  Operand op(Op op, Kind kind, Operand... operands) {
    Operand folded = ConstantFolder.fold(op, kind, operands);
    if (folded != null) {
      return folded;
    }
    Assign assign = new Assign(variable(kind), op, List.of(operands));
    add(assign);
    definitions.put(assign.target().id(), assign);
    return assign.target();
  }

  /** Returns the operation that made an operand, if any did. */
  private @Nullable Assign definition(Operand operand) {
    return operand instanceof Variable variable ? definitions.get(variable.id()) : null;
  }

  /** Casts. A float that went through {@code Math}'s double functions comes back without them. */
  Operand convert(Operand value, Kind to) {
    Operand narrow = to == Kind.DOUBLE ? null : asFloat(value, to == Kind.FLOAT);
    Operand source = narrow == null ? value : narrow;
    return source.kind() == to ? source : op(Op.CONVERT, to, source);
  }

  /** Returns the float that equals a double, or if rounded, that is nearest to it, where known. */
  private @Nullable Operand asFloat(Operand value, boolean rounded) {
    Assign made = value.kind() == Kind.DOUBLE ? definition(value) : null;
    if (made == null) {
      return null;
    }
    Operand source = made.operands().get(0);
    if (made.op() == Op.CONVERT) {
      return source.kind() == Kind.FLOAT ? source : null;
    }
    boolean sameInFloat =
        switch (made.op()) {
          case FLOOR, CEIL, RINT, ABS, NEG -> true;
          case SQRT -> rounded;
          default -> false;
        };
    Operand narrow = sameInFloat ? asFloat(source, false) : null;
    return narrow == null ? null : op(made.op(), narrow);
  }

  /** Negates a condition that is 0 or 1. */
  Operand not(Operand condition) {
    Assign made = definition(condition);
    if (made != null && !made.operands().get(0).kind().isFloating()) {
      List<Operand> sides = made.operands();
      Operand opposite =
          switch (made.op()) {
            case EQ -> op(Op.NE, sides.get(0), sides.get(1));
            case NE -> op(Op.EQ, sides.get(0), sides.get(1));
            case LT -> op(Op.LE, sides.get(1), sides.get(0));
            case LE -> op(Op.LT, sides.get(1), sides.get(0));
            default -> null;
          };
      if (opposite != null) {
        return opposite;
      }
    }
    return op(Op.EQ, condition, Constant.of(0));
  }
}
