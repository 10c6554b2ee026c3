package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Operand;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** All that some references may point to. It only grows. */
final class PointsToSet {
  final Set<Region> regions = new TreeSet<>(Comparator.comparingInt(region -> region.firstId));
  private boolean nullable;
  private boolean refused;

  /** Returns whether the reference added anything. */
  boolean absorb(Reference reference) {
    boolean grew = (reference.nullable() && !nullable) || (reference.refused() && !refused);
    nullable |= reference.nullable();
    refused |= reference.refused();
    return regions.addAll(reference.regions()) || grew;
  }

  Reference reference(Operand id) {
    return refused ? Reference.REFUSED : Reference.of(id, List.copyOf(regions), nullable);
  }
}
