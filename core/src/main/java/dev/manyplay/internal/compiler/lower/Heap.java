package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.collections.OrdinalSet;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.HeldLambdas;
import dev.manyplay.internal.state.JdkValues;
import dev.manyplay.internal.state.NodeGroup;
import dev.manyplay.internal.state.StateSlot;
import dev.manyplay.internal.state.VariableLayout.PackedReferences;
import dev.manyplay.internal.state.VariableLayout.Pool;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts the objects that a kernel reaches into regions, and gives each its columns on first use.
 */
final class Heap {
  private final NameSupply names;
  private final StaticData statics;
  private final IdentityHashMap<Object, Reference> located = new IdentityHashMap<>();
  private final List<Region> regions = new ArrayList<>();
  private final Map<Object, Integer> texts = new HashMap<>();

  /** The objects that belong to the position in a slot. */
  final Set<Object> states = Collections.newSetFromMap(new IdentityHashMap<>());

  final Assumptions assumptions;

  /** The region of each class whose objects come and go in the state. */
  final Map<Class<?>, Region> pools = new HashMap<>();

  /** The region of each pool, those of arrays and collections too. */
  final Map<Pool, Region> members = new HashMap<>();

  /** The codes of the references in the variable part of the state. */
  final IdentityHashMap<PackedReferences, ReferenceCodes> codes = new IdentityHashMap<>();

  private final Map<Class<?>, Region> values = new HashMap<>();
  private final Map<Object, Variable> counters = new HashMap<>();
  private int nextId = 1;

  /** Whether {@code values()} of an enum copies its array, which few rules need. */
  boolean copiesEnumValues;

  Heap(NameSupply names, StaticData statics, Assumptions assumptions, List<Object> workspaces) {
    this.assumptions = assumptions;
    this.names = names;
    this.statics = statics;
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    workspaces.forEach(workspace -> findStates(workspace, seen));
  }

  /** States come first, because a workspace may also reach them by a way that avoids the slot. */
  private void findStates(@Nullable Object object, Set<Object> seen) {
    if (object == null || object instanceof Enum || !seen.add(object)) {
      return;
    }
    if (object instanceof StateSlot<?> slot) {
      add(Origin.WORKSPACE, "slot", List.of(slot));
      states.addAll(slot.layout().ownObjects(slot.state));
      Object[] nodes = slot.layout().fixedNodes(slot.state);
      for (NodeGroup group : slot.layout().groups()) {
        add(Origin.STATE, group.path(), group.nodes().stream().map(node -> nodes[node]).toList());
      }
      Map<String, Object> held = slot.layout().staticsIn(slot.state);
      String path = held.keySet().stream().findFirst().orElse("") + ", the object of a static";
      locateAll(new ArrayList<>(held.values()), Origin.CONSTANT, path);
      new StateColumns(this, names, statics, slot.layout(), nodes).add();
    } else if (object instanceof Object[] elements) {
      Arrays.stream(elements).forEach(element -> findStates(element, seen));
    } else if (!object.getClass().isArray()) {
      for (Field field : Fields.of(object.getClass())) {
        if (Fields.isFinal(field) && !Fields.isShared(field) && !Fields.isTransient(field)) {
          findStates(Fields.get(field, object), seen);
        }
      }
    }
  }

  List<Region> regions() {
    return regions;
  }

  Region add(Origin origin, Class<?> type, String path, int size, List<Object> members) {
    Region region = new Region(origin, type, path, nextId, size, members);
    nextId += size;
    regions.add(region);
    return region;
  }

  Region add(Origin origin, String path, List<Object> members) {
    Region region = add(origin, members.get(0).getClass(), path, members.size(), members);
    for (int i = 0; i < members.size(); i++) {
      located.put(members.get(i), Reference.to(region, i));
    }
    return region;
  }

  Reference locate(@Nullable Object object, Origin origin, String path) {
    return locateAll(Collections.singletonList(object), origin, path).get(0);
  }

  /** Finds objects, making one region for each class of those that are new. */
  List<Reference> locateAll(List<@Nullable Object> originals, Origin origin, String path) {
    List<@Nullable Object> objects = new ArrayList<>(originals);
    objects.replaceAll(
        object -> object == null || origin != Origin.CONSTANT ? object : substituted(object));
    Map<Class<?>, List<Object>> fresh = new LinkedHashMap<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Object object : objects) {
      if (object instanceof Enum<?> constant && !located.containsKey(object)) {
        addConstants(constant.getDeclaringClass());
      } else if (object != null && !located.containsKey(object) && seen.add(object)) {
        fresh.computeIfAbsent(object.getClass(), type -> new ArrayList<>()).add(object);
      }
    }
    fresh.forEach(
        (type, members) ->
            add(
                JdkValues.includes(type) || (origin == Origin.STATE && type.isRecord())
                    ? Origin.CONSTANT
                    : origin,
                path,
                members));
    List<Reference> references = new ArrayList<>();
    for (Object object : objects) {
      references.add(object == null ? Reference.NULL : Objects.requireNonNull(located.get(object)));
    }
    return references;
  }

  private Object substituted(Object object) {
    Object substitute =
        located.containsKey(object)
            ? null
            : statics.substitutions().constant(object, statics.graph());
    if (substitute instanceof OrdinalSet) {
      statics.readConstants(((Enum<?>) Substitutions.keysOf(object)[0]).getDeclaringClass());
    }
    return substitute == null ? object : substitute;
  }

  /** Makes a collection of the state known by its substitute. */
  void alias(Object collection, Object substitute) {
    located.put(collection, locate(substitute, Origin.STATE, ""));
  }

  /** Returns the region that stands for the values of a class. */
  Region values(Class<?> type) {
    return values.computeIfAbsent(
        type, key -> add(Origin.VALUE, type, "a " + type.getSimpleName(), 1, List.of()));
  }

  /** Returns the count of a method's open calls, a class's creations, or a pool's members. */
  Variable counter(Object subject) {
    return counters.computeIfAbsent(subject, key -> names.lasting(Kind.INT));
  }

  /** The ids of an enum follow its ordinals, even where constants have classes of their own. */
  private void addConstants(Class<?> type) {
    List<Object> constants = List.of((Object[]) type.getEnumConstants());
    for (int from = 0, to = 1; to <= constants.size(); to++) {
      if (to == constants.size()
          || constants.get(to).getClass() != constants.get(from).getClass()) {
        add(Origin.CONSTANT, type.getSimpleName(), constants.subList(from, to));
        from = to;
      }
    }
  }

  /** Returns an enum's constants in order. */
  List<Reference> constants(Class<?> type) {
    return locateAll(Arrays.asList((Object[]) type.getEnumConstants()), Origin.CONSTANT, "");
  }

  Region buffer(Program.Buffer buffer) {
    Memory memory = buffer.memory();
    Region region = add(Origin.BUFFER, memory.kind().type().arrayType(), "buffer", 1, List.of());
    region.elements = new Column.Mutable(false, memory);
    region.bufferLength = buffer.length();
    return region;
  }

  Region localObjects(Class<?> type, int count) {
    return add(Origin.LOCAL, type, "new " + type.getSimpleName(), count, List.of());
  }

  Region localComposites(Class<?> type, List<Value> parts, int count) {
    Region region = localObjects(type, count);
    for (Value part : parts) {
      Kind kind = part.operand().kind();
      region.parts.add(
          count == 1
              ? new Column.Mutable(part instanceof Reference, true, names.lasting(kind))
              : new Column.Mutable(part instanceof Reference, names.memory("part", kind, count)));
    }
    return region;
  }

  /**
   * Returns the parts of a lambda, which are its captured values; of a list, which are its elements
   * and whether it takes null; or of a string, which is the number of its text.
   */
  List<Column> parts(Region region) {
    if (region.parts.isEmpty() && region.type == String.class) {
      int[] numbers =
          region.members.stream()
              .mapToInt(text -> texts.computeIfAbsent(text, unused -> texts.size()))
              .toArray();
      region.parts.add(Column.Fixed.ofPrimitives(names.identifier("texts"), numbers));
    } else if (region.parts.isEmpty() && JdkValues.isList(region.type)) {
      List<@Nullable Object> arrays = new ArrayList<>();
      region.members.forEach(list -> arrays.add(((List<?>) list).toArray()));
      int[] takesNull =
          region.members.stream()
              .mapToInt(list -> JdkValues.takesNull((List<?>) list) ? 1 : 0)
              .toArray();
      region.parts.add(fixedReferences(arrays, Origin.CONSTANT, region.path));
      region.parts.add(Column.Fixed.ofPrimitives(names.identifier("takesNull"), takesNull));
    } else if (region.parts.isEmpty() && region.type.isHidden()) {
      HeldLambdas.captures(region.type).forEach(field -> region.parts.add(field(region, field)));
    }
    return region.parts;
  }

  Region localArrays(Class<?> type, int count, int length, boolean zeroed) {
    Region region = add(Origin.LOCAL, type, "local", count, List.of());
    int[] lengths = new int[count];
    Arrays.fill(lengths, length);
    region.length = length;
    int total = measure(region, lengths);
    region.elements =
        zeroed
            ? mutableArray(region, type.getComponentType(), total, "")
            : new Column.Mutable(true, names.memory("slots", Kind.INT, total));
    return region;
  }

  Column field(Region region, Field field) {
    return region.fields.computeIfAbsent(
        field,
        key ->
            newField(region, ValueObjects.hasOpenFields(region.type) ? field : Fields.open(field)));
  }

  private Column newField(Region region, Field field) {
    Class<?> type = field.getType();
    String path = region.path + "." + field.getName();
    boolean shared = Fields.isShared(field);
    boolean mutable =
        switch (region.origin) {
          case LOCAL -> true;
          case STATE -> !shared && (type.isPrimitive() || type.isEnum());
          case WORKSPACE -> !Fields.isFinal(field);
          case CONSTANT, VALUE, BUFFER -> false;
        };
    if (mutable) {
      return mutableField(region, field);
    }
    List<@Nullable Object> values = new ArrayList<>();
    for (Object member : region.members) {
      if (ValueObjects.hasOpenFields(region.type)) {
        values.add(ValueObjects.read(field, member));
      } else {
        values.add(
            member instanceof Enum
                ? statics.read(field, member)
                : statics.graph().get(field, member));
      }
    }
    if (!type.isPrimitive()) {
      return fixedReferences(values, shared ? Origin.CONSTANT : region.origin, path);
    }
    Object array = Array.newInstance(type, values.size());
    IntStream.range(0, values.size()).forEach(i -> Array.set(array, i, values.get(i)));
    return Column.Fixed.ofPrimitives(names.identifier(path), array);
  }

  private Column fixedReferences(List<@Nullable Object> values, Origin origin, String path) {
    return Column.Fixed.ofReferences(names.identifier(path), locateAll(values, origin, path));
  }

  Column.Mutable mutableField(Region region, Field field) {
    Class<?> type = field.getType();
    if (region.size > 1) {
      return mutableArray(region, type, region.size, "." + field.getName());
    }
    boolean assignedOnce = region.origin == Origin.LOCAL && Fields.isFinal(field);
    // Watching flags finds whole features that a game does not use, such as move weights.
    boolean watched = assignedOnce || (type == boolean.class && region.origin != Origin.STATE);

    Column.Mutable column =
        new Column.Mutable(!type.isPrimitive(), watched, names.lasting(kindOf(type).widened()));
    return assignedOnce ? column : seeded(column, region, type);
  }

  /** Makes the elements of a region of arrays of references writable. */
  Column.Mutable mutableElements(Region region) {
    int total = measure(region, region.members.stream().mapToInt(Array::getLength).toArray());
    Column.Mutable column = mutableArray(region, region.type.getComponentType(), total, "");
    region.elements = column;
    return column;
  }

  private Column.Mutable mutableArray(Region region, Class<?> type, int length, String suffix) {
    Memory memory = names.memory(region.path + suffix, kindOf(type), length);
    return seeded(new Column.Mutable(!type.isPrimitive(), memory), region, type);
  }

  private Column.Mutable seeded(Column.Mutable column, Region region, Class<?> type) {
    column.admit(column.zero());
    if (region.origin == Origin.STATE && type.isEnum()) {
      constants(type).forEach(column::admit);
    }
    return column;
  }

  private static Kind kindOf(Class<?> type) {
    return type.isPrimitive() ? Kind.of(type) : Kind.INT;
  }

  /** Returns the elements of a region of arrays; its lengths and starts are set from then on. */
  Column elements(Region region) {
    if (region.elements == null) {
      Class<?> type = region.type.getComponentType();
      int total = measure(region, region.members.stream().mapToInt(Array::getLength).toArray());
      boolean value = type.isPrimitive() || (type.isEnum() && region.origin == Origin.STATE);
      if (value && region.origin != Origin.CONSTANT) {
        region.elements = mutableArray(region, type, total, "");
      } else if (type.isPrimitive()) {
        Object all = concatenate(region.members, type, total);
        region.elements = Column.Fixed.ofPrimitives(names.identifier(region.path), all);
      } else {
        Object[] all = (Object[]) concatenate(region.members, type, total);
        region.elements = fixedReferences(Arrays.asList(all), region.origin, region.path + "[]");
      }
    }
    return region.elements;
  }

  private Object concatenate(List<Object> arrays, Class<?> type, int total) {
    if (Array.getLength(arrays.get(0)) == total) {
      return statics.graph().elements(arrays.get(0));
    }
    Object all = Array.newInstance(type, total);
    int at = 0;
    for (Object array : arrays) {
      System.arraycopy(statics.graph().elements(array), 0, all, at, Array.getLength(array));
      at += Array.getLength(array);
    }
    return all;
  }

  /**
   * Returns the room for all elements, in which even an empty array has an element 0 to clamp to.
   */
  private int measure(Region region, int[] lengths) {
    int[] starts = new int[lengths.length];
    for (int i = 1; i < starts.length; i++) {
      starts[i] = Math.addExact(starts[i - 1], lengths[i - 1]);
    }
    region.lengths = Column.Fixed.ofPrimitives(names.identifier("lengths"), lengths);
    region.starts = Column.Fixed.ofPrimitives(names.identifier("starts"), starts);
    return starts[starts.length - 1] + Math.max(1, lengths[lengths.length - 1]);
  }
}
