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
import java.lang.reflect.Type;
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

  private final LayoutBuilder state;
  private final List<FixedCollections> collections;
  private final VariableObjects found;
  private final Map<Class<?>, Integer> capacities;
  private final Map<String, Column> columns = new LinkedHashMap<>();
  private final List<Pool> pools = new ArrayList<>();
  private final ContainerShapes shapes;
  private final Map<Object, Place> placeOf;
  private final Map<Shape, Pool> poolOf = new HashMap<>();

  VariableLayoutBuilder(LayoutBuilder state, List<FixedCollections> collections) {
    this.state = state;
    this.collections = collections;
    PoolSizing sizing = new PoolSizing(state, collections);
    found = sizing.found;
    shapes = sizing.shapes;
    capacities = sizing.capacities;
    placeOf = sizing.placeOf;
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
    Class<?> element = GenericTypes.erased(shape.element());
    Column count = column(path + ".count", int.class, 1);
    PackedReferences slots =
        (kind == null ? element.isPrimitive() : !kind.hasSlots())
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

  private Container container(FixedCollections each) {
    CollectionKind kind = each.kind();
    String path = each.group().path();
    int count = each.group().nodes().size();
    int bound = each.bound();
    List<Object> keys = each.keys();
    if (kind.hasKeys() && (keys.isEmpty() || keys.size() > CollectionKind.MOST_KEYS)) {
      state.problems.add(
          path
              + " must be declared with its enum, of 1 to "
              + CollectionKind.MOST_KEYS
              + " constants; or use an array");
    }
    checkBound(path, kind, Bounds.of(each.field()), bound, Bounds.place(each.field()));
    Column words = wordsOf(path, kind, count, bound);
    PackedReferences slots =
        kind.hasSlots()
            ? references(
                path + "[]", null, each.elementType(), count * bound, Set.of(), placeOf.get(each))
            : null;
    return new Container(
        path,
        each.group().nodes(),
        count,
        kind,
        Bounds.place(each.field()),
        bound,
        keys,
        words,
        slots);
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
        Class<?> inside =
            field == null ? Object.class : GenericTypes.typeArgument(field.getGenericType(), 0);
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
