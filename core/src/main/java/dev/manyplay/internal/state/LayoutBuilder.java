package dev.manyplay.internal.state;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.state.NodeGroup.Column;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Derives a layout from an instance, and lists all that keeps it from being a state. */
final class LayoutBuilder {
  private static final int MAX_BYTES = 64 * 1024;

  final List<Node> nodes = new ArrayList<>();
  final List<NodeGroup> groups = new ArrayList<>();
  final List<FixedShape.Alias> aliases = new ArrayList<>();
  final List<Edge> shared = new ArrayList<>();
  final List<Edge> toStatics = new ArrayList<>();
  final List<Edge> toNull = new ArrayList<>();
  final List<Edge> toImmutables = new ArrayList<>();
  final Map<Column, Referents> referents = new HashMap<>();
  final ObjectAccess access;

  /** The objects of statics whose identity the rules can tell, and their parts. */
  final Set<Object> statics;

  private final Set<List<Object>> staticShapes = new HashSet<>();
  final List<Object> objects = new ArrayList<>();
  final IdentityHashMap<Object, Integer> places = new IdentityHashMap<>();
  private final Deque<NodeGroup> pending = new ArrayDeque<>();
  final Set<String> problems = new LinkedHashSet<>();
  final List<AccessScan.Possible> possible = new ArrayList<>();
  private final List<FixedCollections> collections = new ArrayList<>();
  VariableLayout variable = VariableLayout.NONE;

  /** With a variable part, the objects that the rules can name. */
  Set<Object> named = Set.of();

  long words;
  long bytes;

  private LayoutBuilder(Object root, List<AccessScan.Possible> known) {
    access = AccessScan.of(root, known);
    List<Object> telling = new ArrayList<>(access.comparedViaStatic);
    // The parts of a position that is itself a static stay its state, so that it can be copied.
    if (!access.usedViaStatic.containsKey(root)) {
      access.written.forEach(
          (object, members) -> {
            if (!Collections.disjoint(
                members, access.usedViaStatic.getOrDefault(object, Set.of()))) {
              telling.add(object);
            }
          });
    }
    statics = new Reachable(telling, root).objects();
    access.usedViaStatic.keySet().forEach(object -> staticShapes.add(shape(object)));
    access.comparedViaStatic.forEach(object -> staticShapes.add(shape(object)));
    statics.forEach(object -> staticShapes.add(shape(object)));
  }

  /** Leaves out each field that has a problem, and adds the problem to the list. */
  static StateLayout build(Object root, List<String> problems) {
    // Other positions point their references elsewhere, where the rules may write and compare more.
    List<AccessScan.Possible> known = List.of();
    while (true) {
      LayoutBuilder builder = new LayoutBuilder(root, known);
      StateLayout layout = builder.layOut(root);
      if (builder.possible.size() <= known.size()
          || !builder.problems.stream().allMatch(Bounds::wouldSolve)) {
        problems.addAll(builder.problems);
        return layout;
      }
      known = builder.possible;
    }
  }

  private StateLayout layOut(Object root) {
    String name = root.getClass().getSimpleName();
    add(root, new Edge(-1, null, 0, name), name, new LinkedHashMap<>());
    for (NodeGroup group = pending.poll(); group != null; group = pending.poll()) {
      if (CollectionKind.of(objects.get(group.nodes().get(0))) != null) {
        collections.add(
            new FixedCollections(
                this, group, fieldAbove(group.nodes().get(0)), declaredType(group.nodes().get(0))));
        continue;
      } else if (JdkValues.isList(group.type())) {
        addElements(group);
        continue;
      }
      List<Column> columns = group.type().isArray() ? elements(group) : fields(group);
      groups.add(new NodeGroup(group.path(), group.type(), List.copyOf(group.nodes()), columns));
    }
    layOutReferences();
    if (bytes > MAX_BYTES) {
      problems.add(
          "the state of "
              + name
              + " takes "
              + bytes
              + " bytes, and the limit is "
              + MAX_BYTES
              + " (64 KiB); use narrower types, or mark data that never changes @Shared");
    }
    StateLayout layout = new StateLayout(this);
    String misfit =
        bytes > MAX_BYTES || !problems.stream().allMatch(Bounds::wouldSolve)
            ? null
            : layout.variableMisfit(objects.toArray());
    if (misfit != null) {
      problems.add(misfit);
    }
    return layout;
  }

  Type declaredType(int node) {
    Edge edge = nodes.get(node).edge();
    return edge.field() == null
        ? GenericTypes.elementOf(declaredType(edge.parent()))
        : edge.field().getGenericType();
  }

  /**
   * Returns the nodes that a reference may point at. A {@code List<Card>} is no {@code List<Unit>}.
   */
  int[] nodesFor(Type declared, Class<?> type) {
    List<Type> wanted = plainArguments(declared);
    return IntStream.range(0, objects.size())
        .filter(node -> type.isInstance(objects.get(node)))
        .filter(
            node -> {
              List<Type> own =
                  Fields.isOpaque(objects.get(node))
                      ? plainArguments(declaredType(node))
                      : List.of();
              return wanted.isEmpty() || own.isEmpty() || wanted.equals(own);
            })
        .toArray();
  }

  /** Returns the erased type arguments, or none if any is a variable or a wildcard. */
  private static List<Type> plainArguments(Type type) {
    List<Type> arguments =
        Arrays.stream(
                type instanceof ParameterizedType generic
                    ? generic.getActualTypeArguments()
                    : new Type[0])
            .map(each -> each instanceof ParameterizedType inner ? inner.getRawType() : each)
            .toList();
    return arguments.stream().allMatch(Class.class::isInstance) ? arguments : List.of();
  }

  Field fieldAbove(int node) {
    Edge edge = nodes.get(node).edge();
    return edge.field() == null ? fieldAbove(edge.parent()) : edge.field();
  }

  /** Runs once all nodes are known, since a reference may point at any. */
  private void layOutReferences() {
    if (collections.isEmpty()
        && access.created.stream().allMatch(type -> Bounds.boundedClass(type) == null)
        && groups.stream()
            .flatMap(group -> group.columns().stream())
            .noneMatch(Column::holdsReferences)) {
      return;
    }
    VariableLayoutBuilder builder = new VariableLayoutBuilder(this, collections);
    Map<Column, NodeGroup> moved = new LinkedHashMap<>();
    words = 0;
    bytes = 0;
    for (int i = 0; i < groups.size(); i++) {
      NodeGroup group = groups.get(i);
      List<Column> fixed = new ArrayList<>();
      for (Column column : group.columns()) {
        if (column.holdsReferences() && column.count() > 0 && builder.isVariable(column)) {
          moved.put(column, group);
        } else {
          fixed.add(column(column.field(), column.type(), column.count()));
        }
      }
      groups.set(i, new NodeGroup(group.path(), group.type(), group.nodes(), List.copyOf(fixed)));
    }
    findReferents();
    variable = builder.build(moved);
    named = variable.isEmpty() ? named : builder.constants();
  }

  private List<Column> fields(NodeGroup group) {
    List<Column> columns = new ArrayList<>();
    for (Field field : Fields.of(group.type())) {
      String path = group.path() + "." + field.getName();
      if (Fields.isTransient(field)) {
        continue;
      }
      if (Fields.isShared(field)) {
        if (!Fields.isFinal(field)) {
          problems.add(path + " is @Shared but not final; make it final");
        }
        group.nodes().forEach(node -> shared.add(new Edge(node, field, 0, path)));
      } else if (isValue(field.getType())) {
        columns.add(column(field, field.getType(), group.nodes().size()));
      } else if (!Fields.isFinal(field) && isAssigned(group, field)) {
        columns.add(column(field, field.getType(), group.nodes().size()));
      } else if (isForeign(field.getType())
          && group.nodes().stream()
              .map(node -> Fields.get(field, objects.get(node)))
              .anyMatch(
                  value ->
                      value != null && !Fields.isVisible(value) && !JdkValues.isImmutable(value))) {
        refuseForeign(path, field.getType());
      } else {
        Map<Class<?>, NodeGroup> children = new LinkedHashMap<>();
        for (int node : group.nodes()) {
          String exact = nodes.get(node).edge().path() + "." + field.getName();
          add(
              Fields.get(field, objects.get(node)),
              new Edge(node, field, 0, exact),
              path,
              children);
        }
      }
    }
    return List.copyOf(columns);
  }

  private List<Column> elements(NodeGroup group) {
    Class<?> element = group.type().getComponentType();
    if (isValue(element) || isAssigned(group, null)) {
      long count = group.nodes().stream().mapToLong(node -> nodes.get(node).length()).sum();
      return List.of(column(null, element, count));
    }
    addElements(group);
    return List.of();
  }

  private void addElements(NodeGroup group) {
    Map<Class<?>, NodeGroup> children = new LinkedHashMap<>();
    for (int node : group.nodes()) {
      Object[] array =
          objects.get(node) instanceof List<?> list ? list.toArray() : (Object[]) objects.get(node);
      for (int i = 0; i < array.length; i++) {
        String exact = nodes.get(node).edge().path() + "[" + i + "]";
        add(array[i], new Edge(node, null, i, exact), group.path() + "[]", children);
      }
    }
  }

  private boolean isAssigned(NodeGroup group, @Nullable Field field) {
    return group.nodes().stream().anyMatch(node -> access.assigns(objects.get(node), field));
  }

  private void findReferents() {
    List<Object> named = null;
    Object[] all = objects.toArray();
    for (NodeGroup group : groups) {
      for (Column column : group.columns()) {
        if (!column.holdsReferences()) {
          continue;
        }
        Class<?> type = column.type();
        Field field = column.field();
        List<@Nullable Object> held = new ArrayList<>();
        group.nodes().forEach(node -> held.addAll(StateLayout.held(field, all[node])));
        int[] own = nodesFor(field == null ? type : field.getGenericType(), type);
        // Constants are read-only, so needless ones would keep the rules from writing through it.
        List<Object> constants = List.of();
        if (own.length == 0
            || type.isAssignableFrom(String.class)
            || access.storesStatic(field, type)
            || held.stream().anyMatch(value -> value != null && !places.containsKey(value))) {
          named = named == null ? StaticObjects.namedBy(access.classes) : named;
          constants = named.stream().filter(type::isInstance).toList();
        }
        Referents choices = new Referents(own, constants);
        referents.put(column, choices);
        Arrays.stream(own)
            .forEach(node -> possible.add(new AccessScan.Possible(field, all[node], false, false)));
        constants.forEach(
            constant -> possible.add(new AccessScan.Possible(field, constant, true, false)));
        String path = group.path() + (field == null ? "[]" : "." + field.getName());
        for (Object value : held) {
          if (value != null && choices.encode(value, all) < 0) {
            problems.add(describeHomeless(path, value));
          }
        }
      }
    }
  }

  /** Says why a reference that changes cannot hold an object. */
  static String describeHomeless(String path, Object value) {
    String name = value.getClass().getSimpleName();
    if (value instanceof Record) {
      return "%s is a %s, which cannot be packed by value; a record that changes must not hold its own kind, and its constructor may only check numbers, enums and strings, and null"
          .formatted(path, name);
    } else if (value instanceof String) {
      return path + " is a string that is not a literal of the rules; use an enum or a number";
    } else if (value.getClass().isArray() || CollectionKind.of(value) != null) {
      return "%s changes, and has no room for its %s; declare it with that class or with List, Deque, Set or Map, give the same @AtMost to all fields that hold it, and keep it out of records"
          .formatted(path, name);
    }
    return Fields.isOpaque(value)
        ? describeForeign(path, value.getClass())
        : "%s is a %s, for which the state has no room; keep it in a final field or array too, or in a static final"
            .formatted(path, name);
  }

  Column column(@Nullable Field field, Class<?> type, long count) {
    Column column = new Column(field, type, (int) words, (int) count);
    words += count * column.wordsEach();
    bytes += count * (type.isPrimitive() ? Kind.of(type).bytes() : Integer.BYTES);
    return column;
  }

  private void add(
      @Nullable Object value, Edge edge, String groupPath, Map<Class<?>, NodeGroup> siblings) {
    if (value == null) {
      toNull.add(edge);
      return;
    }
    if (statics.contains(value)) {
      toStatics.add(edge);
      return;
    }
    Class<?> type = value.getClass();
    if (JdkValues.isImmutable(value)) {
      toImmutables.add(edge);
      return;
    }
    if (!Fields.isVisible(value)) {
      refuseForeign(groupPath, type);
      return;
    }
    if (type.isRecord()) {
      problems.add(
          groupPath + " is a record that holds objects which can change; use a class, or @Shared");
      return;
    }
    Integer known = places.putIfAbsent(value, nodes.size());
    if (known != null) {
      aliases.add(new FixedShape.Alias(edge, known));
      return;
    }
    NodeGroup group = siblings.get(type);
    if (group == null) {
      group = new NodeGroup(groupPath, type, new ArrayList<>(), List.of());
      siblings.put(type, group);
      pending.add(group);
    }
    group.nodes().add(nodes.size());
    Set<String> written = access.written.getOrDefault(value, Set.of());
    nodes.add(new Node(edge, type, length(value), staticShapes.contains(shape(value)), written));
    objects.add(value);
  }

  static int length(Object object) {
    return object.getClass().isArray()
        ? Array.getLength(object)
        : JdkValues.isList(object.getClass()) ? ((List<?>) object).size() : -1;
  }

  private static List<Object> shape(Object object) {
    return List.of(object.getClass(), length(object));
  }

  private void refuseForeign(String path, Class<?> type) {
    problems.add(describeForeign(path, type));
  }

  private static String describeForeign(String path, Class<?> type) {
    if (type.isHidden() || type.isAnnotationPresent(FunctionalInterface.class)) {
      return path
          + " is a lambda that the JDK made, or that captures an object which can change; make it in the rules, or pass that object as an argument";
    }
    return "%s is a %s, which devices cannot hold; use arrays, ArrayList, ArrayDeque, EnumMap, EnumSet or BitSet, or make it transient to keep it on the host"
        .formatted(path, type.getTypeName());
  }

  private static boolean isForeign(Class<?> type) {
    return type != Object.class && !type.isArray() && Fields.isPlatform(type);
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive() || type.isEnum();
  }
}
