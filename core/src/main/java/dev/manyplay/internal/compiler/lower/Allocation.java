package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.JdkValues;
import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lowers {@code new}. Each site of each inlined call has storage of its own, which is zeroed every
 * time it runs; that is sound as long as nothing made in a loop lives into the next turn. Within a
 * recursion it has that storage for each depth. A class with a pool takes the pool's next member,
 * and {@link Recycling} makes the arrays and collections that a state may keep.
 */
final class Allocation {
  static final int MAX_ELEMENTS = 1 << 17;
  private static final Constant ZERO = Constant.of(0);

  /** How many calls may be open at the current site, and which of them is running. */
  record Frames(int count, Operand current) {}

  Frames frames = new Frames(1, ZERO);
  private final Pass pass;
  private int count;

  Allocation(Pass pass) {
    this.pass = pass;
  }

  /** Returns how many allocations the pass has seen. */
  int count() {
    return count;
  }

  /** Begins a recursion, and returns the frames to go back to. */
  Frames enterFrames(int depth, Operand level) {
    CodeBuilder code = pass.code;
    Frames outer = frames;
    Operand clamped = code.op(Op.MIN, code.op(Op.MAX, level, ZERO), Constant.of(depth - 1));
    if ((long) outer.count * depth > MAX_ELEMENTS) {
      pass.refuse(
          "nests recursions whose depths multiply to more than " + MAX_ELEMENTS,
          "lower their bounds");
    } else {
      frames =
          new Frames(
              outer.count * depth,
              code.op(Op.ADD, code.op(Op.MUL, outer.current, Constant.of(depth)), clamped));
    }
    return outer;
  }

  Reference newObject(Class<?> type) {
    if (Fields.isPlatform(type) && type != Object.class && !JdkValues.isOptional(type)) {
      pass.refuse("creates a " + type.getName(), RefusalAdvice.forClass(type));
      return Reference.REFUSED;
    }
    Region recycled = pass.recycling.poolOf(type);
    if (recycled != null) {
      return pass.recycling.take(recycled);
    }
    Region pool = pass.heap.pools.get(type);
    Class<?> bounded = Bounds.boundedClass(type);
    if (pool != null && bounded != null) {
      return fromPool(pool, bounded);
    }
    boolean value = pass.values.travelsByValue(type);
    // What only a plain constructor sees is gone before any recursive call.
    Frames own = value && ValueObjects.isMadeInPrivate(type) ? new Frames(1, ZERO) : frames;
    Region region = pass.call.allocation(type, () -> pass.heap.localObjects(type, own.count));
    region.birth = ++count;
    region.becomesValue = value;
    return zeroed(region, own.current);
  }

  /** Keeps what an object reaches from being recycled until the current instruction ends. */
  void hold(Reference object) {
    if (!pass.heap.assumptions.pooled.isEmpty()) {
      pass.call.held.add(object);
    }
  }

  private Reference fromPool(Region pool, Class<?> bounded) {
    CodeBuilder code = pass.code;
    Operand created = countUp(pass.heap.counter(bounded));
    Operand member = countUp(pass.heap.counter(pool));
    Operand fits = code.op(Op.UNSIGNED_LT, member, Constant.of(pool.size));
    code.check(code.op(Op.AND, fits, code.op(Op.LT, created, Constant.of(Bounds.of(bounded)))));
    pass.statics.bounds().addCreation(pool.type, pool.size);
    return zeroed(pool, code.op(Op.SELECT, fits, member, ZERO));
  }

  private Operand countUp(Variable counter) {
    Operand before = pass.code.read(counter);
    pass.code.write(counter, pass.code.op(Op.ADD, before, Constant.of(1)));
    return before;
  }

  private Reference zeroed(Region region, Operand member) {
    for (Field field : ValueObjects.fields(region.type)) {
      Column.Mutable column = (Column.Mutable) pass.heap.field(region, field);
      column.write(pass.code, member, column.zero().operand());
    }
    return member(region, member);
  }

  private Reference member(Region region, Operand member) {
    return Reference.into(
        region,
        region.size == 1
            ? Constant.of(region.firstId)
            : pass.code.op(Op.ADD, member, Constant.of(region.firstId)));
  }

  /** Makes an object that has fixed parts in place of fields. */
  Reference newComposite(Class<?> type, String key, List<Value> parts) {
    int size = parts.isEmpty() ? 1 : frames.count;
    Region region = pass.call.allocation(key, () -> pass.heap.localComposites(type, parts, size));
    // With nothing to overwrite, it may outlive the turn of a loop.
    region.birth = parts.isEmpty() ? 0 : ++count;
    for (int i = 0; i < parts.size(); i++) {
      ((Column.Mutable) region.parts.get(i)).store(pass.code, frames.current, parts.get(i));
    }
    return member(region, frames.current);
  }

  Reference newArray(Class<?> type, List<Value> dimensions) {
    List<Integer> lengths = new ArrayList<>();
    long elements = 1;
    for (Value dimension : dimensions) {
      if (!(dimension.operand() instanceof Constant length)) {
        if (!pass.isStandIn(dimension) && !pass.search.isUnderWay()) {
          pass.refuse(
              "creates an array whose size is not a constant",
              "size it by a literal, a static final, a @Shared final int or another array's"
                  + " length");
        }
        return Reference.REFUSED;
      }
      pass.code.check(pass.code.op(Op.LE, Constant.of(0), length));
      lengths.add((int) Math.max(0, length.bits()));
      elements = Math.min(elements * Math.max(1, length.bits()), Integer.MAX_VALUE);
    }
    elements *= frames.count;
    if (elements > MAX_ELEMENTS) {
      pass.refuse(
          "creates an array of " + elements + " elements, and the limit is " + MAX_ELEMENTS,
          "use a smaller one");
      return Reference.REFUSED;
    }
    return oneArray(type, lengths);
  }

  private @Nullable Region poolOf(Class<?> type, List<Integer> lengths) {
    return pass.recycling.poolOf(List.of(type, lengths.get(0)));
  }

  private Reference oneArray(Class<?> type, List<Integer> lengths) {
    Region pool = poolOf(type, lengths);
    if (pool == null) {
      return member(newArrays(type, 1, lengths), frames.current);
    }
    Reference array = pass.recycling.take(pool);
    hold(array);
    if (lengths.size() > 1) {
      // Rows that are not of a pool yet join one on being stored, or are refused.
      pass.code.forEach(
          lengths.get(0),
          i ->
              pass.access.storeElement(
                  array, i, oneArray(type.getComponentType(), lengths.subList(1, lengths.size()))));
    }
    return array;
  }

  private Region newArrays(Class<?> type, int arrays, List<Integer> lengths) {
    CodeBuilder code = pass.code;
    int length = lengths.get(0);
    // A substitute reads no slot that it has not written, so it needs no nulls.
    boolean slots = pass.call.isSubstitute() && type == Object[].class;
    Region region =
        pass.call.allocation(
            List.of(type, arrays, length),
            () -> pass.heap.localArrays(type, arrays * frames.count, length, !slots));
    region.site = pass.call.site(List.of(type, length));
    region.birth = ++count;
    Column.Mutable column = (Column.Mutable) pass.heap.elements(region);
    Operand first = code.op(Op.MUL, frames.current, Constant.of(arrays * length));
    if (lengths.size() > 1 && length > 0) {
      if (pass.call.optimized && frames.count == 1) {
        column.clear(code, 0);
      }
      List<Integer> inner = lengths.subList(1, lengths.size());
      if (poolOf(type.getComponentType(), inner) != null) {
        hold(member(region, ZERO));
        code.forEach(
            arrays * length,
            i ->
                column.store(
                    code, code.op(Op.ADD, first, i), oneArray(type.getComponentType(), inner)));
        return region;
      }
      Region rows = newArrays(type.getComponentType(), arrays * length, inner);
      code.repeat(
          arrays * length,
          i -> {
            Operand row = code.op(Op.ADD, first, i);
            column.store(
                code, row, Reference.into(rows, code.op(Op.ADD, row, Constant.of(rows.firstId))));
          });
    } else if (lengths.size() == 1 && pass.call.optimized && frames.count == 1) {
      column.clear(code, slots ? 0 : Integer.MAX_VALUE);
    } else if (!slots) {
      code.repeat(
          arrays * length,
          i -> column.write(code, code.op(Op.ADD, first, i), column.zero().operand()));
    }
    return region;
  }

  /**
   * Refuses a loop that carries something it made into its next turn, or the same of a recursion.
   *
   * @param before the count on entering it
   * @param carried what its variables may point to at the end of a turn
   */
  void checkNoneOutlives(int before, Collection<Region> carried, String where) {
    if (count == before) {
      return;
    }
    Set<Region> kept = new LinkedHashSet<>(carried);
    for (Region region : pass.heap.regions()) {
      if (region.origin == Origin.LOCAL
          ? region.birth > 0 && region.birth <= before
          : region.origin == Origin.WORKSPACE) {
        kept.addAll(heldBy(region, true));
      }
    }
    kept.stream()
        .filter(region -> region.birth > before)
        .findFirst()
        .ifPresent(
            region ->
                pass.refuse(
                    "a " + RefusalAdvice.nameOf(region) + " made " + where + " that made it",
                    pass.keeping(
                        region.type,
                        "make it before that and change its contents, or keep primitives or records")));
  }

  /** Refuses a recursion in which a call may leave its own object in one that its caller made. */
  void checkNonePassedUp(int before, List<Region> passedDown) {
    Deque<Region> pending = new ArrayDeque<>(passedDown);
    Set<Region> seen = new HashSet<>();
    for (Region region = pending.poll(); region != null; region = pending.poll()) {
      if (region.birth > before && seen.add(region)) {
        pending.addAll(heldBy(region, true));
        if (heldBy(region, false).stream().anyMatch(held -> held.birth > before)) {
          pass.refuse(
              "a recursive call gets a "
                  + RefusalAdvice.nameOf(region)
                  + " in which it could leave an object of its own",
              "keep primitives or records there, or make the field final");
        }
      }
    }
  }

  private static List<Region> heldBy(Region region, boolean evenIfFinal) {
    List<@Nullable Column> columns = new ArrayList<>(evenIfFinal ? region.parts : List.of());
    region.fields.forEach(
        (field, column) -> columns.add(evenIfFinal || !Fields.isFinal(field) ? column : null));
    columns.add(region.elements);
    List<Region> held = new ArrayList<>();
    for (Column column : columns) {
      if (column instanceof Column.Mutable mutable && mutable.targets != null) {
        held.addAll(mutable.targets.reached());
      }
    }
    return held;
  }
}
