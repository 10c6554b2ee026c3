package dev.manyplay.internal.state;

import dev.manyplay.internal.state.VariableLayout.Container;
import dev.manyplay.internal.state.VariableLayout.Holder;
import dev.manyplay.internal.state.VariableLayout.Member;
import dev.manyplay.internal.state.VariableLayout.PackedReferences;
import dev.manyplay.internal.state.VariableLayout.Pool;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** Reports the size of each collection of a position, whether or not its layout has the room. */
public final class CollectionSizes {
  private record Held(PackedReferences packed, Object object) {}

  private final ObjIntConsumer<String> sizeAtPlace;
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Deque<Held> pending = new ArrayDeque<>();

  private CollectionSizes(ObjIntConsumer<String> sizeAtPlace) {
    this.sizeAtPlace = sizeAtPlace;
  }

  public static void report(StateLayout layout, Object state, ObjIntConsumer<String> sizeAtPlace) {
    new CollectionSizes(sizeAtPlace).walk(layout.variable(), layout.fixedNodes(state));
  }

  private void walk(VariableLayout layout, Object[] nodes) {
    seen.addAll(Arrays.asList(nodes));
    for (Container container : layout.containers()) {
      container.nodes().forEach(node -> visit(container, nodes[node]));
    }
    for (Holder holder : layout.holders()) {
      for (int node : holder.group().nodes()) {
        add(holder.references(), StateLayout.held(holder.field(), nodes[node]));
      }
    }
    for (Held held = pending.poll(); held != null; held = pending.poll()) {
      for (Pool pool : held.packed.pools()) {
        if (pool.container == null
            ? pool.type == held.object.getClass()
            : pool.type.isInstance(held.object)) {
          visit(pool, held.object);
        }
      }
    }
  }

  private void visit(Pool pool, Object object) {
    if (pool.container != null) {
      visit(pool.container, object);
    }
    for (Member member : pool.members) {
      if (member.references() != null) {
        add(member.references(), StateLayout.held(member.field(), object));
      }
    }
  }

  private void visit(Container container, Object collection) {
    if (!container.kind().hasKeys()) {
      sizeAtPlace.accept(container.place(), CollectionKind.extent(collection));
    }
    if (container.slots() != null) {
      add(container.slots(), VariableObjects.elementsOf(collection));
    }
  }

  private void add(PackedReferences packed, List<@Nullable Object> objects) {
    for (Object object : objects) {
      if (object != null && seen.add(object)) {
        pending.add(new Held(packed, object));
      }
    }
  }
}
