package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a local or a stack entry holds while a method is lowered. */
sealed interface Value {
  Operand operand();

  /** A primitive. */
  record Primitive(Operand operand) implements Value {}

  /**
   * A reference. At run time it is an int: 0 for null, else the id of a member of a region.
   *
   * @param regions all that it may point into, ordered by id
   * @param refused whether it stems from a reported problem, so that its uses are not reported too
   * @param components for each region of values, the fields that go with the id
   */
  record Reference(
      Operand operand,
      List<Region> regions,
      boolean nullable,
      boolean refused,
      Map<Region, List<Value>> components)
      implements Value {
    static final Reference NULL = new Reference(Constant.of(0), List.of(), true, false, Map.of());
    static final Reference REFUSED = new Reference(Constant.of(0), List.of(), true, true, Map.of());

    static Reference to(Region region, int member) {
      return into(region, Constant.of(region.firstId + member));
    }

    static Reference into(Region region, Operand id) {
      return new Reference(id, List.of(region), false, false, Map.of());
    }

    static Reference toValue(Region region, List<Value> fields) {
      return of(Constant.of(region.firstId), List.of(region), false, Map.of(region, fields));
    }

    /** Makes the id a constant where only one is possible. */
    static Reference of(
        Operand id, List<Region> regions, boolean nullable, Map<Region, List<Value>> components) {
      if (regions.isEmpty()) {
        return NULL;
      }
      boolean unique = !nullable && regions.size() == 1 && regions.get(0).size == 1;
      return new Reference(
          unique ? Constant.of(regions.get(0).firstId) : id, regions, nullable, false, components);
    }

    /** Returns the same reference, once it is known to point into fewer regions. */
    Reference narrowed(List<Region> fewer, boolean mayBeNull) {
      Map<Region, List<Value>> kept = new HashMap<>(components);
      kept.keySet().retainAll(fewer);
      return of(operand, fewer, mayBeNull, kept);
    }

    List<Value> fieldsIn(Region region) {
      return components.getOrDefault(region, List.of());
    }

    /** Returns its regions, and those of the references among its components. */
    List<Region> reached() {
      List<Region> all = new ArrayList<>(regions);
      for (Region region : regions) {
        for (Value field : fieldsIn(region)) {
          all.addAll(field instanceof Reference inner ? inner.reached() : List.of());
        }
      }
      return all;
    }
  }
}
