package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Blocks;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Statement.Assign;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The blocks of one inlined call, which lanes enter at the first and leave for one other block. */
final class CallCopy {
  final String method;

  /** The place of the code that holds it: 0 for the kernel, and then each subroutine. */
  final int owner;

  /** In ascending order. */
  final List<Integer> members = new ArrayList<>();

  int end = -1;
  int cost;

  /** The variables that it sets, in the order of their first assignment. */
  final List<Variable> written = new ArrayList<>();

  /** Each mention of a constant, or of a variable that it only reads. */
  final List<Operand> inputs = new ArrayList<>();

  private final List<Block> blocks;
  private final @Nullable CallCopy caller;
  private final Map<Integer, Integer> numbers = new HashMap<>();

  private CallCopy(String method, int owner, List<Block> blocks, @Nullable CallCopy caller) {
    this.method = method;
    this.owner = owner;
    this.blocks = blocks;
    this.caller = caller;
  }

  static boolean isBound(Statement statement) {
    return statement instanceof Statement.CallStart || statement instanceof Statement.CallEnd;
  }

  /** Splits blocks so that each bound of a call is the first statement of one. */
  static List<Block> splitAtBounds(List<Block> blocks) {
    List<List<Block>> replacements = new ArrayList<>();
    for (Block block : blocks) {
      List<Block> parts = new ArrayList<>();
      List<Statement> run = new ArrayList<>();
      for (Statement statement : block.statements()) {
        if (isBound(statement)) {
          parts.add(new Block(run, new Block.Jump(Blocks.sibling(parts.size() + 1))));
          run = new ArrayList<>();
        }
        run.add(statement);
      }
      parts.add(new Block(run, block.exit()));
      replacements.add(parts);
    }
    return Blocks.splice(replacements);
  }

  /** Returns the copies of some least cost in blocks that are split at their bounds. */
  static List<CallCopy> findAll(int owner, List<Block> blocks, int leastCost) {
    List<CallCopy> copies = new ArrayList<>();
    List<List<Integer>> predecessors = ControlFlow.predecessors(blocks);
    @Nullable CallCopy[] innermost = new CallCopy[blocks.size()];
    for (int i = 1; i < blocks.size(); i++) {
      CallCopy copy = innermost[predecessors.get(i).get(0)];
      List<Statement> statements = blocks.get(i).statements();
      Statement first = statements.isEmpty() ? null : statements.get(0);
      if (first instanceof Statement.CallStart start) {
        copy = new CallCopy(start.method(), owner, blocks, copy);
        copies.add(copy);
      } else if (first instanceof Statement.CallEnd && copy != null) {
        copy.end = i;
        copy = copy.caller;
      }
      innermost[i] = copy;
      int cost = ControlFlow.cost(blocks.get(i));
      for (; copy != null; copy = copy.caller) {
        copy.members.add(i);
        copy.cost += cost;
      }
    }
    copies.removeIf(copy -> copy.cost < leastCost || !copy.isClosed(predecessors));
    return copies;
  }

  /** The bounds only suggest a copy. This is what makes it safe to move. */
  private boolean isClosed(List<List<Integer>> predecessors) {
    for (int member : members) {
      for (int from : predecessors.get(member)) {
        if (placeOf(from) >= 0 == (member == start())) {
          return false;
        }
      }
      Block.Exit exit = blocks.get(member).exit();
      for (int target : exit.targets()) {
        if (target != end && placeOf(target) < 0) {
          return false;
        }
      }
      if (exit instanceof Block.Return) {
        return false;
      }
    }
    return end > start();
  }

  int start() {
    return members.get(0);
  }

  private int placeOf(int block) {
    return Collections.binarySearch(members, block);
  }

  /**
   * Returns a text that is equal for copies that differ only in their {@link #inputs} and in the
   * names of their {@link #written} variables, and fills those lists. Call it once.
   */
  String shape() {
    for (int member : members) {
      for (Statement statement : blocks.get(member).statements()) {
        for (Variable result : statement.results()) {
          if (numbers.putIfAbsent(result.id(), written.size()) == null) {
            written.add(result);
          }
        }
      }
    }
    StringBuilder text = new StringBuilder();
    for (int member : members) {
      for (Statement statement : blocks.get(member).statements()) {
        if (!(statement instanceof Statement.Remark)) {
          text.append(action(statement));
          describe(statement.operands(), text);
          describe(statement.results(), text);
        }
      }
      Block.Exit exit = blocks.get(member).exit();
      describe(exit instanceof Block.Branch branch ? List.of(branch.condition()) : List.of(), text);
      exit.targets().forEach(target -> text.append('>').append(local(target)));
      text.append('\n');
    }
    return text.toString();
  }

  private static String action(Statement statement) {
    String action = statement.getClass().getName().substring(Statement.class.getName().length());
    if (statement instanceof Statement.Access access) {
      action += " " + access.memory().name();
    }
    if (statement instanceof Assign assign) {
      return assign.op().name();
    } else if (statement instanceof Statement.Check check && check.implied()) {
      return action + " implied";
    } else if (statement instanceof Statement.Atomic atomic) {
      return action + " " + atomic.op();
    } else if (statement instanceof Statement.Clear clear) {
      return action + " " + clear.count();
    }
    return statement instanceof Statement.Call call ? action + " " + call.subroutine() : action;
  }

  private void describe(List<? extends Operand> operands, StringBuilder text) {
    for (Operand operand : operands) {
      text.append(' ').append(operand.kind());
      if (isInput(operand)) {
        inputs.add(operand);
      } else {
        text.append('v').append(numbers.get(((Variable) operand).id()));
      }
    }
    text.append(';');
  }

  private boolean isInput(Operand operand) {
    return !(operand instanceof Variable variable && numbers.containsKey(variable.id()));
  }

  private int local(int target) {
    return target == end ? members.size() : placeOf(target);
  }

  /** Returns the blocks on their own, with a stand-in for each of the inputs in turn. */
  List<Block> extract(List<Operand> standIns) {
    Deque<Operand> left = new ArrayDeque<>(standIns);
    Function<Operand, Operand> replace = operand -> isInput(operand) ? left.remove() : operand;
    List<Block> body = new ArrayList<>();
    for (int member : members) {
      List<Statement> statements = new ArrayList<>();
      for (Statement statement : blocks.get(member).statements()) {
        List<Operand> operands = new ArrayList<>();
        statement.operands().forEach(operand -> operands.add(replace.apply(operand)));
        statements.add(statement.with(operands, statement.results()));
      }
      Block.Exit exit = blocks.get(member).exit();
      if (exit instanceof Block.Branch branch) {
        exit =
            new Block.Branch(replace.apply(branch.condition()), branch.then(), branch.otherwise());
      }
      body.add(new Block(statements, exit.retarget(this::local)));
    }
    body.add(new Block(List.of(), new Block.Return()));
    return body;
  }
}
