package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import java.util.List;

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
   */
  record Reference(Operand operand, List<Region> regions, boolean nullable, boolean refused)
      implements Value {
    static final Reference NULL = new Reference(Constant.of(0), List.of(), true, false);
    static final Reference REFUSED = new Reference(Constant.of(0), List.of(), true, true);

    static Reference to(Region region, int member) {
      return new Reference(Constant.of(region.firstId + member), List.of(region), false, false);
    }

    /** Makes the id a constant where only one is possible. */
    static Reference of(Operand id, List<Region> regions, boolean nullable) {
      if (regions.isEmpty()) {
        return NULL;
      }
      boolean unique = !nullable && regions.size() == 1 && regions.get(0).size == 1;
      return unique ? to(regions.get(0), 0) : new Reference(id, regions, nullable, false);
    }
  }
}
