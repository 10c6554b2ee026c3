package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.CollectionCalls;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.VariableLayout.Container;
import dev.manyplay.internal.state.VariableLayout.Pool;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Creates the arrays and collections that a state may come to hold. Each is a member of a pool that
 * no reference points at. The pool has one more member than there are such references, so it never
 * runs out and the JVM has nothing to count.
 */
final class Recycling {
  private static final Constant ZERO = Constant.of(0);
  private static final Constant ONE = Constant.of(1);
  private static final Constant ALL = Constant.of(-1);

  private final Pass pass;

  /** For each recursion, the pools that it takes from, and those that its waiting calls hold. */
  private final Map<InlinedCall, Set<Region>> taken = new HashMap<>();

  private final Map<InlinedCall, Set<Region>> suspended = new HashMap<>();

  Recycling(Pass pass) {
    this.pass = pass;
  }

  /** Returns the pool that the current instruction takes from, or null. */
  @Nullable Region poolOf(Object part) {
    Map<Object, Pool> pooled = pass.heap.assumptions.pooled;
    return pooled.isEmpty() ? null : pass.heap.members.get(pooled.get(pass.call.site(part)));
  }

  /** Returns whether one of some pools can stand for a local region, and if so starts again. */
  boolean adopt(Region local, List<Region> pools) {
    for (Region region : pools) {
      Pool pool = Objects.requireNonNull(region.pool);
      Container container = pool.container;
      if (local.site != null
          && local.type == region.type
          && (container != null || local.length == pool.length)) {
        if (container != null
            && local.sizedAt != null
            && !pass.statics
                .bounds()
                .resize(
                    local.sizedAt,
                    new CollectionCalls.Room(container.place(), container.bound()))) {
          return false;
        }
        pass.heap.assumptions.pooled.putIfAbsent(local.site, pool);
        pass.heap.assumptions.outdated = true;
        return true;
      }
    }
    return false;
  }

  /** Returns a member that is as new. */
  Reference take(Region pool) {
    CodeBuilder code = pass.code;
    for (InlinedCall at = pass.call; at != null; at = at.caller) {
      if (at.recursive) {
        note(taken, at, Set.of(pool));
      }
    }
    Operand member = freeMember(pool);
    if (pool.type.isArray()) {
      zeroElements(pool, member);
    }
    for (Field field : Fields.of(pool.type)) {
      Column column = pass.heap.field(pool, field);
      if (column instanceof Column.Mutable mutable) {
        mutable.write(code, member, mutable.zero().operand());
      } else if (field.getType() == int[].class) {
        zeroElements(((Column.Fixed) column).targets().reached().get(0), member);
      }
    }
    return Reference.into(pool, code.op(Op.ADD, member, Constant.of(pool.firstId)));
  }

  private void zeroElements(Region arrays, Operand member) {
    CodeBuilder code = pass.code;
    Column.Mutable column = (Column.Mutable) pass.heap.elements(arrays);
    int length = Array.getLength(arrays.members.get(0));
    Operand first = code.op(Op.MUL, member, Constant.of(length));
    code.repeat(
        length, i -> column.write(code, code.op(Op.ADD, first, i), column.zero().operand()));
  }

  /** Stands for a substitute's constructor setting a final field, which a member has already. */
  void keepFinal(Region pool, Value value) {
    List<Object> keys = Objects.requireNonNull(Objects.requireNonNull(pool.pool).container).keys();
    for (Region given : value instanceof Reference array ? array.regions() : List.<Region>of()) {
      for (Object member : given.members) {
        if (member instanceof Object[] constants && !List.of(constants).equals(keys)) {
          pass.refuse(
              "keeps a set or a map of another enum in " + pool.path, "declare it with its enum");
        }
      }
    }
  }

  /** Notes what the calls that wait for a recursive one hold, which is then out of sight. */
  void suspend(InlinedCall head) {
    if (!pass.heap.assumptions.pooled.isEmpty()) {
      List<Region> start = new ArrayList<>();
      held(head.caller).forEach(reference -> start.addAll(reference.reached()));
      note(suspended, head, reachedFrom(start));
    }
  }

  private void note(Map<InlinedCall, Set<Region>> sets, InlinedCall head, Set<Region> regions) {
    boolean apart = areApart(head);
    sets.computeIfAbsent(head, key -> new HashSet<>()).addAll(regions);
    if (apart && !areApart(head)) {
      pass.refuse(
          "the recursion of "
              + head.method.name()
              + " makes an array or a collection for the state, and holds another of that kind across a call",
          "make it before the recursion, or refill the one that is there");
    }
  }

  private boolean areApart(InlinedCall head) {
    return Collections.disjoint(
        taken.getOrDefault(head, Set.of()), suspended.getOrDefault(head, Set.of()));
  }

  /** Returns the references in the frames of the open calls, up to one that is left out. */
  private Set<Reference> held(@Nullable InlinedCall end) {
    Set<Reference> all = new LinkedHashSet<>();
    for (InlinedCall at = pass.call; at != null && at != end; at = at.caller) {
      all.addAll(at.held);
    }
    return all;
  }

  /** Adds to some regions those that the local objects among them lead to. */
  private static Set<Region> reachedFrom(List<Region> start) {
    Set<Region> seen = new LinkedHashSet<>();
    Deque<Region> pending = new ArrayDeque<>(start);
    for (Region region = pending.poll(); region != null; region = pending.poll()) {
      if (seen.add(region)
          && (region.origin == Origin.LOCAL || region.origin == Origin.WORKSPACE)) {
        region.references().forEach(column -> pending.addAll(column.reliedOn()));
      }
    }
    return seen;
  }

  private Operand freeMember(Region pool) {
    CodeBuilder code = pass.code;
    Set<Reference> held = held(null);
    List<Region> start = new ArrayList<>(pass.heap.regions());
    start.removeIf(region -> region.origin != Origin.STATE && region.origin != Origin.WORKSPACE);
    held.forEach(reference -> start.addAll(reference.reached()));
    List<Column.Mutable> columns =
        reachedFrom(start).stream()
            .flatMap(region -> region.references().stream())
            .filter(column -> column.reliedOn().contains(pool))
            .toList();
    Set<Operand> ids = new LinkedHashSet<>();
    held.forEach(reference -> ids.addAll(idsIn(reference, pool)));
    long[] references = {ids.size()};
    Variable free = code.variable(Kind.INT);
    Variable used = code.variable(Kind.INT);
    code.write(free, ZERO);
    int words = (pool.size + Integer.SIZE - 1) / Integer.SIZE;
    // The words go from last to first, so that the lowest free member is what remains.
    code.forEach(
        words,
        turn -> {
          Operand word = code.op(Op.SUB, Constant.of(words - 1), turn);
          Operand first = code.op(Op.MUL, word, Constant.of(Integer.SIZE));
          Operand firstId = code.op(Op.ADD, first, Constant.of(pool.firstId));
          code.write(used, ZERO);
          ids.forEach(id -> mark(used, id, firstId));
          for (Column.Mutable column : columns) {
            code.forEach(
                column.length(),
                i -> {
                  for (Operand id : idsIn((Reference) column.load(code, i), pool)) {
                    mark(used, id, firstId);
                    references[0] += column.length();
                  }
                });
          }
          Operand bits = code.read(used);
          Operand below = code.op(Op.AND, bits, code.op(Op.SUB, code.op(Op.XOR, bits, ALL), ONE));
          Operand lowest = code.op(Op.ADD, first, code.op(Op.BIT_COUNT, below));
          code.write(free, code.op(Op.SELECT, code.op(Op.NE, bits, ALL), lowest, code.read(free)));
        });
    makeRoom(pool, references[0] + 1);
    // Clamped for a lane that has faulted.
    return code.op(Op.MIN, code.read(free), Constant.of(pool.size - 1));
  }

  /** A reference that is dead, or was never written, keeps at most one member from being taken. */
  private void mark(Variable used, Operand id, Operand firstId) {
    CodeBuilder code = pass.code;
    Operand place = code.op(Op.SUB, id, firstId);
    Operand within = code.op(Op.UNSIGNED_LT, place, Constant.of(Integer.SIZE));
    code.write(used, code.op(Op.OR, code.read(used), code.op(Op.SHL, within, place)));
  }

  private static List<Operand> idsIn(Reference reference, Region pool) {
    List<Operand> ids = new ArrayList<>();
    for (Region region : reference.regions()) {
      if (region == pool) {
        ids.add(reference.operand());
      }
      for (Value field : reference.fieldsIn(region)) {
        ids.addAll(field instanceof Reference inner ? idsIn(inner, pool) : List.of());
      }
    }
    return ids;
  }

  private void makeRoom(Region region, long members) {
    Pool pool = Objects.requireNonNull(region.pool);
    int each = pool.container == null ? pool.length : pool.container.bound();
    if (members * Math.max(1, each) > Allocation.MAX_ELEMENTS) {
      pass.refuse(
          "needs room for %s like %s, of %s elements each, and the limit is %s in all"
              .formatted(members, region.path, each, Allocation.MAX_ELEMENTS),
          "lower the bounds of what holds them");
    } else if (members > region.size) {
      pass.heap.assumptions.room.merge(pool, (int) members, Math::max);
      pass.heap.assumptions.outdated = true;
    }
  }
}
