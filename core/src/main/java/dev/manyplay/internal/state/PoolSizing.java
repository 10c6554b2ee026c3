package dev.manyplay.internal.state;

import dev.manyplay.internal.state.ContainerShapes.Place;
import dev.manyplay.internal.state.ContainerShapes.Shape;
import dev.manyplay.internal.state.NodeGroup.Column;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the classes, arrays and collections of a state that need pools, and how large each is. */
final class PoolSizing {
  final VariableObjects found;
  final ContainerShapes shapes;
  final Map<Class<?>, Integer> capacities = new LinkedHashMap<>();

  /** The place of each column, fixed collection, and field of a pooled class. */
  final Map<Object, Place> placeOf = new HashMap<>();

  private final LayoutBuilder state;

  PoolSizing(LayoutBuilder state, List<FixedCollections> collections) {
    this.state = state;
    List<@Nullable Object> roots = new ArrayList<>();
    Map<Class<?>, Integer> places = new LinkedHashMap<>();
    List<Map.Entry<Place, Integer>> counted = new ArrayList<>();
    for (NodeGroup group : state.groups) {
      for (Column column : group.columns()) {
        if (column.holdsReferences()) {
          Field field = column.field();
          boolean optional = field != null && column.type() == Optional.class;
          places.merge(
              optional
                  ? GenericTypes.typeArgument(Objects.requireNonNull(field).getGenericType(), 0)
                  : column.type(),
              column.count(),
              Integer::sum);
          List<@Nullable Object> held = new ArrayList<>();
          group
              .nodes()
              .forEach(node -> held.addAll(StateLayout.held(field, state.objects.get(node))));
          roots.addAll(held);
          int first = group.nodes().get(0);
          Place place =
              field == null
                  ? new Place(
                      state.fieldAbove(first),
                      false,
                      GenericTypes.elementOf(state.declaredType(first)),
                      held)
                  : new Place(field, true, field.getGenericType(), held);
          if (column.count() > 0) {
            placeOf.put(column, place);
            counted.add(Map.entry(place, column.count()));
          }
        }
      }
    }
    Set<Class<?>> elementTypes = new HashSet<>();
    for (FixedCollections each : collections) {
      each.group()
          .nodes()
          .forEach(node -> roots.addAll(CollectionKind.contents(state.objects.get(node))));
      if (each.kind().hasSlots()) {
        List<@Nullable Object> held = new ArrayList<>();
        each.group()
            .nodes()
            .forEach(node -> held.addAll(VariableObjects.elementsOf(state.objects.get(node))));
        Place place = new Place(each.field(), false, GenericTypes.elementOf(each.declared()), held);
        placeOf.put(each, place);
        counted.add(Map.entry(place, each.bound() * each.group().nodes().size()));
        elementTypes.add(each.elementType());
        places.merge(each.elementType(), each.bound() * each.group().nodes().size(), Integer::sum);
      }
    }
    found = new VariableObjects(state.access, state.places.keySet(), roots);
    shapes = new ContainerShapes(state, found);
    counted.forEach(
        each ->
            addElements(shapes.declaredBy(each.getKey()), each.getValue(), places, elementTypes));
    // The collections of a pooled class may in turn call for pools.
    for (int known = -1; known < capacities.size(); ) {
      known = capacities.size();
      for (Class<?> type : found.classes) {
        if (!capacities.containsKey(type) && needsPool(type, places.keySet(), elementTypes)) {
          int capacity = capacity(type, places);
          capacities.put(type, capacity);
          for (Place place : placesIn(type)) {
            counted.add(Map.entry(place, capacity));
            addElements(shapes.declaredBy(place), capacity, places, elementTypes);
          }
        }
      }
    }
    shapes.settle(counted);
  }

  /** Returns room for whatever another position of this game may hold, and for what it creates. */
  private int capacity(Class<?> type, Map<Class<?>, Integer> places) {
    long room =
        places.keySet().stream()
            .filter(place -> place.isAssignableFrom(type))
            .mapToLong(places::get)
            .sum();
    Class<?> bounded = Bounds.boundedClass(type);
    long capacity =
        Math.max(room, found.countHomeless(type)) + (bounded == null ? 0 : Bounds.of(bounded));
    return (int) Math.min(capacity, Bounds.LARGEST);
  }

  private List<Place> placesIn(Class<?> pooled) {
    List<Place> all = new ArrayList<>();
    for (Field field : Fields.of(pooled)) {
      if (!field.getType().isPrimitive()) {
        List<@Nullable Object> held = new ArrayList<>();
        found.homeless.stream()
            .filter(field.getDeclaringClass()::isInstance)
            .forEach(owner -> held.add(Fields.get(field, owner)));
        all.add(
            placeOf.computeIfAbsent(
                field, key -> new Place(field, true, field.getGenericType(), held)));
      }
    }
    return all;
  }

  /** Adds the elements of some arrays and collections to the places that objects may have. */
  private static void addElements(
      List<Shape> shapes, long count, Map<Class<?>, Integer> places, Set<Class<?>> elementTypes) {
    for (Shape shape : shapes) {
      int slots = (int) Math.min(count * Math.max(1, shape.size()), Bounds.LARGEST);
      if (shape.kind() == null || shape.kind().hasSlots()) {
        elementTypes.add(GenericTypes.erased(shape.element()));
        places.merge(GenericTypes.erased(shape.element()), slots, Integer::sum);
        addElements(shape.inner(), slots, places, elementTypes);
      }
    }
  }

  private boolean needsPool(Class<?> type, Set<Class<?>> places, Set<Class<?>> elementTypes) {
    if (type.isRecord()) {
      return false;
    }
    boolean wanted =
        found.countHomeless(type) > 0
            || (Bounds.boundedClass(type) != null && found.createdByRules.contains(type));
    boolean likely =
        places.stream()
                .filter(place -> !Fields.isPlatform(place) && place.isAssignableFrom(type))
                .anyMatch(
                    place ->
                        elementTypes.contains(place)
                            || found.homeless.stream().anyMatch(place::isInstance))
            && Stream.concat(state.objects.stream(), found.named.stream())
                .noneMatch(one -> one.getClass() == type);
    String obstacle = wanted || likely ? VariableObjects.obstacleToPool(type) : null;
    if (wanted && obstacle != null) {
      state.problems.add(
          type.getName()
              + " "
              + obstacle
              + ", so its objects cannot come and go; keep each in a final field or array");
    }
    return (wanted || likely) && obstacle == null;
  }
}
