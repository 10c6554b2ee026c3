package dev.manyplay.internal.state;

import dev.manyplay.internal.state.ContainerShapes.Place;
import dev.manyplay.internal.state.ContainerShapes.Shape;
import dev.manyplay.internal.state.NodeGroup.Column;
import dev.manyplay.internal.state.VariableLayout.Container;
import dev.manyplay.internal.state.VariableLayout.Holder;
import dev.manyplay.internal.state.VariableLayout.Member;
import dev.manyplay.internal.state.VariableLayout.PackedReferences;
import dev.manyplay.internal.state.VariableLayout.Pool;
import dev.manyplay.internal.state.VariableLayout.Variant;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays out the variable part of a state, once all of its nodes are known. */
final class VariableLayoutBuilder {
  private static final List<Class<?>> NUMBERS =
      List.of(Integer.class, Long.class, Float.class, Double.class);

  /** The collections of one path, and the field that they lie in or under. */
  record Collected(NodeGroup group, Field field, Type declared) {}

  private final LayoutBuilder state;
  private final List<Collected> collections;
  private final VariableObjects found;
  private final Map<Class<?>, Integer> capacities = new LinkedHashMap<>();
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final List<Pool> pools = new ArrayList<>();
  private final ContainerShapes shapes;

  /** The place of each column, fixed collection, and field of a pooled class. */
  private final Map<Object, Place> placeOf = new HashMap<>();

  private final Map<Shape, Pool> poolOf = new HashMap<>();

  VariableLayoutBuilder(LayoutBuilder state, List<Collected> collections) {
    this.state = state;
    this.collections = collections;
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
                  ? typeArgument(Objects.requireNonNull(field).getGenericType(), 0)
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
                      state.fieldAbove(first), false, elementOf(state.declaredType(first)), held)
                  : new Place(field, true, field.getGenericType(), held);
          if (column.count() > 0) {
            placeOf.put(column, place);
            counted.add(Map.entry(place, column.count()));
          }
        }
      }
    }
    Set<Class<?>> elementTypes = new HashSet<>();
    for (Collected each : collections) {
      each.group
          .nodes()
          .forEach(node -> roots.addAll(CollectionKind.contents(state.objects.get(node))));
      if (hasSlots(kindOf(each))) {
        List<@Nullable Object> held = new ArrayList<>();
        each.group
            .nodes()
            .forEach(node -> held.addAll(VariableObjects.elementsOf(state.objects.get(node))));
        Place place = new Place(each.field, false, elementOf(each.declared), held);
        placeOf.put(each, place);
        counted.add(Map.entry(place, bound(each) * each.group.nodes().size()));
        elementTypes.add(elementType(each));
        places.merge(elementType(each), bound(each) * each.group.nodes().size(), Integer::sum);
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
      if (shape.kind() == null || hasSlots(shape.kind())) {
        elementTypes.add(erased(shape.element()));
        places.merge(erased(shape.element()), slots, Integer::sum);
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

  /** Returns whether the references of a column need more than {@link Referents}. */
  boolean isVariable(Column column) {
    Class<?> type = column.type();
    return !shapes.of(placeOf.get(column)).isEmpty()
        || capacities.keySet().stream().anyMatch(type::isAssignableFrom)
        || !valueClasses(type).isEmpty();
  }

  private List<Class<?>> valueClasses(Class<?> type) {
    if (JdkValues.isBox(type) || type == Optional.class) {
      return List.of(type);
    }
    Set<Class<?>> all = new TreeSet<>(Comparator.comparing(Class::getName));
    all.addAll(type == Number.class ? NUMBERS : List.of());
    all.addAll(Fields.isPlatform(type) ? List.of() : found.classes);
    found.homeless.forEach(object -> all.add(object.getClass()));
    all.removeIf(
        one ->
            !type.isAssignableFrom(one) || !(JdkValues.isBox(one) || found.isPackedByValue(one)));
    return List.copyOf(all);
  }

  /** Takes the columns that are variable, each with its group. */
  VariableLayout build(Map<Column, NodeGroup> variable) {
    capacities.forEach(
        (type, capacity) -> {
          pools.add(
              new Pool(type, capacity, column(type.getSimpleName() + ".count", int.class, 1)));
          state.possible.add(new AccessScan.Possible(null, Instances.blank(type), false, false));
        });
    List<Holder> holders = new ArrayList<>();
    variable.forEach(
        (column, group) -> {
          Field field = column.field();
          String path = group.path() + (field == null ? "[]" : "." + field.getName());
          holders.add(
              new Holder(
                  group,
                  field,
                  references(
                      path, field, column.type(), column.count(), Set.of(), placeOf.get(column))));
        });
    List<Container> containers = collections.stream().map(this::container).toList();
    for (Pool pool : List.copyOf(pools)) {
      if (!pool.isRecycled()) {
        pool.members.addAll(members(pool.path, Fields.of(pool.type), pool.capacity, Set.of()));
      }
    }
    return new VariableLayout(
        List.copyOf(holders), containers, List.copyOf(pools), Collections.unmodifiableMap(columns));
  }

  /** Lays out the pool of a shape on first use. */
  private Pool pool(Shape shape, String path) {
    Pool pool = poolOf.get(shape);
    if (pool != null) {
      return pool;
    }
    ContainerShapes.Use use = Objects.requireNonNull(shapes.uses.get(shape));
    CollectionKind kind = shape.kind();
    int capacity = (int) use.references;
    int room = shapes.room(shape);
    int elements = (int) Math.min((long) capacity * room, Bounds.LARGEST + 1);
    Class<?> element = erased(shape.element());
    Column count = column(path + ".count", int.class, 1);
    PackedReferences slots =
        (kind == null ? element.isPrimitive() : !hasSlots(kind))
            ? null
            : references(
                path + "[]", null, shape.element(), element, elements, Set.of(), shape.inner());
    if (kind == null) {
      pool = new Pool(shape.type(), path, capacity, count, room, null);
      pool.members.add(
          new Member(
              null, slots == null ? column(path + "[]", element, elements) : slots.codes(), slots));
    } else {
      checkBound(path, kind, shape.size(), room, use.place());
      Column words = wordsOf(path, kind, capacity, room);
      Container container =
          new Container(
              path, List.of(), capacity, kind, use.place(), room, shape.keys(), words, slots);
      pool = new Pool(shape.type(), path, capacity, count, 1, container);
    }
    poolOf.put(shape, pool);
    pools.add(pool);
    return pool;
  }

  /** Returns the objects that no pool may take, since a copy of one would part from its static. */
  Set<Object> constants() {
    return found.constants;
  }

  private Container container(Collected each) {
    CollectionKind kind = kindOf(each);
    String path = each.group.path();
    int count = each.group.nodes().size();
    int bound = bound(each);
    List<Object> keys = keys(each);
    if (kind.hasKeys() && (keys.isEmpty() || keys.size() > CollectionKind.MOST_KEYS)) {
      state.problems.add(
          path
              + " must be declared with its enum, of 1 to "
              + CollectionKind.MOST_KEYS
              + " constants; or use an array");
    }
    checkBound(path, kind, Bounds.of(each.field), bound, Bounds.place(each.field));
    Column words = wordsOf(path, kind, count, bound);
    PackedReferences slots =
        hasSlots(kind)
            ? references(
                path + "[]", null, elementType(each), count * bound, Set.of(), placeOf.get(each))
            : null;
    return new Container(
        path, each.group.nodes(), count, kind, Bounds.place(each.field), bound, keys, words, slots);
  }

  private void checkBound(String path, CollectionKind kind, int declared, int held, String place) {
    if (!kind.hasKeys() && declared == Bounds.MISSING) {
      state.problems.add(
          path
              + " is a collection without a bound; mark it @Shared if it never changes, or "
              + Bounds.advice(place));
    } else if (!kind.hasKeys() && held > declared) {
      state.problems.add(
          path + " holds " + held + ", which is past its bound; " + Bounds.advice(place));
    }
  }

  private Column wordsOf(String path, CollectionKind kind, int count, int bound) {
    return column(
        path + ".size", int.class, (long) count * (kind.isSequence() ? 1 : (bound + 31) / 32));
  }

  private CollectionKind kindOf(Collected each) {
    return Objects.requireNonNull(CollectionKind.of(state.objects.get(each.group.nodes().get(0))));
  }

  private static boolean hasSlots(CollectionKind kind) {
    return kind.isSequence() || kind == CollectionKind.ENUM_MAP;
  }

  /** Without a bound that fits, the layout only serves to find the other problems. */
  private int bound(Collected each) {
    if (kindOf(each).hasKeys()) {
      return Math.max(1, keys(each).size());
    }
    int held =
        each.group.nodes().stream()
            .map(state.objects::get)
            .mapToInt(CollectionKind::extent)
            .reduce(1, Math::max);
    return Math.max(held, Bounds.of(each.field));
  }

  private List<Object> keys(Collected each) {
    Object[] constants =
        kindOf(each).hasKeys() ? typeArgument(each.declared, 0).getEnumConstants() : null;
    return constants == null ? List.of() : List.of(constants);
  }

  private Class<?> elementType(Collected each) {
    return typeArgument(each.declared, kindOf(each) == CollectionKind.ENUM_MAP ? 1 : 0);
  }

  /**
   * Returns the declared type of the elements of an array or a collection, or of a map's values.
   */
  static Type elementOf(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return arguments.length == 0 ? Object.class : arguments[arguments.length - 1];
    } else if (type instanceof GenericArrayType array) {
      return array.getGenericComponentType();
    }
    return type instanceof Class<?> plain && plain.isArray()
        ? plain.getComponentType()
        : Object.class;
  }

  static Class<?> typeArgument(Type type, int index) {
    return type instanceof ParameterizedType generic
            && index < generic.getActualTypeArguments().length
        ? erased(generic.getActualTypeArguments()[index])
        : Object.class;
  }

  static Class<?> erased(Type type) {
    if (type instanceof GenericArrayType array) {
      return erased(array.getGenericComponentType()).arrayType();
    } else if (type instanceof ParameterizedType generic) {
      return erased(generic.getRawType());
    } else if (type instanceof WildcardType wildcard) {
      return erased(wildcard.getUpperBounds()[0]);
    } else if (type instanceof TypeVariable<?> variable) {
      return erased(variable.getBounds()[0]);
    }
    return type instanceof Class<?> plain ? plain : Object.class;
  }

  private PackedReferences references(
      String path,
      @Nullable Field field,
      Class<?> type,
      int count,
      Set<Class<?>> enclosing,
      @Nullable Place place) {
    Type declared =
        place != null ? place.declared() : field != null ? field.getGenericType() : type;
    return references(path, field, declared, type, count, enclosing, shapes.of(place));
  }

  /** Takes the records that these references lie in, none of which can hold its own kind. */
  private PackedReferences references(
      String path,
      @Nullable Field field,
      Type declared,
      Class<?> type,
      int count,
      Set<Class<?>> enclosing,
      List<Shape> held) {
    Column codes = column(path, type.isEnum() ? type : int.class, count);
    List<Class<?>> byValue = valueClasses(type);
    List<Pool> fitting = new ArrayList<>(pools);
    fitting.removeIf(pool -> pool.isRecycled() || !type.isAssignableFrom(pool.type));
    held.forEach(shape -> fitting.add(pool(shape, path)));
    // A needless array of another length would keep the length here from being a constant.
    int[] own =
        Arrays.stream(state.nodesFor(declared, type))
            .filter(
                node ->
                    !type.isArray() || held.isEmpty() || mayHold(field, state.objects.get(node)))
            .toArray();
    // Constants are read-only, so needless ones would keep the rules from writing through it.
    boolean takesConstants =
        (own.length == 0 && fitting.isEmpty())
            || state.access.mayHandOnStatic(field, type)
            || (!held.isEmpty() && shapes.isGivenStatic(field))
            || found.held.stream()
                .anyMatch(
                    one ->
                        type.isInstance(one)
                            && (one instanceof Enum || found.constants.contains(one)));
    List<Object> constants =
        type.isEnum()
            ? List.of((Object[]) type.getEnumConstants())
            : Stream.concat(found.named.stream(), enumConstantsHeld())
                .filter(
                    one ->
                        takesConstants && type.isInstance(one) && !byValue.contains(one.getClass()))
                .toList();
    Arrays.stream(own)
        .forEach(
            node ->
                state.possible.add(
                    new AccessScan.Possible(field, state.objects.get(node), false, field == null)));
    constants.forEach(
        constant ->
            state.possible.add(new AccessScan.Possible(field, constant, true, field == null)));
    List<Variant> variants = new ArrayList<>();
    for (Class<?> value : byValue) {
      String inner = byValue.size() == 1 ? path : path + ":" + value.getSimpleName();
      if (JdkValues.isBox(value)) {
        Class<?> primitive = MethodType.methodType(value).unwrap().returnType();
        variants.add(
            new Variant(
                value,
                List.of(new Member(null, column(inner + ".value", primitive, count), null))));
      } else if (value == Optional.class) {
        Class<?> inside = field == null ? Object.class : typeArgument(field.getGenericType(), 0);
        PackedReferences contents =
            references(path + ".value", null, inside, count, enclosing, null);
        variants.add(new Variant(value, List.of(new Member(null, contents.codes(), contents))));
      } else if (!enclosing.contains(value)) {
        Set<Class<?>> deeper = new HashSet<>(enclosing);
        deeper.add(value);
        variants.add(
            new Variant(
                value, members(inner, RecordConstructors.components(value), count, deeper)));
      }
    }
    return new PackedReferences(
        path, codes, new Referents(own, constants), List.copyOf(fitting), List.copyOf(variants));
  }

  private boolean mayHold(@Nullable Field field, Object node) {
    return Stream.concat(state.access.mayHold(field).stream(), found.held.stream())
        .anyMatch(one -> one == node);
  }

  private Stream<Object> enumConstantsHeld() {
    return found.held.stream()
        .filter(one -> one instanceof Enum && !found.constants.contains(one))
        .map(one -> ((Enum<?>) one).getDeclaringClass())
        .distinct()
        .sorted(Comparator.comparing(Class::getName))
        .flatMap(type -> Arrays.stream(type.getEnumConstants()));
  }

  private List<Member> members(
      String owner, List<Field> fields, int count, Set<Class<?>> enclosing) {
    List<Member> members = new ArrayList<>();
    for (Field field : fields) {
      String path = owner + "." + field.getName();
      if (field.getType().isPrimitive()) {
        members.add(new Member(field, column(path, field.getType(), count), null));
      } else {
        PackedReferences references =
            references(path, field, field.getType(), count, enclosing, placeOf.get(field));
        members.add(new Member(field, references.codes(), references));
      }
    }
    return List.copyOf(members);
  }

  private Column column(String path, Class<?> type, long count) {
    Column column = state.column(null, type, count);
    String name = path;
    while (columns.putIfAbsent(name, column) != null) {
      name += "'";
    }
    return column;
  }
}
