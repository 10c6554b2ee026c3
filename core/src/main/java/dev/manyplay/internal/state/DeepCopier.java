package dev.manyplay.internal.state;

import dev.manyplay.Copyable;
import dev.manyplay.UnsupportedGameException;
import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies any position as an object graph, with its aliases and cycles. What never changes, what the
 * rules reach through statics, and what lies behind transient and {@code @Shared} fields keeps its
 * identity.
 */
public final class DeepCopier {
  /** Gathers the way to an object that cannot be copied, as the copier returns from it. */
  private static final class Obstacle extends RuntimeException {
    private static final long serialVersionUID = 1;
    private String path = "";

    Obstacle(Object object, String why) {
      super("a " + object.getClass().getTypeName() + ", which " + why, null, false, false);
    }
  }

  private final GraphSurvey survey;
  private final boolean contended;
  private final IdentityHashMap<Object, Object> copies = new IdentityHashMap<>();

  /** Keys are hashed and compared once they are whole, which in a cycle is at the end. */
  private final List<Runnable> insertions = new ArrayList<>();

  /** The copies to which more than one reference has been made. */
  private final Set<Object> aliased = Collections.newSetFromMap(new IdentityHashMap<>(2));

  private boolean metNewClass;

  private DeepCopier(GraphSurvey survey, boolean contended) {
    this.survey = survey;
    this.contended = contended;
  }

  /**
   * Returns an independent position.
   *
   * @throws UnsupportedGameException naming the field that cannot be copied
   */
  public static <T> T copy(T root) {
    return copy(root, false);
  }

  /** Copies a private position that other threads may be copying too. */
  public static <T> T copySnapshot(T root) {
    return copy(root, true);
  }

  @SuppressWarnings("unchecked") // A copy has the class of its original.
  private static <T> T copy(T root, boolean contended) {
    String name = root.getClass().getSimpleName();
    try {
      DeepCopier copier = new DeepCopier(GraphSurvey.of(root), contended);
      Object copy = copier.copyRoot(root);
      return (T)
          (copier.metNewClass
              ? new DeepCopier(GraphSurvey.widen(root), contended).copyRoot(root)
              : copy);
    } catch (Obstacle obstacle) {
      throw refusal(
          "%s%s is %s; implement Copyable in the class that holds it, or mark the field @Shared if it never changes"
              .formatted(name, obstacle.path, obstacle.getMessage()));
    } catch (StackOverflowError e) {
      throw refusal(
          name
              + " holds a chain of objects that is too long to copy, or a copy() that calls"
              + " States.copy; keep the chain in a list, or implement Copyable field by field");
    }
  }

  /** Gives one position copies of another's fields, apart from transient and shared ones. */
  static void copyInto(Object from, Object to) {
    ClassShape shape = ClassShape.of(from);
    if (to.getClass() != from.getClass() || shape.form != ClassShape.Form.FIELDS) {
      throw new IllegalArgumentException(
          "a %s cannot be copied into a %s; use States.copy"
              .formatted(from.getClass().getTypeName(), to.getClass().getTypeName()));
    }
    // The second pass points what refers back to the position at its new object.
    Object source = copy(from);
    DeepCopier copier = new DeepCopier(GraphSurvey.of(from), false);
    copier.copies.put(source, to);
    for (int i = 0; i < shape.common.length; i++) {
      Field field = shape.fields.get(i);
      if (!shape.common[i] || copier.survey.leadsBack(field)) {
        Fields.set(field, to, copier.copyOfField(shape, i, Fields.get(field, source)));
      }
    }
    copier.insertFrom(0);
  }

  private static UnsupportedGameException refusal(String problem) {
    return new UnsupportedGameException(List.of(problem));
  }

  private Object copyRoot(Object root) {
    Object copy = make(root, ClassShape.of(root));
    insertFrom(0);
    return copy;
  }

  private @Nullable Object copyOf(@Nullable Object original) {
    if (original == null) {
      return null;
    }
    ClassShape shape = ClassShape.of(original);
    if (shape.constant) {
      return original;
    }
    Object known = copies.get(original);
    if (known != null) {
      if (known != original) {
        aliased.add(known);
      }
      return known;
    }
    return survey.isStatic(original) ? original : make(original, shape);
  }

  private Object make(Object original, ClassShape shape) {
    if (original instanceof Copyable<?> copyable) {
      return remember(original, ownCopy(copyable));
    } else if (shape.obstacle != null) {
      throw new Obstacle(original, shape.obstacle);
    }
    return switch (shape.form) {
      case VALUE -> original;
      case ARRAY -> copyArray(original);
      case FIELDS -> copyFields(original, shape);
      case CONSTRUCTED -> construct(original, shape);
      case JDK -> copyJdk(original);
    };
  }

  /** In a cycle, an object that is made from its parts has been made by one of them already. */
  private Object remember(Object original, Object copy) {
    return Objects.requireNonNullElse(copies.putIfAbsent(original, copy), copy);
  }

  private Object ownCopy(Copyable<?> original) {
    Object copy;
    // A user's object is promised one thread at a time, but its monitor is the user's own.
    synchronized (contended ? original : this) {
      copy = original.copy();
    }
    if (copy == null || copy.getClass() != original.getClass()) {
      throw refusal(
          "%s.copy() returns %s; it must return an object of its own class"
              .formatted(
                  original.getClass().getName(),
                  copy == null ? "null" : "a " + copy.getClass().getName()));
    }
    return copy;
  }

  private Object copyArray(Object original) {
    int length = Array.getLength(original);
    Object copy = Array.newInstance(original.getClass().getComponentType(), length);
    System.arraycopy(original, 0, copy, 0, length);
    copies.put(original, copy);
    if (copy instanceof Object[] elements && !original.getClass().getComponentType().isEnum()) {
      replaceByCopies(elements);
    }
    return copy;
  }

  /** Returns whether any is another object now. */
  private boolean replaceByCopies(@Nullable Object[] objects) {
    boolean changed = false;
    for (int i = 0; i < objects.length; i++) {
      try {
        Object copy = copyOf(objects[i]);
        changed |= copy != objects[i];
        objects[i] = copy;
      } catch (Obstacle obstacle) {
        obstacle.path = "[]" + obstacle.path;
        throw obstacle;
      }
    }
    return changed;
  }

  private Object copyFields(Object original, ClassShape shape) {
    metNewClass |= !survey.knows(original.getClass());
    CollectionBase base = shape.base;
    Object copy = base == null ? Instances.blank(original.getClass()) : base.blankLike(original);
    copies.put(original, copy);
    boolean changed = !shape.allFinal;
    for (int i = 0; i < shape.common.length; i++) {
      Object value = Fields.get(shape.fields.get(i), original);
      Object copied = copyOfField(shape, i, value);
      changed |= copied != value;
      Fields.set(shape.fields.get(i), copy, copied);
    }
    if (base != null) {
      @Nullable Object[] contents = JdkContainers.contents(original);
      replaceByCopies(contents);
      if (base.isHashed()) {
        insertions.add(() -> base.fill(copy, contents));
      } else {
        base.fill(copy, contents);
      }
    }
    if (changed) {
      return copy;
    }
    copies.put(original, original);
    return original;
  }

  private @Nullable Object copyOfField(ClassShape shape, int index, @Nullable Object value) {
    Field field = shape.fields.get(index);
    if (field.getType().isPrimitive() || (shape.common[index] && !survey.leadsBack(field))) {
      return value;
    }
    try {
      return copyOf(value);
    } catch (Obstacle obstacle) {
      obstacle.path = "." + field.getName() + obstacle.path;
      throw obstacle;
    }
  }

  private Object construct(Object original, ClassShape shape) {
    metNewClass |= !survey.knows(original.getClass());
    int pending = insertions.size();
    @Nullable Object[] values = new Object[shape.common.length];
    boolean changed = false;
    for (int i = 0; i < values.length; i++) {
      Object value = Fields.get(shape.fields.get(i), original);
      values[i] = copyOfField(shape, i, value);
      changed |= values[i] != value;
    }
    if (!changed || copies.containsKey(original)) {
      return remember(original, original);
    }
    Constructor<?> constructor = Objects.requireNonNull(shape.constructor);
    if (original instanceof Record && survey.computesInConstructor(original.getClass())) {
      insertFrom(pending);
      return remember(original, constructChecked(original, shape, values));
    }
    try {
      return remember(original, constructor.newInstance(values));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot call " + constructor, e);
    }
  }

  /** A constructor may make a defensive copy of a component, but not change it. */
  private Object constructChecked(Object original, ClassShape shape, @Nullable Object[] values) {
    long[] wanted = Arrays.stream(values).mapToLong(DeepHash::of).toArray();
    Object copy;
    try {
      copy = Objects.requireNonNull(shape.constructor).newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new Obstacle(original, "cannot be made again: its constructor throws " + e.getCause());
    }
    for (int i = 0; i < values.length; i++) {
      if (DeepHash.of(Fields.get(shape.fields.get(i), copy)) != wanted[i]) {
        throw new Obstacle(
            original,
            "cannot be made again: its constructor changes "
                + shape.fields.get(i).getName()
                + " (a static factory method would not)");
      }
      Object own = Fields.get(shape.fields.get(i), copy);
      Object given = values[i];
      if (own != null
          && given != null
          && own != given
          && !ClassShape.of(given).constant
          && !JdkContainers.isImmutable(given)) {
        if (aliased.contains(given)) {
          throw new Obstacle(
              original,
              "cannot be made again: its constructor copies "
                  + shape.fields.get(i).getName()
                  + ", to which others refer (a static factory method would not)");
        }
        copies.put(Objects.requireNonNull(Fields.get(shape.fields.get(i), original)), own);
      }
    }
    return copy;
  }

  private Object copyJdk(Object original) {
    if (JdkContainers.isMutable(original)) {
      return copyContainer(original);
    }
    Object flat = JdkContainers.flatCopy(original);
    if (flat != null) {
      return remember(original, flat);
    }
    int pending = insertions.size();
    if (JdkContainers.isImmutable(original)) {
      @Nullable Object[] contents = JdkContainers.contents(original);
      if (!replaceByCopies(contents)) {
        return remember(original, original);
      } else if (JdkContainers.isUnordered(original)) {
        insertFrom(pending);
      }
      return remember(original, JdkContainers.immutableLike(original, contents));
    }
    SerialForm form = SerialForm.of(original);
    if (form == null) {
      throw new Obstacle(original, "the JDK gives no way to copy");
    }
    @Nullable Object[] parts = form.parts.toArray();
    replaceByCopies(parts);
    insertFrom(pending);
    try {
      return remember(original, form.with(parts));
    } catch (IOException | ClassNotFoundException e) {
      throw new Obstacle(original, "cannot be made again: " + e);
    }
  }

  private Object copyContainer(Object original) {
    Object copy = JdkContainers.emptyLike(original, copyOf(JdkContainers.comparator(original)));
    Object known = copies.putIfAbsent(original, copy);
    if (known != null) {
      return known;
    }
    @Nullable Object[] contents = JdkContainers.contents(original);
    replaceByCopies(contents);
    if (JdkContainers.isSequence(original)) {
      JdkContainers.fill(copy, contents);
    } else {
      insertions.add(() -> JdkContainers.fill(copy, contents));
    }
    return copy;
  }

  private void insertFrom(int first) {
    List<Runnable> due = insertions.subList(first, insertions.size());
    due.forEach(Runnable::run);
    due.clear();
  }
}
