package dev.manyplay.internal.state;

import dev.manyplay.Shared;
import dev.manyplay.UnsupportedGameException;
import java.io.File;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.AbstractCollection;
import java.util.AbstractList;
import java.util.AbstractMap;
import java.util.AbstractQueue;
import java.util.AbstractSet;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What copying and hashing an object graph need to know of one class. */
final class ClassShape {
  /** The ways in which objects are taken apart. */
  enum Form {
    /** Never changes, and holds nothing that does. */
    VALUE,
    ARRAY,
    /** A user's class, whose fields can be set. */
    FIELDS,
    /** A user's record or lambda, which only its constructor can make. */
    CONSTRUCTED,
    /** A class of the JDK, whose fields are closed. */
    JDK
  }

  private static final List<Class<?>> VALUES =
      List.of(
          Enum.class,
          String.class,
          Boolean.class,
          Character.class,
          Byte.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          OptionalInt.class,
          OptionalLong.class,
          OptionalDouble.class,
          Class.class,
          UUID.class,
          Locale.class,
          Pattern.class,
          Charset.class,
          Path.class,
          File.class,
          URI.class);

  /** Bases of the JDK that hold no state of their own. */
  private static final Set<Class<?>> EMPTY_BASES =
      Set.of(
          Object.class,
          Record.class,
          Number.class,
          AbstractCollection.class,
          AbstractList.class,
          AbstractSet.class,
          AbstractQueue.class,
          AbstractMap.class);

  private static final ClassValue<ClassShape> KNOWN =
      new ClassValue<>() {
        @Override
        protected ClassShape computeValue(Class<?> type) {
          return new ClassShape(type);
        }
      };

  final Form form;
  final long nameHash;

  /** For {@link Form#CONSTRUCTED}, in the order of the constructor's parameters. */
  final List<Field> fields;

  /** By field: whether it is transient or {@code @Shared}, so that copies have it in common. */
  final boolean[] common;

  final boolean allFinal;

  /** Whether its own fields show that it never changes. */
  final boolean constant;

  /** Why its fields do not make a copy, or null. */
  final @Nullable String obstacle;

  final @Nullable Constructor<?> constructor;

  /** The collection that a user's class extends, or null. */
  final @Nullable CollectionBase base;

  private ClassShape(Class<?> type) {
    form = formOf(type);
    // A lambda's name differs from run to run.
    nameHash = type.isHidden() ? 1 : type.getName().hashCode();
    List<Field> found = List.of();
    String problem = null;
    Constructor<?> maker = null;
    CollectionBase collection = null;
    if (form == Form.FIELDS || form == Form.CONSTRUCTED) {
      try {
        found = Fields.of(type);
        if (form == Form.CONSTRUCTED) {
          found = inParameterOrder(type, found);
          maker =
              type.getDeclaredConstructor(
                  found.stream().map(Field::getType).toArray(Class<?>[]::new));
          maker.setAccessible(true);
        }
        Class<?> child = type;
        while (!Fields.isPlatform(Objects.requireNonNull(child.getSuperclass()))) {
          child = child.getSuperclass();
        }
        Class<?> parent = Objects.requireNonNull(child.getSuperclass());
        if (CollectionBase.supports(parent)) {
          collection = new CollectionBase(type, child, parent);
        } else if (!EMPTY_BASES.contains(parent)) {
          problem = "extends " + parent.getName() + ", whose fields are closed";
        }
      } catch (UnsupportedGameException | ReflectiveOperationException e) {
        problem = "is closed: " + e.getMessage();
      }
    }
    fields = found;
    obstacle = problem;
    constructor = maker;
    base = collection;
    common = new boolean[found.size()];
    for (int i = 0; i < common.length; i++) {
      common[i] =
          Fields.isTransient(found.get(i)) || found.get(i).isAnnotationPresent(Shared.class);
    }
    allFinal = collection == null && found.stream().allMatch(Fields::isFinal);
    constant =
        form == Form.VALUE
            || ((form == Form.FIELDS || form == Form.CONSTRUCTED)
                && problem == null
                && allFinal
                && found.stream().allMatch(field -> isValue(field.getType())));
  }

  static ClassShape of(Object object) {
    return KNOWN.get(object.getClass());
  }

  private static Form formOf(Class<?> type) {
    if (type.isArray()) {
      return Form.ARRAY;
    } else if (isValue(type) || type == Object.class) {
      return Form.VALUE;
    } else if (Fields.isPlatform(type)) {
      return type.isHidden() && type.getDeclaredFields().length == 0 ? Form.VALUE : Form.JDK;
    }
    return type.isRecord() || type.isHidden() ? Form.CONSTRUCTED : Form.FIELDS;
  }

  private static boolean isValue(Class<?> type) {
    return type.isPrimitive()
        || (!type.isArray() && type.getPackageName().equals("java.time"))
        || VALUES.stream().anyMatch(value -> value.isAssignableFrom(type));
  }

  private static List<Field> inParameterOrder(Class<?> type, List<Field> fields) {
    List<String> components =
        type.isRecord()
            ? Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName).toList()
            : List.of();
    // A lambda's fields are arg$1, arg$2 and so on, and come sorted by name.
    return fields.stream()
        .sorted(
            Comparator.comparingInt(
                field ->
                    type.isRecord()
                        ? components.indexOf(field.getName())
                        : field.getName().length()))
        .toList();
  }
}
