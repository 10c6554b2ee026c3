package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that some references may point to, and what the values among that may hold. It only grows.
 */
final class PointsToSet {
  /** One field of the values of a region, for which whoever keeps the references needs storage. */
  static final class Component {
    final Kind kind;
    private final @Nullable PointsToSet targets;
    private @Nullable Constant only;

    private Component(Value first) {
      kind = first.operand().kind();
      targets = first instanceof Reference ? new PointsToSet() : null;
      only = first.operand() instanceof Constant constant ? constant : null;
    }

    private boolean absorb(Value value) {
      if (targets != null) {
        return targets.absorb((Reference) value);
      }
      boolean varies = only != null && !only.equals(value.operand());
      only = varies ? null : only;
      return varies;
    }

    private Value value(Function<Component, Operand> read) {
      return targets != null
          ? targets.reference(read.apply(this), read)
          : new Primitive(only != null ? only : read.apply(this));
    }
  }

  private final Set<Region> regions =
      new TreeSet<>(Comparator.comparingInt(region -> region.firstId));
  private final Map<Region, List<Component>> components = new LinkedHashMap<>();
  private boolean nullable;
  private boolean refused;

  /** Returns whether the reference added anything. */
  boolean absorb(Reference reference) {
    boolean grew = (reference.nullable() && !nullable) || (reference.refused() && !refused);
    nullable |= reference.nullable();
    refused |= reference.refused();
    for (Region region : reference.regions()) {
      grew |= regions.add(region);
      List<Value> fields = reference.fieldsIn(region);
      for (int i = 0; i < fields.size(); i++) {
        grew |=
            components
                .computeIfAbsent(region, key -> fields.stream().map(Component::new).toList())
                .get(i)
                .absorb(fields.get(i));
      }
    }
    return grew;
  }

  /** Hands out what an absorbed reference has for each component. */
  void split(Reference reference, BiConsumer<Component, Operand> write) {
    for (Region region : reference.regions()) {
      List<Value> fields = reference.fieldsIn(region);
      for (int i = 0; i < fields.size(); i++) {
        Component component = Objects.requireNonNull(components.get(region)).get(i);
        write.accept(component, fields.get(i).operand());
        if (component.targets != null) {
          component.targets.split((Reference) fields.get(i), write);
        }
      }
    }
  }

  /** Puts a reference together from its id and its components. */
  Reference reference(Operand id, Function<Component, Operand> read) {
    Map<Region, List<Value>> fields = new HashMap<>();
    components.forEach(
        (region, all) -> fields.put(region, all.stream().map(each -> each.value(read)).toList()));
    return refused ? Reference.REFUSED : Reference.of(id, List.copyOf(regions), nullable, fields);
  }

  /** Returns the region of values, if that is all that it points into; else null. */
  @Nullable Region onlyValues() {
    Region only = regions.size() == 1 ? regions.iterator().next() : null;
    return only != null && only.origin == Region.Origin.VALUE ? only : null;
  }

  /** For a set that has no values. */
  Reference reference(Operand id) {
    return reference(id, component -> id);
  }

  /** Returns its regions, and those that its components may point into. */
  List<Region> reached() {
    List<Region> all = new ArrayList<>(regions);
    for (List<Component> fields : components.values()) {
      fields.forEach(
          field -> all.addAll(field.targets == null ? List.of() : field.targets.reached()));
    }
    return all;
  }
}
