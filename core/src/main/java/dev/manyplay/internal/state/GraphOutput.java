package dev.manyplay.internal.state;

import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes an object graph for a {@link GraphInput} in another JVM with the same classes. Objects
 * need not be serialisable: they go field by field, apart from transient ones, and keep their
 * aliases and cycles. The bytes are for transport, and not for storing.
 */
public final class GraphOutput extends ObjectOutputStream {
  private static final Set<String> OWN_FORM = Set.of("writeObject", "readObject", "writeReplace");

  private static final ClassValue<Boolean> BY_FIELDS =
      new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
          if (type.isArray() || type.isHidden() || Externalizable.class.isAssignableFrom(type)) {
            return false;
          }
          Class<?> base = type;
          for (; !Fields.isPlatform(base); base = base.getSuperclass()) {
            if (Arrays.stream(base.getDeclaredMethods())
                .anyMatch(method -> OWN_FORM.contains(method.getName()))) {
              return !Serializable.class.isAssignableFrom(type);
            }
          }
          return base != type
              && base != Record.class
              && !Serializable.class.isAssignableFrom(base)
              && (base == Object.class || Modifier.isAbstract(base.getModifiers()));
        }
      };

  private record Visit(Object object, Iterator<?> parts) {}

  private final StaticPaths statics;

  private GraphOutput(ByteArrayOutputStream bytes, StaticPaths statics) throws IOException {
    super(bytes);
    this.statics = statics;
    enableReplaceObject(true);
  }

  /**
   * Returns a graph's bytes.
   *
   * @param position of the game whose static objects the graph may refer to
   * @param classes is told the class of each object
   * @throws IllegalArgumentException naming an object that cannot be written
   */
  public static byte[] write(Object root, @Nullable Object position, Consumer<Class<?>> classes) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (GraphOutput out = new GraphOutput(bytes, new StaticPaths(position))) {
      List<Object> objects = out.partsFirst(root, classes);
      out.writeObject(objects.toArray());
      // Plain values come first, so that a key in a cycle has its hash before a table takes it.
      for (boolean plain : new boolean[] {true, false}) {
        for (Object object : objects) {
          out.writeFields(object, plain);
        }
      }
      out.writeObject(root);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot send a " + root.getClass().getName() + ": " + e, e);
    }
    return bytes.toByteArray();
  }

  static boolean isPlainValue(Object object) {
    return object instanceof String
        || object instanceof Enum
        || object instanceof Class
        || JdkValues.isBox(object.getClass());
  }

  static boolean travels(Field field, boolean plain) {
    Class<?> type = field.getType();
    return !Fields.isTransient(field)
        && plain == (type.isPrimitive() || type.isEnum() || type == String.class);
  }

  private void writeFields(Object object, boolean plain) throws IOException {
    for (Field field : Fields.of(object.getClass())) {
      if (travels(field, plain)) {
        writeObject(Fields.get(field, object));
      }
    }
  }

  /** Lists the objects that go field by field, each after those that it refers to. */
  private List<Object> partsFirst(Object root, Consumer<Class<?>> classes) {
    List<Object> order = new ArrayList<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Visit> way = new ArrayDeque<>();
    way.push(new Visit("", List.of(root).iterator()));
    while (!way.isEmpty()) {
      Visit visit = way.element();
      if (!visit.parts.hasNext()) {
        if (BY_FIELDS.get(way.pop().object.getClass())) {
          order.add(visit.object);
        }
        continue;
      }
      Object part = visit.parts.next();
      if (part == null || JdkValues.isBox(part.getClass())) {
        continue;
      }
      classes.accept(part instanceof Class<?> type ? type : part.getClass());
      if (!isPlainValue(part) && statics.routeTo(part) == null && seen.add(part)) {
        way.push(new Visit(part, partsOf(part, way).iterator()));
      }
    }
    return order;
  }

  private static List<?> partsOf(Object object, Deque<Visit> way) {
    Class<?> type = object.getClass();
    if (object instanceof Object[] elements) {
      return Arrays.asList(elements);
    } else if (type.isArray() || object instanceof Path) {
      return List.of();
    } else if (object instanceof Optional) {
      return JdkValues.contents(object);
    } else if (object instanceof Record || BY_FIELDS.get(type)) {
      List<@Nullable Object> parts = new ArrayList<>();
      for (Field field : Fields.of(type)) {
        if (!field.getType().isPrimitive() && !Fields.isTransient(field)) {
          parts.add(Fields.get(field, object));
        }
      }
      return parts;
    }
    SerialForm form = SerialForm.of(object);
    if (form == null) {
      throw new IllegalArgumentException(
          "%s holds %s, which cannot be sent to another machine; keep it in a static final field, make it Serializable, or if the rules never use it, transient"
              .formatted(
                  holderOf(object, way), type.isHidden() ? "a lambda" : "a " + type.getName()));
    }
    return form.parts;
  }

  /** Names the nearest field on the way to an object. */
  private static String holderOf(Object object, Deque<Visit> way) {
    Object held = object;
    for (Visit visit : way) {
      if (!Fields.isOpaque(visit.object)) {
        for (Field field : Fields.of(visit.object.getClass())) {
          if (Fields.get(field, visit.object) == held) {
            return field.getDeclaringClass().getSimpleName() + "." + field.getName();
          }
        }
      }
      held = visit.object;
    }
    return "the work";
  }

  @Override
  protected Object replaceObject(Object object) {
    Class<?> type = object.getClass();
    StaticPaths.Route route = object instanceof Enum ? null : statics.routeTo(object);
    if (route != null) {
      return new StandIns.OfStatic(route);
    } else if (BY_FIELDS.get(type)) {
      return new StandIns.Blank(type);
    } else if (object instanceof Record && !(object instanceof StaticPaths.Route)) {
      return new StandIns.OfRecord(type, StandIns.OfRecord.componentsOf(object));
    } else if (object instanceof Optional<?> optional) {
      return new StandIns.OfOptional(optional.orElse(null));
    } else if (object instanceof Path path) {
      return new StandIns.OfPath(path.toString());
    } else if (type == HashSet.class) {
      return new StandIns.OfHashTable(((Set<?>) object).toArray(), null);
    } else if (type == HashMap.class) {
      Map<?, ?> map = (Map<?, ?>) object;
      return new StandIns.OfHashTable(map.keySet().toArray(), map.values().toArray());
    }
    return object;
  }
}
