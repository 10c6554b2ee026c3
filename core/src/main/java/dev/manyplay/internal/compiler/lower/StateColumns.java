package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.Members;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.state.NodeGroup;
import dev.manyplay.internal.state.Referents;
import dev.manyplay.internal.state.StateLayout;
import dev.manyplay.internal.state.VariableLayout;
import dev.manyplay.internal.state.VariableLayout.Container;
import dev.manyplay.internal.state.VariableLayout.Holder;
import dev.manyplay.internal.state.VariableLayout.Member;
import dev.manyplay.internal.state.VariableLayout.PackedReferences;
import dev.manyplay.internal.state.VariableLayout.Pool;
import dev.manyplay.internal.state.VariableLayout.Variant;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives a heap the collections and pools of a state, and the codes of its references. */
final class StateColumns {
  private final Heap heap;
  private final NameSupply names;
  private final StaticData statics;
  private final StateLayout layout;
  private final Object[] nodes;

  StateColumns(
      Heap heap, NameSupply names, StaticData statics, StateLayout layout, Object[] nodes) {
    this.heap = heap;
    this.names = names;
    this.statics = statics;
    this.layout = layout;
    this.nodes = nodes;
  }

  void add() {
    VariableLayout variable = layout.variable();
    variable.containers().forEach(this::addSubstitutes);
    for (Pool pool : variable.pools()) {
      Region region =
          pool.isRecycled()
              ? addRecycled(pool)
              : heap.add(Origin.STATE, pool.type, pool.path, pool.capacity, List.of());
      if (heap.members.put(pool, region) != null
          || (!pool.isRecycled() && heap.pools.put(pool.type, region) != null)) {
        throw new IllegalArgumentException("a kernel has two states with a pool of " + pool.type);
      }
    }
    for (NodeGroup group : layout.groups()) {
      for (NodeGroup.Column part : group.columns()) {
        if (part.holdsReferences()) {
          List<Reference> byCode = locate(layout.referents(part), part.type().getSimpleName());
          String path = group.path() + (part.field() == null ? "[]" : "." + part.field().getName());
          Column.Mutable column = column(regionOf(heap, group.nodes(), nodes), part.field());
          byCode.forEach(column::admit);
          column.codes = new ReferenceCodes(names, path, byCode);
        }
      }
    }
    for (Holder holder : variable.holders()) {
      column(regionOf(heap, holder.group().nodes(), nodes), holder.field()).codes =
          codes(holder.references());
    }
    for (Container container : variable.containers()) {
      if (container.slots() != null) {
        column(slotsOf(heap, regionOf(heap, container.nodes(), nodes)), null).codes =
            codes(container.slots());
      }
    }
    for (Pool pool : variable.pools()) {
      Region region = Objects.requireNonNull(heap.members.get(pool));
      if (pool.container != null && pool.container.slots() != null) {
        column(slotsOf(heap, region), null).codes = codes(pool.container.slots());
      }
      for (Member member : pool.members) {
        column(region, member.field()).codes =
            member.references() == null ? null : codes(member.references());
      }
    }
  }

  static Region regionOf(Heap heap, List<Integer> group, Object[] nodes) {
    return heap.locate(nodes[group.get(0)], Origin.STATE, "").regions().get(0);
  }

  /** Returns the region of the arrays in which some substitutes keep their elements. */
  static Region slotsOf(Heap heap, Region substitutes) {
    Column slots = heap.field(substitutes, Members.field(substitutes.type, "slots"));
    return ((Column.Fixed) slots).targets().reached().get(0);
  }

  private Region addRecycled(Pool pool) {
    Container container = pool.container;
    Object[] keys = container == null ? new Object[0] : container.keys().toArray();
    List<Object> members =
        Stream.generate(
                () ->
                    container == null
                        ? Array.newInstance(pool.type.getComponentType(), pool.length)
                        : Substitutions.empty(container, keys))
            .limit(heap.assumptions.room.getOrDefault(pool, pool.capacity))
            .toList();
    if (container != null && container.kind().hasKeys()) {
      statics.readConstants(container.keyType());
    }
    Region region = heap.add(Origin.STATE, pool.path, members);
    region.pool = pool;
    return region;
  }

  private void addSubstitutes(Container container) {
    List<Object> collections = container.nodes().stream().map(node -> nodes[node]).toList();
    List<Object> substitutes =
        collections.stream().map(one -> statics.substitutions().inState(one, container)).toList();
    heap.add(Origin.STATE, container.path(), substitutes);
    for (int i = 0; i < collections.size(); i++) {
      heap.alias(collections.get(i), substitutes.get(i));
    }
    if (!container.keys().isEmpty()) {
      statics.readConstants(container.keyType());
    }
  }

  private Column.Mutable column(Region region, @Nullable Field field) {
    if (field == null) {
      return heap.mutableElements(region);
    }
    Column.Mutable column = heap.mutableField(region, field);
    region.fields.put(field, column);
    return column;
  }

  private List<Reference> locate(Referents referents, String name) {
    List<@Nullable Object> objects = referents.byCode(nodes);
    objects.forEach(statics.graph()::add);
    return heap.locateAll(objects, Origin.CONSTANT, "a static " + name);
  }

  private ReferenceCodes codes(PackedReferences packed) {
    List<Reference> byCode = new ArrayList<>(locate(packed.referents(), "in " + packed.path()));
    for (Pool pool : packed.pools()) {
      Region region = Objects.requireNonNull(heap.members.get(pool));
      IntStream.range(0, pool.capacity).forEach(member -> byCode.add(Reference.to(region, member)));
    }
    packed.variants().forEach(variant -> byCode.add(Reference.to(heap.values(variant.type()), 0)));
    ReferenceCodes codes = new ReferenceCodes(names, packed.path(), byCode);
    packed.pools().stream()
        .filter(Pool::isRecycled)
        .map(heap.members::get)
        .forEach(codes.recycled::add);
    for (Variant variant : packed.variants()) {
      Map<Field, ReferenceCodes> fields = new LinkedHashMap<>();
      for (Member member : variant.members()) {
        if (member.references() != null) {
          fields.put(
              Objects.requireNonNullElse(
                  member.field(), ValueObjects.fields(variant.type()).get(0)),
              codes(member.references()));
        }
      }
      codes.variants.put(heap.values(variant.type()), fields);
    }
    heap.codes.put(packed, codes);
    return codes;
  }
}
