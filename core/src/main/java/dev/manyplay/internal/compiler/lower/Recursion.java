package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.CodeBuilder.Draft;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers a method that calls itself, as a loop over a stack. The body is written once. A recursive
 * call saves the variables that it still needs, and each call, return and turn of an interrupted
 * loop goes through one dispatching block, which keeps the graph reducible.
 */
final class Recursion {
  static final int DEEPEST = 1024;
  private static final Constant ZERO = Constant.of(0);
  private static final Constant ONE = Constant.of(1);

  /** The block that makes a recursive call, and the one that goes on after it. */
  private record Site(Draft call, Draft resume) {}

  private final InlinedCall head;
  private final int depth;
  private final Variable calls;
  private final Variable next;
  private final Memory resumeAt;
  private final List<Column.Mutable> parameters = new ArrayList<>();
  private final List<Site> sites = new ArrayList<>();
  private final List<Region> passedDown = new ArrayList<>();
  private Column.@Nullable Mutable result;

  /** Takes the variable that counts the method's open calls. */
  Recursion(InlinedCall head, int depth, Variable calls, NameSupply names) {
    this.head = head;
    this.depth = depth;
    this.calls = calls;
    next = names.lasting(Kind.INT);
    resumeAt = names.memory("resumeAt", Kind.INT, depth);
  }

  /** Lowers the outermost call, which is the pass's current one. */
  @Nullable Value run(Pass pass, List<Value> arguments) {
    CodeBuilder code = pass.code;
    sites.clear();
    passedDown.clear();
    enter(code, arguments);
    Draft outside = code.current();
    Draft dispatch = code.draft();
    code.jump(dispatch);
    Draft entry = code.draft();
    code.moveTo(entry);
    int before = pass.allocation.count();
    Allocation.Frames outer =
        pass.allocation.enterFrames(depth, code.op(Op.SUB, code.read(calls), ONE));
    Value returned =
        new MethodWalk(pass).run(parameters.stream().map(each -> each.load(code, ZERO)).toList());
    pass.allocation.frames = outer;
    if (returned != null && !code.isDead()) {
      result = result == null ? column(code, returned) : result;
      result.store(code, ZERO, returned);
    }
    pass.allocation.checkNoneOutlives(
        before,
        returned instanceof Reference object ? object.reached() : List.of(),
        "in a recursive method outlives the call");
    pass.allocation.checkNonePassedUp(before, passedDown);
    Draft returning = code.current();
    List<Memory> stack = join(code, dispatch, entry);
    if (outside != null && head.optimized) {
      // So that recursions which never overlap can share their room.
      stack.forEach(memory -> outside.statements.add(new Statement.Clear(memory, 0)));
    }
    code.moveTo(returning);
    Draft outermost = code.branch(code.op(Op.NE, code.read(calls), ONE));
    code.write(next, code.load(resumeAt, callerLevel(code)));
    code.jump(dispatch);
    code.moveTo(outermost);
    return returned(code);
  }

  /** Lowers a call from within the method, which the count of open calls already includes. */
  @Nullable Value call(Pass pass, List<Value> arguments) {
    CodeBuilder code = pass.code;
    for (Value argument : arguments) {
      passedDown.addAll(argument instanceof Reference object ? object.reached() : List.of());
    }
    enter(code, arguments);
    Draft call = code.current();
    if (call != null) {
      Site site = new Site(call, code.draft());
      sites.add(site);
      code.add(new Statement.Store(resumeAt, callerLevel(code), Constant.of(sites.size())));
      code.jump(site.resume);
      code.moveTo(site.resume);
    }
    return returned(code);
  }

  /** Until some path has returned a value, nothing can follow a call that gives one. */
  private @Nullable Value returned(CodeBuilder code) {
    if (result == null && !head.method.descriptor().endsWith(")V")) {
      code.exit(new Block.Fault());
    }
    return result == null ? null : result.load(code, ZERO);
  }

  private Column.Mutable column(CodeBuilder code, Value first) {
    code.requestAnotherPass();
    return new Column.Mutable(
        first instanceof Reference, true, code.names.lasting(first.operand().kind()));
  }

  private void enter(CodeBuilder code, List<Value> arguments) {
    for (int i = 0; i < arguments.size(); i++) {
      if (i == parameters.size()) {
        parameters.add(column(code, arguments.get(i)));
      }
      parameters.get(i).store(code, ZERO, arguments.get(i));
    }
    code.write(next, ZERO);
  }

  /** Clamped, for a lane that has faulted. */
  private Operand callerLevel(CodeBuilder code) {
    Operand level = code.op(Op.SUB, code.read(calls), Constant.of(2));
    return code.op(Op.MIN, code.op(Op.MAX, level, ZERO), Constant.of(depth - 1));
  }

  /**
   * Turns the calls, which so far just went on, into jumps through the dispatching block, and
   * returns the arrays of the stack.
   */
  private List<Memory> join(CodeBuilder code, Draft dispatch, Draft entry) {
    DraftFlow flow = new DraftFlow(code.drafts, entry.index);
    List<Draft> targets = new ArrayList<>(List.of(entry));
    Map<Variable, Memory> stack = new LinkedHashMap<>();
    for (Site site : sites) {
      List<Variable> saved =
          flow.assignedAndLiveAt(site.resume).stream()
              .filter(each -> !code.names.isLasting(each))
              .toList();
      code.moveTo(site.call);
      Operand level = callerLevel(code);
      for (Variable variable : saved) {
        Memory copies =
            stack.computeIfAbsent(variable, key -> code.names.memory("stack", key.kind(), depth));
        code.add(new Statement.Store(copies, level, variable));
      }
      code.jump(dispatch);
      Draft restore = code.draft();
      targets.add(restore);
      code.moveTo(restore);
      level = callerLevel(code);
      for (Variable variable : saved) {
        code.add(new Statement.Load(variable, Objects.requireNonNull(stack.get(variable)), level));
      }
      code.jump(site.resume);
    }
    for (Draft header : List.copyOf(code.loopHeaders)) {
      if (header.index >= entry.index
          && sites.stream().anyMatch(site -> flow.isInLoop(site.resume, header))) {
        code.loopHeaders.remove(header);
        for (Draft latch : flow.latches(header)) {
          code.moveTo(latch);
          code.write(next, Constant.of(targets.size()));
          code.jump(dispatch);
        }
        targets.add(header);
      }
    }
    code.moveTo(dispatch);
    code.add(new Statement.StopIfFaulted());
    Operand chosen = code.read(next);
    for (int i = targets.size() - 1; i > 0; i--) {
      Draft rest = code.branch(code.op(Op.EQ, chosen, Constant.of(i)));
      code.jump(targets.get(i));
      code.moveTo(rest);
    }
    code.jump(entry);
    return Stream.concat(Stream.of(resumeAt), stack.values().stream()).toList();
  }
}
