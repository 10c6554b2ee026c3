package dev.manyplay.internal.tornado.generate;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Turns a flow graph into nested {@link StructuredStep}s. TornadoVM takes the first branch of a
 * loop for its condition and loses the way at any other exit, so each loop gets one exit, at its
 * top.
 *
 * <p>A jump that nesting cannot express stores its target in {@link Variables#next} and falls out
 * of the enclosing steps. Later blocks test that variable, unless nothing else can be pending.
 */
final class Structurer {
  /** Deeper code is laid out flat, because C compilers limit nesting. */
  private static final int MAX_DEPTH = 24;

  private final BlockGraph graph;
  private final Variables variables;
  private final Rewriter rewriter;

  /** The labels that some test must tell apart; jumps to the others need not be recorded. */
  private final BitSet tested = new BitSet();

  private Structurer(Program program, Variables variables) {
    this.variables = variables;
    graph = new BlockGraph(program.blocks(), variables.sound);
    rewriter = new Rewriter(program.statements(), variables);
  }

  static List<StructuredStep> structure(Program program, Variables variables) {
    return new Structurer(program, variables).lane(program);
  }

  private List<StructuredStep> lane(Program program) {
    List<StructuredStep> steps = new ArrayList<>();
    steps.add(assign(variables.sound, Op.MOVE, Constant.of(1)));
    BitSet everything = new BitSet();
    everything.set(0, graph.done);
    BitSet pending = region(0, everything, 0, steps);
    if (program.faultFlag() >= 0) {
      Variable finished = isNext(graph.done, pending, steps);
      steps.add(assign(finished, Op.AND, finished, variables.sound));
      Statement raise =
          new Statement.Store(
              program.buffers().get(program.faultFlag()).memory(), Constant.of(0), Constant.of(1));
      List<StructuredStep> otherwise = new ArrayList<>(List.of(new StructuredStep.Do(raise)));
      steps.add(new StructuredStep.If(finished, new ArrayList<>(), otherwise));
    }
    dropUntestedJumps(steps);
    return steps;
  }

  /** Lays out a block and those in scope that it dominates. Returns the labels left pending. */
  private BitSet region(int entry, BitSet scope, int depth, List<StructuredStep> out) {
    BitSet pending = unit(entry, scope, depth, out);
    return depth >= MAX_DEPTH ? pending : followers(entry, pending, scope, depth, out);
  }

  private BitSet followers(
      int entry, BitSet pending, BitSet scope, int depth, List<StructuredStep> out) {
    for (int label = pending.nextSetBit(entry + 1);
        label >= 0;
        label = pending.nextSetBit(label + 1)) {
      if (!scope.get(label) || !graph.dominates(entry, label)) {
        continue;
      }
      if (pending.cardinality() == 1) {
        pending = unit(label, scope, depth, out);
      } else {
        Variable chosen = isNext(label, pending, out);
        List<StructuredStep> guarded = new ArrayList<>();
        pending.clear(label);
        pending.or(region(label, scope, depth + 1, guarded));
        out.add(new StructuredStep.If(chosen, guarded, new ArrayList<>()));
      }
    }
    return pending;
  }

  /** Lays out one block, or the whole loop that starts there. */
  private BitSet unit(int label, BitSet scope, int depth, List<StructuredStep> out) {
    BitSet loop = graph.loopAt(label);
    if (loop.isEmpty()) {
      return block(label, scope, depth, out);
    }
    if (graph.block(label).exit() instanceof Block.Branch branch
        && loop.get(branch.then()) != loop.get(branch.otherwise())
        && graph.exitsOf(loop) == 1) {
      return plainLoop(label, branch, loop, depth, out);
    }
    Variable again = variables.fresh(Kind.INT);
    List<StructuredStep> body = new ArrayList<>();
    BitSet pending = followers(label, block(label, loop, depth + 1, body), loop, depth + 1, body);
    body.add(assign(again, Op.MOVE, isNext(label, pending, body)));
    out.add(assign(again, Op.MOVE, Constant.of(1)));
    out.add(new StructuredStep.While(again, body));
    pending.clear(label);
    return pending;
  }

  /** A loop that only its header leaves keeps its condition, so that drivers can unroll it. */
  private BitSet plainLoop(
      int header, Block.Branch branch, BitSet loop, int depth, List<StructuredStep> out) {
    boolean staysIfTrue = loop.get(branch.then());
    Variable again = variables.fresh(Kind.INT);
    List<StructuredStep> body = new ArrayList<>();
    BitSet pending = jump(staysIfTrue ? branch.then() : branch.otherwise(), body);
    followers(header, pending, loop, depth + 1, body);
    for (List<StructuredStep> place : List.of(out, body)) {
      rewriter.rewrite(graph.block(header).statements(), place);
      place.add(assign(again, staysIfTrue ? Op.NE : Op.EQ, branch.condition(), Constant.of(0)));
    }
    out.add(new StructuredStep.While(again, body));
    return jump(staysIfTrue ? branch.otherwise() : branch.then(), out);
  }

  private BitSet block(int label, BitSet scope, int depth, List<StructuredStep> out) {
    Block block = graph.block(label);
    rewriter.rewrite(block.statements(), out);
    if (!(block.exit() instanceof Block.Branch branch)) {
      return jump(block.exit().targets().get(0), out);
    }
    StructuredStep.If choice =
        new StructuredStep.If(branch.condition(), new ArrayList<>(), new ArrayList<>());
    out.add(choice);
    BitSet pending = arm(label, branch.then(), scope, depth, choice.then());
    pending.or(arm(label, branch.otherwise(), scope, depth, choice.otherwise()));
    return pending;
  }

  private BitSet arm(int from, int to, BitSet scope, int depth, List<StructuredStep> out) {
    boolean nests = to > from && scope.get(to) && graph.hasOneEntry(to) && depth < MAX_DEPTH;
    return nests ? region(to, scope, depth + 1, out) : jump(to, out);
  }

  private BitSet jump(int label, List<StructuredStep> out) {
    out.add(assign(variables.next, Op.MOVE, Constant.of(label)));
    BitSet pending = new BitSet();
    pending.set(label);
    return pending;
  }

  private Variable isNext(int label, BitSet pending, List<StructuredStep> out) {
    tested.or(pending);
    Variable matches = variables.fresh(Kind.INT);
    out.add(assign(matches, Op.EQ, variables.next, Constant.of(label)));
    return matches;
  }

  private void dropUntestedJumps(List<StructuredStep> steps) {
    steps.removeIf(
        step ->
            step instanceof StructuredStep.Do plain
                && plain.statement() instanceof Statement.Assign assign
                && assign.target().equals(variables.next)
                && !tested.get((int) ((Constant) assign.operands().get(0)).bits()));
    steps.forEach(step -> step.parts().forEach(this::dropUntestedJumps));
  }

  private static StructuredStep assign(Variable target, Op op, Operand... operands) {
    return new StructuredStep.Do(new Statement.Assign(target, op, List.of(operands)));
  }
}
