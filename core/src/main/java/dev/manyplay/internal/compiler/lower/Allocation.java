package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.JdkValues;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Lowers {@code new}. Each site of each inlined call has storage of its own, which is zeroed every
 * time it runs; that is sound as long as nothing made in a loop lives into the next turn.
 */
final class Allocation {
  private static final int MAX_ELEMENTS = 1 << 17;

  private final Pass pass;
  private int count;

  Allocation(Pass pass) {
    this.pass = pass;
  }

  /** Returns how many allocations the pass has seen. */
  int count() {
    return count;
  }

  Reference newObject(Class<?> type) {
    if (Fields.isPlatform(type) && type != Object.class && !JdkValues.isOptional(type)) {
      pass.refuse("creates a " + type.getName(), RefusalAdvice.forClass(type));
      return Reference.REFUSED;
    }
    return newObject(type, type);
  }

  /** The key tells apart several objects that one instruction makes. */
  Reference newObject(Class<?> type, Object key) {
    Region region = pass.call.allocation(key, () -> pass.heap.localObject(type));
    region.birth = ++count;
    for (Field field : ValueObjects.fields(type)) {
      Column.Mutable column = (Column.Mutable) pass.heap.field(region, field);
      column.write(pass.code, Constant.of(0), column.zero().operand());
    }
    return Reference.to(region, 0);
  }

  /** Makes an object that has fixed parts in place of fields. */
  Reference newComposite(Class<?> type, String key, List<Value> parts) {
    Region region = pass.call.allocation(key, () -> pass.heap.localComposite(type, parts));
    // With nothing to overwrite, it may outlive the turn of a loop.
    region.birth = parts.isEmpty() ? 0 : ++count;
    for (int i = 0; i < parts.size(); i++) {
      ((Column.Mutable) region.parts.get(i)).store(pass.code, Constant.of(0), parts.get(i));
    }
    return Reference.to(region, 0);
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
    if (elements > MAX_ELEMENTS) {
      pass.refuse(
          "creates an array of " + elements + " elements, and the limit is " + MAX_ELEMENTS,
          "use a smaller one");
      return Reference.REFUSED;
    }
    return Reference.to(newArrays(type, 1, lengths), 0);
  }

  private Region newArrays(Class<?> type, int arrays, List<Integer> lengths) {
    CodeBuilder code = pass.code;
    int length = lengths.get(0);
    Region region =
        pass.call.allocation(
            List.of(type, arrays, length), () -> pass.heap.localArrays(type, arrays, length));
    region.birth = ++count;
    Column.Mutable column = (Column.Mutable) pass.heap.elements(region);
    if (lengths.size() == 1 && pass.call.optimized) {
      column.clear(code);
    } else if (lengths.size() == 1 || length == 0) {
      code.repeat(arrays * length, i -> column.write(code, i, column.zero().operand()));
    } else {
      Region rows =
          newArrays(type.getComponentType(), arrays * length, lengths.subList(1, lengths.size()));
      code.repeat(
          rows.size,
          i -> {
            Operand id = code.op(Op.ADD, i, Constant.of(rows.firstId));
            column.store(code, i, new Reference(id, List.of(rows), false, false));
          });
    }
    return region;
  }

  /**
   * Refuses a loop that carries something it made into its next turn.
   *
   * @param before the count on entering the loop
   * @param carried what its variables may point to at the end of a turn
   */
  void checkNoneOutlivesTurn(int before, Collection<Region> carried) {
    if (count == before) {
      return;
    }
    List<Region> kept = new ArrayList<>(carried);
    for (Region region : pass.heap.regions()) {
      boolean older = region.origin != Origin.LOCAL || (region.birth > 0 && region.birth <= before);
      if (older) {
        List<Column> columns = new ArrayList<>(region.fields.values());
        columns.addAll(region.parts);
        if (region.elements != null) {
          columns.add(region.elements);
        }
        for (Column column : columns) {
          if (column instanceof Column.Mutable mutable && mutable.targets != null) {
            kept.addAll(mutable.targets.regions);
          }
        }
      }
    }
    for (Region region : kept) {
      if (region.birth > before) {
        pass.refuse(
            "a "
                + region.type.getSimpleName()
                + " made in this loop outlives the turn that made it",
            "make it before the loop and change its contents, or keep primitives");
        return;
      }
    }
  }
}
