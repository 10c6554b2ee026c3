package dev.manyplay.internal.state;

import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds which arrays and collections without a fixed home each changing reference may hold. Those
 * of one shape share a pool, so they can pass from one field to another.
 */
final class ContainerShapes {

  /**
   * Some changing references: a field, or elements at any depth under it.
   *
   * @param held what they refer to in this position
   */
  record Place(Field field, boolean isField, Type declared, List<@Nullable Object> held) {}

  /**
   * What the members of a pool have in common.
   *
   * @param kind null for arrays
   * @param size the length of an array, the number of keys, or the declared bound
   * @param inner the shapes that the elements may have
   */
  record Shape(
      Class<?> type,
      @Nullable CollectionKind kind,
      List<Object> keys,
      Type element,
      int size,
      List<Shape> inner) {}

  /** What the places of a shape add up to. */
  static final class Use {
    final Set<Field> fields = new LinkedHashSet<>();

    /** The size of the largest collection in this position. */
    int held;

    /** How many references may point into the pool, which so needs no more members. */
    long references;

    String place() {
      return Bounds.place(List.copyOf(fields));
    }
  }

  private final LayoutBuilder state;
  private final VariableObjects found;
  private final Set<Object> homeless = Collections.newSetFromMap(new IdentityHashMap<>());
  private final IdentityHashMap<Place, List<Shape>> shapes = new IdentityHashMap<>();
  private final Set<String> createdInto = new TreeSet<>();
  private final Set<String> givenStatics = new TreeSet<>();
  final Map<Shape, Use> uses = new LinkedHashMap<>();

  ContainerShapes(LayoutBuilder state, VariableObjects found) {
    this.state = state;
    this.found = found;
    homeless.addAll(found.homeless);
    state.access.classes.forEach(this::findCreations);
  }

  /** Notes the fields that a new collection, or that of a static, goes straight into. */
  private void findCreations(Class<?> user) {
    boolean created = found.createdByRules.stream().anyMatch(user::isAssignableFrom);
    for (MethodNode method : RuleBytecode.methodsOf(user)) {
      for (AbstractInsnNode at : method.instructions) {
        if (at.getOpcode() == Opcodes.PUTFIELD
            && at.getPrevious() instanceof MethodInsnNode call
            && call.name.equals("<init>")
            && (created || !method.name.equals("<init>"))) {
          createdInto.add(((FieldInsnNode) at).name);
        } else if (at.getOpcode() == Opcodes.PUTFIELD
            && at.getPrevious().getOpcode() == Opcodes.GETSTATIC) {
          givenStatics.add(((FieldInsnNode) at).name);
        }
      }
    }
  }

  boolean isGivenStatic(@Nullable Field field) {
    return field != null && givenStatics.contains(field.getName());
  }

  /** Returns the shapes that a place has by its own declaration and contents. */
  List<Shape> declaredBy(Place place) {
    Class<?> type = GenericTypes.erased(place.declared);
    List<Object> samples = new ArrayList<>();
    place.held.stream().filter(homeless::contains).forEach(samples::add);
    if (type.isArray() && place.isField) {
      samples.addAll(stored(place.field));
    }
    return shapesOf(place.field, place.declared, samples, place.isField);
  }

  private List<Object> stored(@Nullable Field field) {
    return state.access.mayHold(field).stream()
        .filter(one -> one instanceof NewArray || homeless.contains(one))
        .toList();
  }

  private List<Shape> shapesOf(Field field, Type declared, List<Object> samples, boolean isField) {
    Class<?> type = GenericTypes.erased(declared);
    if (type.isArray()) {
      return arrayShapes(field, declared, samples.isEmpty() && !isField ? stored(null) : samples);
    }
    CollectionKind kind = CollectionKind.declaredAs(type);
    if (kind == null) {
      return List.of();
    }
    Object[] keys =
        kind.hasKeys() ? GenericTypes.typeArgument(declared, 0).getEnumConstants() : null;
    if (kind.hasKeys()
        && (keys == null || keys.length == 0 || keys.length > CollectionKind.MOST_KEYS)) {
      return List.of();
    }
    Type element = GenericTypes.elementOf(declared);
    return List.of(
        new Shape(
            kind.type,
            kind,
            keys == null ? List.of() : List.of(keys),
            element,
            keys == null ? Bounds.of(field) : keys.length,
            shapesOf(field, element, elementsOf(samples), false)));
  }

  private List<Shape> arrayShapes(Field field, Type declared, List<Object> samples) {
    Class<?> type = GenericTypes.erased(declared);
    Type element = GenericTypes.elementOf(declared);
    List<Object> fitting = new ArrayList<>();
    Set<Integer> lengths = new TreeSet<>();
    for (Object sample : samples) {
      NewArray array = NewArray.like(sample);
      if (array != null && array.type() == type) {
        fitting.add(sample);
        lengths.add(array.length());
      }
    }
    List<Shape> inner = shapesOf(field, element, elementsOf(fitting), false);
    return lengths.stream()
        .map(length -> new Shape(type, null, List.of(), element, length, inner))
        .toList();
  }

  private List<Object> elementsOf(List<Object> containers) {
    List<Object> elements = new ArrayList<>();
    for (Object container : containers) {
      NewArray rows = container instanceof NewArray array ? array.rows() : null;
      if (rows != null) {
        elements.add(rows);
      }
      VariableObjects.elementsOf(container).stream()
          .filter(homeless::contains)
          .forEach(elements::add);
    }
    return elements;
  }

  /** Settles the shapes of all places, each given with the number of its references. */
  void settle(List<Map.Entry<Place, Integer>> counted) {
    List<Place> places = counted.stream().map(Map.Entry::getKey).toList();
    Set<Object> bounded = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Place place : places) {
      shapes.put(place, declaredBy(place));
      if (!lacksBound(place)) {
        bounded.addAll(place.held);
      }
    }
    List<Place> pointers = new ArrayList<>();
    for (Place place : places) {
      List<@Nullable Object> loose = new ArrayList<>(place.held);
      loose.retainAll(homeless);
      if (lacksBound(place)
          && place.isField
          && (loose.isEmpty()
              ? !createdInto.contains(place.field.getName())
              : bounded.containsAll(loose))) {
        pointers.add(place);
      } else {
        of(place).forEach(shape -> declare(shape, place.field));
      }
    }
    pointers.forEach(this::borrow);
    places.forEach(place -> measure(of(place), place.held));
    counted.forEach(each -> count(of(each.getKey()), each.getValue()));
  }

  private boolean lacksBound(Place place) {
    return of(place).stream().anyMatch(shape -> shape.kind != null && shape.size == Bounds.MISSING);
  }

  private void declare(Shape shape, Field field) {
    uses.computeIfAbsent(shape, key -> new Use()).fields.add(field);
    shape.inner.forEach(inner -> declare(inner, field));
  }

  /** A field that only points at the collections of others needs no bound of its own. */
  private void borrow(Place place) {
    Shape own = of(place).get(0);
    Class<?> type = GenericTypes.erased(place.declared);
    List<Shape> others =
        uses.keySet().stream()
            .filter(shape -> shape.type == own.type && shape.element.equals(own.element))
            .toList();
    if (others.size() == 1) {
      shapes.put(place, others);
    } else if (others.isEmpty()
        && (state.nodesFor(place.declared, type).length > 0
            || found.named.stream().anyMatch(type::isInstance))) {
      shapes.put(place, List.of());
    } else {
      declare(own, place.field);
    }
  }

  private void measure(List<Shape> possible, List<@Nullable Object> held) {
    for (Shape shape : possible) {
      for (Object one : held) {
        if (one != null && homeless.contains(one) && shape.type.isInstance(one)) {
          use(shape).held = Math.max(use(shape).held, CollectionKind.extent(one));
          measure(shape.inner, VariableObjects.elementsOf(one));
        }
      }
    }
  }

  private void count(List<Shape> possible, long references) {
    for (Shape shape : possible) {
      use(shape).references = Math.min(use(shape).references + references, Bounds.LARGEST);
      count(shape.inner, Math.min(references * room(shape), Bounds.LARGEST));
    }
  }

  private Use use(Shape shape) {
    return Objects.requireNonNull(uses.get(shape));
  }

  /** Without a bound that fits, the layout only serves to find the other problems. */
  int room(Shape shape) {
    return shape.kind == null ? shape.size : Math.max(1, Math.max(shape.size, use(shape).held));
  }

  List<Shape> of(@Nullable Place place) {
    return shapes.getOrDefault(place, List.of());
  }
}
