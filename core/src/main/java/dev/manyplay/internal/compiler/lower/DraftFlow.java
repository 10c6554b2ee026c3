package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.CodeBuilder.Draft;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The loops and live variables of the drafts from some index on, as they are at one moment. */
final class DraftFlow {

  private final Map<Draft, List<Draft>> predecessors = new HashMap<>();
  private final Map<Draft, Set<Variable>> assigned = new HashMap<>();
  private final Map<Draft, Set<Variable>> live = new HashMap<>();

  DraftFlow(List<Draft> all, int first) {
    List<Draft> drafts = List.copyOf(all.subList(first, all.size()));
    for (Draft draft : drafts) {
      draft.exit.targets().forEach(target -> before(all.get(target)).add(draft));
      assigned.put(
          draft,
          draft.statements.stream()
              .flatMap(each -> each.results().stream())
              .collect(Collectors.toSet()));
    }
    Set<Variable> anywhere =
        assigned.values().stream().flatMap(Set::stream).collect(Collectors.toSet());
    for (Draft draft : drafts) {
      readBeforeWritten(draft).stream()
          .filter(anywhere::contains)
          .forEach(read -> markLive(draft, read));
    }
  }

  private List<Draft> before(Draft draft) {
    return predecessors.computeIfAbsent(draft, key -> new ArrayList<>());
  }

  private Set<Variable> liveAt(Draft draft) {
    return live.computeIfAbsent(draft, key -> new HashSet<>());
  }

  private static Set<Variable> readBeforeWritten(Draft draft) {
    Set<Operand> read = new HashSet<>();
    if (draft.exit instanceof Block.Branch branch) {
      read.add(branch.condition());
    }
    for (int i = draft.statements.size() - 1; i >= 0; i--) {
      draft.statements.get(i).results().forEach(read::remove);
      read.addAll(draft.statements.get(i).operands());
    }
    return read.stream()
        .filter(Variable.class::isInstance)
        .map(Variable.class::cast)
        .collect(Collectors.toSet());
  }

  private void markLive(Draft reader, Variable variable) {
    Deque<Draft> pending = new ArrayDeque<>(List.of(reader));
    for (Draft at = pending.poll(); at != null; at = pending.poll()) {
      if (liveAt(at).add(variable)) {
        before(at).stream()
            .filter(earlier -> !assigned.getOrDefault(earlier, Set.of()).contains(variable))
            .forEach(pending::add);
      }
    }
  }

  /** Returns the variables that these drafts assign, and that are still needed on entering one. */
  List<Variable> assignedAndLiveAt(Draft draft) {
    return liveAt(draft).stream().sorted(Comparator.comparingInt(Variable::id)).toList();
  }

  /** Returns the drafts that go round a loop, each of which ends in a plain jump. */
  List<Draft> latches(Draft header) {
    return before(header).stream().filter(draft -> draft.index >= header.index).toList();
  }

  boolean isInLoop(Draft draft, Draft header) {
    Set<Draft> body = new HashSet<>(List.of(header));
    Deque<Draft> pending = new ArrayDeque<>(latches(header));
    for (Draft at = pending.poll(); at != null; at = pending.poll()) {
      if (body.add(at)) {
        pending.addAll(before(at));
      }
    }
    return body.contains(draft);
  }
}
