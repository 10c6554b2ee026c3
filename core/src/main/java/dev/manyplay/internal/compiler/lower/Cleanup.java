package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.FlowGraph;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns drafts into a program's blocks: without dead statements or empty blocks, and in order. */
final class Cleanup {
  private final List<CodeBuilder.Draft> drafts;

  /** The statements that write each variable or private array, until something needs it. */
  private final Map<Object, List<Statement>> writers = new HashMap<>();

  private final Set<Statement> needed = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Statement> pending = new ArrayDeque<>();

  private Cleanup(List<CodeBuilder.Draft> drafts) {
    this.drafts = drafts;
  }

  static List<Block> blocks(List<CodeBuilder.Draft> drafts) {
    Cleanup cleanup = new Cleanup(drafts);
    cleanup.markNeeded();
    drafts.forEach(cleanup::sweep);
    return cleanup.ordered();
  }

  private static @Nullable Object written(Statement statement) {
    if (statement instanceof Statement.Assign assign) {
      return assign.target().id();
    } else if (statement instanceof Statement.Load load) {
      return load.target().id();
    } else if (statement instanceof Statement.Store store
        && store.memory().space() == Memory.Space.PRIVATE) {
      return store.memory().name();
    } else if (statement instanceof Statement.Clear clear) {
      return clear.memory().name();
    }
    return null;
  }

  private void markNeeded() {
    for (CodeBuilder.Draft draft : drafts) {
      for (Statement statement : draft.statements) {
        Object place = written(statement);
        if (place == null) {
          pending.add(statement);
        } else {
          writers.computeIfAbsent(place, key -> new ArrayList<>()).add(statement);
        }
      }
    }
    for (CodeBuilder.Draft draft : drafts) {
      if (draft.exit instanceof Block.Branch branch) {
        need(branch.condition());
      }
    }
    while (!pending.isEmpty()) {
      Statement statement = pending.remove();
      needed.add(statement);
      statement.operands().forEach(this::need);
      if (statement instanceof Statement.Load load) {
        needWriters(load.memory().name());
      }
    }
  }

  private void need(Operand operand) {
    if (operand instanceof Variable variable) {
      needWriters(variable.id());
    }
  }

  private void needWriters(Object place) {
    List<Statement> statements = writers.remove(place);
    if (statements != null) {
      pending.addAll(statements);
    }
  }

  private void sweep(CodeBuilder.Draft draft) {
    List<Statement> kept = new ArrayList<>();
    Statement line = null;
    Statement keptLine = null;
    for (Statement statement : draft.statements) {
      if (statement instanceof Statement.SourceLine) {
        line = statement;
      } else if (needed.contains(statement)) {
        if (line != null && !line.equals(keptLine)) {
          kept.add(line);
          keptLine = line;
        }
        kept.add(statement);
      }
    }
    draft.statements.clear();
    draft.statements.addAll(kept);
  }

  private List<Block> ordered() {
    List<List<Integer>> successors = new ArrayList<>();
    for (CodeBuilder.Draft draft : drafts) {
      draft.exit = draft.exit.retarget(this::skipEmpty);
      successors.add(draft.exit.targets().stream().sorted().toList());
    }
    List<Integer> order = FlowGraph.reversePostOrder(successors);
    int[] place = new int[drafts.size()];
    for (int i = 0; i < order.size(); i++) {
      place[order.get(i)] = i;
    }
    return order.stream()
        .map(drafts::get)
        .map(d -> new Block(List.copyOf(d.statements), d.exit.retarget(target -> place[target])))
        .toList();
  }

  /** Follows jumps forwards only, so that it ends. */
  private int skipEmpty(int target) {
    int at = target;
    while (drafts.get(at).statements.isEmpty()
        && drafts.get(at).exit instanceof Block.Jump jump
        && jump.target() > at) {
      at = jump.target();
    }
    return at;
  }
}
