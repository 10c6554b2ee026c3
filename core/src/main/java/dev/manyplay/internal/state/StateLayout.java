package dev.manyplay.internal.state;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.state.NodeGroup.Column;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each field of a state lies in its packed words. Immutable, so thread-safe. */
public final class StateLayout implements StateCodec {
  private static final @Nullable Object[] NO_CONSTANTS = {};
  private static final ClassValue<AtomicReference<@Nullable StateLayout>> LATEST =
      new ClassValue<>() {
        @Override
        protected AtomicReference<@Nullable StateLayout> computeValue(Class<?> type) {
          return new AtomicReference<>();
        }
      };

  /** One field of one node, or with no field all its elements. */
  private record Step(
      int node, @Nullable Field field, Class<?> type, int at, @Nullable Referents referents) {}

  private final Node[] nodes;
  private final List<NodeGroup> groups;
  private final FixedShape shape;
  private final SharedFields sharedFields;
  private final Map<Column, Referents> referents;
  private final Set<Object> statics;
  private final Set<Object> comparedViaStatic;
  private final IdentityHashMap<Object, Set<String>> usedViaStatic;
  private final List<Edge> toWrittenData = new ArrayList<>();
  private final boolean compares;
  private final boolean readsJdkValues;
  private final Step[] steps;
  private final VariableLayout variable;
  private final Set<Object> named;
  private final int words;
  private final int bytes;

  StateLayout(LayoutBuilder from) {
    nodes = from.nodes.toArray(new Node[0]);
    groups = List.copyOf(from.groups);
    shape = new FixedShape(from);
    referents = Map.copyOf(from.referents);
    variable = from.variable;
    named = from.named;
    readsJdkValues = from.access.readsJdkValues;
    statics = from.statics;
    words = (int) from.words;
    bytes = (int) from.bytes;
    comparedViaStatic = from.access.comparedViaStatic;
    usedViaStatic = from.access.usedViaStatic;
    // The scan does not follow the objects that the rules create.
    compares = from.access.compares || !variable.pools().isEmpty();
    sharedFields = new SharedFields(from, compares);
    Object[] objects = from.objects.toArray();
    Set<Object> own = new Reachable(List.of()).leadingTo(objects);
    for (Edge edge : sharedFields.references) {
      if (new Reachable(Collections.singleton(edge.follow(objects)), objects[0])
          .objects().stream()
              .anyMatch(one -> from.access.written.containsKey(one) && !own.contains(one))) {
        toWrittenData.add(edge);
      }
    }
    this.steps =
        groups.stream()
            .<Step>mapMulti(
                (group, out) -> {
                  for (Column column : group.columns()) {
                    int at = column.at();
                    for (int node : group.nodes()) {
                      out.accept(
                          new Step(node, column.field(), column.type(), at, referents.get(column)));
                      int count = column.field() == null ? nodes[node].length() : 1;
                      at += count * column.wordsEach();
                    }
                  }
                })
            .toArray(Step[]::new);
  }

  /**
   * Returns the layout of an instance.
   *
   * @throws UnsupportedGameException if its fields do not make a state
   */
  public static StateLayout of(Object state) {
    AtomicReference<@Nullable StateLayout> latest = LATEST.get(state.getClass());
    StateLayout layout = latest.get();
    if (layout == null || !layout.fits(state)) {
      List<String> problems = new ArrayList<>();
      layout = salvage(state, problems);
      if (!problems.isEmpty()) {
        throw new UnsupportedGameException(problems);
      }
      // Several variable layouts may fit one instance, which must always get the same.
      latest.set(layout.variable.isEmpty() ? layout : null);
    }
    return layout;
  }

  /**
   * Returns the layout of those fields that can be state, and lists what is wrong with the rest. It
   * serves only to go on and find the problems in the code too.
   */
  public static StateLayout salvage(Object state, List<String> problems) {
    return LayoutBuilder.build(state, problems);
  }

  /** Returns the length of a packed state. */
  @Override
  public int words() {
    return words;
  }

  /** Returns the size of the state's values in Java. */
  public int bytes() {
    return bytes;
  }

  public List<NodeGroup> groups() {
    return groups;
  }

  public VariableLayout variable() {
    return variable;
  }

  /** Returns every column by its path, in the order of the words. */
  public List<Map.Entry<String, Column>> columns() {
    List<Map.Entry<String, Column>> all = new ArrayList<>();
    for (NodeGroup group : groups) {
      for (Column column : group.columns()) {
        Field field = column.field();
        all.add(Map.entry(group.path() + (field == null ? "[]" : "." + field.getName()), column));
      }
    }
    all.addAll(variable.columns().entrySet());
    return all;
  }

  /** Returns what a column of references may point at. */
  public Referents referents(Column column) {
    return Objects.requireNonNull(referents.get(column));
  }

  /** Returns the value of an object's field, or with no field its elements. */
  static List<@Nullable Object> held(@Nullable Field field, Object owner) {
    return field == null
        ? Arrays.asList((Object[]) owner)
        : Collections.singletonList(Fields.get(field, owner));
  }

  boolean readsJdkValues() {
    return readsJdkValues;
  }

  /** Returns whether an instance has this layout's classes, array lengths and aliases. */
  @Override
  public boolean fits(Object state) {
    return collect(state, new Object[nodes.length]) == null;
  }

  /**
   * Returns the objects of an instance, the root first.
   *
   * @throws IllegalArgumentException if it has another shape, naming the field
   */
  public Object[] nodes(Object state) {
    Object[] objects = new Object[nodes.length];
    String mismatch = collect(state, objects);
    if (mismatch != null) {
      throw new IllegalArgumentException(mismatch);
    }
    return objects;
  }

  @Override
  public int[] pack(Object state) {
    int[] packed = new int[words];
    pack(state, packed, 0);
    return packed;
  }

  /** Writes {@link #words} words, or throws as {@link #nodes} does. */
  @Override
  public void pack(Object state, int[] to, int at) {
    Object[] objects = nodes(state);
    try {
      for (Step step : steps) {
        if (step.referents != null) {
          int word = at + step.at;
          for (Object value : held(step.field, objects[step.node])) {
            to[word++] = step.referents.encode(value, objects);
          }
        } else if (step.field == null) {
          Packing.packArray(objects[step.node], to, at + step.at);
        } else {
          Packing.packField(step.field, objects[step.node], to, at + step.at);
        }
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot read an opened field", e);
    }
    if (!variable.isEmpty()) {
      new VariableCodec(variable, objects).pack(to, at);
    }
  }

  public void unpack(int[] from, int at, Object state) {
    // What its changing references point at now does not matter, since they are overwritten.
    Object[] objects = fixedNodes(state);
    try {
      for (Step step : steps) {
        if (step.referents != null && step.field != null) {
          step.field.set(objects[step.node], step.referents.decode(from[at + step.at], objects));
        } else if (step.referents != null) {
          @Nullable Object[] elements = (Object[]) objects[step.node];
          for (int i = 0; i < elements.length; i++) {
            elements[i] = step.referents.decode(from[at + step.at + i], objects);
          }
        } else if (step.field == null) {
          Packing.unpackArray(
              from,
              at + step.at,
              objects[step.node],
              step.type.isPrimitive() ? NO_CONSTANTS : Packing.constantsByCode(step.type));
        } else {
          Packing.unpackField(from, at + step.at, step.field, objects[step.node]);
        }
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot write an opened field", e);
    }
    if (!variable.isEmpty()) {
      new VariableCodec(variable, objects).unpack(from, at);
    }
  }

  public long hash(Object state) {
    long hash = words;
    for (int word : pack(state)) {
      hash = (hash ^ Integer.toUnsignedLong(word)) * 0xD6E8_FEB8_6659_FD93L + 1;
      hash = (hash ^ (hash >>> 32)) * 0xD6E8_FEB8_6659_FD93L;
      hash ^= hash >>> 32;
    }
    return hash;
  }

  /**
   * Returns the path of a shared field whose contents or aliases differ between two instances, or
   * null. It is quick where both refer to the same objects.
   */
  @Override
  public @Nullable String sharedDifference(Object one, Object other) {
    return sharedFields.isEmpty() ? null : sharedFields.difference(nodes(one), nodes(other));
  }

  /** Returns the values of the shared fields of primitive types, by path. */
  Map<String, Object> sharedNumbers(Object state) {
    return sharedFields.numbersOf(nodes(state));
  }

  /** As {@link #nodes}, whatever the references that change hold. */
  public Object[] fixedNodes(Object state) {
    Object[] objects = new Object[nodes.length];
    String mismatch = shape.collect(state, objects);
    if (mismatch != null) {
      throw new IllegalArgumentException(mismatch);
    }
    return objects;
  }

  /** Returns the objects of statics that fields and elements of the state refer to, by path. */
  public Map<String, Object> staticsIn(Object state) {
    return shape.staticsIn(fixedNodes(state));
  }

  /** Returns what no two positions have in common: the state, and shared data that leads to it. */
  public Collection<Object> ownObjects(Object state) {
    Object[] objects = nodes(state);
    Reachable shared = sharedFields.references.isEmpty() ? null : sharedFields.reachable(objects);
    return shared != null && shared.containsAny(objects)
        ? shared.leadingTo(withVariable(objects))
        : Arrays.asList(withVariable(objects));
  }

  /** Adds to the nodes those objects of the variable part that a copy cannot have in common. */
  private Object[] withVariable(Object[] objects) {
    if (variable.isEmpty()) {
      return objects;
    }
    Set<Object> changing = Collections.newSetFromMap(new IdentityHashMap<>());
    variableObjects(objects).stream()
        .filter(one -> !JdkValues.isImmutable(one))
        .forEach(changing::add);
    return Stream.concat(Arrays.stream(objects), changing.stream()).toArray();
  }

  private List<Object> variableObjects(Object[] objects) {
    VariableCodec codec = new VariableCodec(variable, objects);
    codec.pack(new int[words], 0);
    return codec.met;
  }

  /** Returns why the variable part cannot hold what some nodes refer to, or null. */
  @Nullable String variableMisfit(Object[] objects) {
    if (variable.isEmpty()) {
      return null;
    }
    for (int i = 0; i < objects.length; i++) {
      if (Fields.isOpaque(objects[i]) && named.contains(objects[i])) {
        return nodes[i].edge().path()
            + " is the collection of a static field; mark it @Shared, or copy it";
      }
    }
    try {
      Set<Object> shared = sharedFields.reachable(objects).objects();
      Set<Object> fixed = Collections.newSetFromMap(new IdentityHashMap<>());
      fixed.addAll(Arrays.asList(objects));
      for (Object one : variableObjects(objects)) {
        if (fixed.contains(one)) {
          return "a fixed %s is also held by a changing reference that has no room for it; declare both alike"
              .formatted(one.getClass().getSimpleName());
        }
        if (!(one instanceof Record)
            && (!Fields.isOpaque(one) || CollectionKind.of(one) != null)
            && (named.contains(one) || isSharedOnly(one, shared, objects))) {
          return "the %s that comes and goes is also part of static or shared data; copy it, make it a record, or keep it in one of the two"
              .formatted(one.getClass().getSimpleName());
        }
      }
      return null;
    } catch (IllegalArgumentException misfit) {
      return misfit.getMessage();
    }
  }

  /** Shared data that leads back to the state reaches all of it, but only by way of a node. */
  private boolean isSharedOnly(Object object, Set<Object> shared, Object[] objects) {
    return shared.contains(object)
        && new Reachable(sharedFields.roots(objects), objects[0]).objects().contains(object);
  }

  /** Adds to {@link #ownObjects} the shared data that the rules may write. */
  Collection<Object> objectsToPlayOn(Object state) {
    // A position that is itself a static is a template, and its copies are meant to part from it.
    if (!usedViaStatic.containsKey(state) && !comparedViaStatic.contains(state)) {
      checkApartFromStatics(state);
    }
    if (toWrittenData.isEmpty()) {
      return ownObjects(state);
    }
    Object[] objects = nodes(state);
    List<Object> changing = new ArrayList<>(Arrays.asList(withVariable(objects)));
    ObjectAccess access = null;
    for (Edge edge : toWrittenData) {
      for (Object one :
          new Reachable(Collections.singleton(edge.follow(objects)), state).objects()) {
        if (statics.contains(one) || usedViaStatic.containsKey(one)) {
          // Instances of one layout may hold different statics, so this one needs its own scan.
          access = access == null ? AccessScan.of(state) : access;
          Set<String> written = access.written.get(one);
          if (written != null && (statics.contains(one) || isUsedViaStatic(one, written))) {
            throw reachedViaStatic(edge);
          }
        }
        if (!statics.contains(one) && !(one instanceof Record)) {
          changing.add(one);
        }
      }
    }
    return sharedFields.reachable(objects).leadingTo(changing.toArray());
  }

  /**
   * Refuses an instance with an object that its rules could tell from a copy, by way of a static.
   *
   * @throws UnsupportedGameException naming the field
   */
  @Override
  public void checkApartFromStatics(Object state) {
    Object[] objects = null;
    for (int i = 0; i < nodes.length; i++) {
      if (nodes[i].mayBeStatic()) {
        objects = objects == null ? nodes(state) : objects;
        if (comparedViaStatic.contains(objects[i])
            || isUsedViaStatic(objects[i], nodes[i].written())) {
          throw reachedViaStatic(nodes[i].edge());
        }
      }
    }
  }

  private boolean isUsedViaStatic(Object object, Set<String> members) {
    return !Collections.disjoint(usedViaStatic.getOrDefault(object, Set.of()), members);
  }

  private static UnsupportedGameException reachedViaStatic(Edge edge) {
    return new UnsupportedGameException(
        List.of(
            edge.path()
                + " changes or is compared, and the rules also reach it through a static field,"
                + " which is read-only and would not follow a copy; give each position its own"));
  }

  /** Returns whether the rules could tell an object from an equal one. */
  boolean comparesObjects() {
    return compares;
  }

  /**
   * Returns what a copy needs in order to outlast changes to an instance: all but the objects of
   * statics, which must keep their identity, and of records, which only their constructors can
   * make. Those are frozen instead.
   */
  public Set<Object> objectsToDetach(Object state, FrozenGraph rest) {
    Object[] objects = nodes(state);
    Reachable shared = new Reachable(sharedFields.roots(objects));
    Set<Object> copied = shared.leadingTo(withVariable(objects));
    for (Object object : shared.objects()) {
      if (!copied.contains(object)
          && (object instanceof Record
              || statics.contains(object)
              || named.contains(object)
              || referents.values().stream().anyMatch(each -> each.hasConstant(object)))) {
        rest.add(object);
      }
    }
    shared.objects().stream().filter(object -> !rest.contains(object)).forEach(copied::add);
    return copied;
  }

  private @Nullable String collect(Object state, Object[] objects) {
    String mismatch = shape.collect(state, objects);
    mismatch = mismatch != null ? mismatch : findStrayReference(objects);
    return mismatch != null ? mismatch : variableMisfit(objects);
  }

  private @Nullable String findStrayReference(Object[] objects) {
    for (int i = 0; i < steps.length && !referents.isEmpty(); i++) {
      Step step = steps[i];
      if (step.referents != null) {
        for (Object value : held(step.field, objects[step.node])) {
          if (step.referents.encode(value, objects) < 0) {
            return nodes[step.node].edge().path()
                + (step.field == null ? "[]" : "." + step.field.getName())
                + " refers to an object that is neither part of the state nor of a static final";
          }
        }
      }
    }
    return null;
  }
}
