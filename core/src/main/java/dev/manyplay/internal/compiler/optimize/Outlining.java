package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Blocks;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Subroutine;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Turns inlined copies of a method back into one subroutine, those first that save most, until the
 * program is small enough. Constants in which the copies differ become arguments.
 */
final class Outlining {
  private static final int LEAST_COST = 6;

  /** The least cost that a subroutine must save. */
  private static final int LEAST_SAVING = 60;

  /** A call is cheap if its subroutine costs this many times as much. */
  private static final int CHEAP_CALL = 4;

  private static final int MOST_ARGUMENTS = 120;

  /** A subroutine, and the call that replaces each of its copies. */
  private record Plan(
      Subroutine body, List<CallCopy> copies, List<Statement.Call> calls, int saving) {}

  private final List<Subroutine> code = new ArrayList<>();
  private final List<Liveness> liveness = new ArrayList<>();
  private final StatementList variables;
  private int names;

  private Outlining(Program program) {
    code.add(program.kernel());
    variables = new StatementList(program);
  }

  /** Returns the kernel and then its subroutines. The blocks must be split at the calls' bounds. */
  static List<Subroutine> outline(Program program, int mostCost) {
    Outlining outlining = new Outlining(program);
    // Calls that hardly slow the code are worth a shorter build; the others are a last resort.
    outlining.shrink(mostCost / 3, CHEAP_CALL);
    outlining.shrink(mostCost, 1);
    return outlining.code;
  }

  private void shrink(int wantedCost, int leastRatio) {
    boolean shrinking = true;
    while (shrinking) {
      int cost = ControlFlow.costOfAll(code);
      shrinking = cost > wantedCost && apply(plans(leastRatio), cost - wantedCost);
    }
  }

  private List<Plan> plans(int leastRatio) {
    liveness.clear();
    Map<String, List<CallCopy>> similar = new LinkedHashMap<>();
    for (Subroutine owner : code) {
      for (CallCopy copy : CallCopy.findAll(liveness.size(), owner.blocks(), LEAST_COST)) {
        similar.computeIfAbsent(copy.method + " " + copy.cost, key -> new ArrayList<>()).add(copy);
      }
      liveness.add(Liveness.ofVariables(owner));
    }
    List<Plan> plans = new ArrayList<>();
    for (List<CallCopy> copies : similar.values()) {
      Map<String, List<CallCopy>> byShape = new LinkedHashMap<>();
      if (couldSave(copies)) {
        copies.forEach(
            copy -> byShape.computeIfAbsent(copy.shape(), key -> new ArrayList<>()).add(copy));
      }
      byShape.values().stream().filter(Outlining::couldSave).map(this::plan).forEach(plans::add);
    }
    plans.removeIf(
        plan ->
            plan.saving < LEAST_SAVING
                || plan.copies.get(0).cost < leastRatio * ControlFlow.cost(plan.calls.get(0))
                || plan.body.parameters().size() > MOST_ARGUMENTS);
    plans.sort(Comparator.comparingInt(Plan::saving).reversed());
    return plans;
  }

  private static boolean couldSave(List<CallCopy> copies) {
    return (copies.size() - 1) * copies.get(0).cost >= LEAST_SAVING;
  }

  private Plan plan(List<CallCopy> copies) {
    CallCopy model = copies.get(0);
    // Each parameter, under the argument that each copy gives it.
    Map<List<Operand>, Variable> parameters = new LinkedHashMap<>();
    List<Operand> standIns = new ArrayList<>();
    for (int i = 0; i < model.inputs.size(); i++) {
      List<Operand> given = column(copies, i, copy -> copy.inputs);
      Operand first = given.get(0);
      standIns.add(
          first instanceof Constant && given.stream().allMatch(first::equals)
              ? first
              : parameters.computeIfAbsent(given, key -> variables.variable(first.kind())));
    }
    List<Integer> outputs = new ArrayList<>();
    for (int i = 0; i < model.written.size(); i++) {
      if (isReadAfterAny(copies, i)) {
        outputs.add(i);
      }
    }
    String name = "f" + names++ + "_" + model.method.replaceAll("\\W", "_");
    List<Variable> results = outputs.stream().map(model.written::get).toList();
    List<Block> blocks = model.extract(standIns);
    Liveness within = Liveness.ofVariables(new Subroutine(name, List.of(), results, blocks));
    for (int i = 0; i < model.written.size(); i++) {
      if (within.isLive(0, model.written.get(i).id())) {
        parameters.put(column(copies, i, copy -> copy.written), model.written.get(i));
      }
    }
    List<Statement.Call> calls = new ArrayList<>();
    for (CallCopy copy : copies) {
      calls.add(
          new Statement.Call(
              name,
              parameters.keySet().stream().map(given -> given.get(calls.size())).toList(),
              outputs.stream().map(copy.written::get).toList()));
    }
    return new Plan(
        new Subroutine(name, List.copyOf(parameters.values()), results, blocks),
        copies,
        calls,
        (copies.size() - 1) * model.cost - copies.size() * ControlFlow.cost(calls.get(0)));
  }

  private static List<Operand> column(
      List<CallCopy> copies, int place, Function<CallCopy, List<? extends Operand>> list) {
    List<Operand> column = new ArrayList<>();
    copies.forEach(copy -> column.add(list.apply(copy).get(place)));
    return column;
  }

  private boolean isReadAfterAny(List<CallCopy> copies, int place) {
    for (CallCopy copy : copies) {
      if (liveness.get(copy.owner).isLive(copy.end, copy.written.get(place).id())) {
        return true;
      }
    }
    return false;
  }

  /** Carries out plans that do not overlap, until they save enough. Returns whether any did. */
  private boolean apply(List<Plan> plans, int wantedSaving) {
    List<List<Block>> blocks = new ArrayList<>();
    code.forEach(owner -> blocks.add(new ArrayList<>(owner.blocks())));
    List<BitSet> taken = Stream.generate(BitSet::new).limit(code.size()).toList();
    int saved = 0;
    for (Plan plan : plans) {
      if (saved < wantedSaving && claim(plan, taken)) {
        for (int i = 0; i < plan.copies.size(); i++) {
          CallCopy copy = plan.copies.get(i);
          Statement start = blocks.get(copy.owner).get(copy.start()).statements().get(0);
          blocks
              .get(copy.owner)
              .set(
                  copy.start(),
                  new Block(List.of(start, plan.calls.get(i)), new Block.Jump(copy.end)));
        }
        code.add(plan.body.withBlocks(Blocks.compact(plan.body.blocks())));
        saved += plan.saving;
      }
    }
    for (int i = 0; i < blocks.size(); i++) {
      code.set(i, code.get(i).withBlocks(Blocks.compact(blocks.get(i))));
    }
    return saved > 0;
  }

  /** A plan that loses still claims its blocks, so that no lesser plan splits up its copies. */
  private static boolean claim(Plan plan, List<BitSet> taken) {
    boolean free = true;
    for (CallCopy copy : plan.copies) {
      BitSet blocks = taken.get(copy.owner);
      for (int member : copy.members) {
        free &= !blocks.get(member);
        blocks.set(member);
      }
    }
    return free;
  }
}
