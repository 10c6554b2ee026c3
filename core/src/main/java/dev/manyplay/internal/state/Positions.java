package dev.manyplay.internal.state;

import dev.manyplay.Copyable;
import dev.manyplay.UnsupportedGameException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies and hashes any position: by its layout where that holds all of it, or else as a graph. */
public final class Positions {
  private static final int OBJECT_BYTES = 48;

  /** Classes whose positions are treated as graphs, since finding that out is slow. */
  private static final ClassValue<Verdict> VERDICTS =
      new ClassValue<>() {
        @Override
        protected Verdict computeValue(Class<?> type) {
          return new Verdict();
        }
      };

  private static final class Verdict {
    volatile @Nullable StateLayout layout;

    /**
     * Whether the layout takes for read-only something that may change, such as a list in a record,
     * or has bounds, which plain Java does not keep.
     */
    volatile boolean partial;

    volatile boolean refused;
  }

  private Positions() {}

  public static <T> T copy(T position) {
    return position instanceof Copyable || wholeLayout(position) == null
        ? DeepCopier.copy(position)
        : GraphCopier.copyToPlayOn(position);
  }

  static boolean isAnalysed(Class<?> type) {
    Verdict verdict = VERDICTS.get(type);
    return verdict.layout != null || verdict.refused;
  }

  public static long hash(Object position) {
    StateLayout layout = wholeLayout(position);
    return layout == null ? DeepHash.of(position) : layout.hash(position);
  }

  /** Returns whether two graphs have equal contents, and the same objects in common. */
  public static boolean areAlike(Object one, Object other) {
    return DeepHash.of(one) == DeepHash.of(other) && commonOf(one).equals(commonOf(other));
  }

  private static Set<Object> commonOf(Object position) {
    Set<Object> values = Collections.newSetFromMap(new IdentityHashMap<>());
    GraphWalk.of(position).common().forEach(common -> values.add(common.value()));
    return values;
  }

  public static long estimateBytes(Object position) {
    StateLayout layout = wholeLayout(position);
    if (layout != null) {
      // An object also takes a header, padding and the reference to it.
      return layout.bytes() + 24L * layout.nodes(position).length;
    }
    long bytes = 0;
    for (GraphWalk.Found found : GraphWalk.of(position).found()) {
      Object object = found.object();
      int parts =
          object.getClass().isArray() ? Array.getLength(object) : GraphWalk.parts(object).size();
      bytes += OBJECT_BYTES + (long) Long.BYTES * parts;
    }
    return bytes;
  }

  /** Overwrites the state of one position with that of another. */
  public static void copyInto(Object from, Object to) {
    StateLayout layout = wholeLayout(from);
    if (layout == null) {
      DeepCopier.copyInto(from, to);
    } else {
      layout.unpack(layout.pack(from), 0, to);
    }
  }

  /** Returns the layout of a position if it has one that holds all that can change, or null. */
  public static @Nullable StateLayout wholeLayout(Object position) {
    Verdict verdict = VERDICTS.get(position.getClass());
    if (verdict.partial) {
      return null;
    }
    StateLayout layout = verdict.layout;
    if (layout == null || !layout.fits(position)) {
      if (verdict.refused) {
        return null;
      }
      try {
        layout = StateLayout.of(position);
      } catch (UnsupportedGameException e) {
        verdict.refused = true;
        return null;
      }
      verdict.partial =
          verdict.partial
              || !layout.variable().isEmpty()
              || GraphWalk.of(position).hidesMutableState();
      verdict.layout = layout;
    }
    return verdict.partial ? null : layout;
  }

  /**
   * Returns whether a position is only numbers and enums, in objects that no code can exchange. Its
   * layout then holds all of it, whatever Java its rules use.
   */
  public static boolean isRigid(Object position) {
    return isRigid(position, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  private static boolean isRigid(@Nullable Object object, Set<Object> seen) {
    if (object == null || object instanceof Record || Fields.isOpaque(object)) {
      return false;
    } else if (object.getClass().isArray()) {
      return isNumber(object.getClass().getComponentType());
    }
    ClassShape shape = ClassShape.of(object);
    if (shape.obstacle != null || shape.base != null || object instanceof Copyable) {
      return false;
    } else if (!seen.add(object)) {
      return true;
    }
    for (int i = 0; i < shape.common.length; i++) {
      Field field = shape.fields.get(i);
      boolean rigid =
          isNumber(field.getType())
              ? !Fields.isTransient(field)
              : !shape.common[i]
                  && Fields.isFinal(field)
                  && isRigid(Fields.get(field, object), seen);
      if (!rigid) {
        return false;
      }
    }
    return true;
  }

  static boolean isNumber(Class<?> type) {
    return type.isPrimitive() || type.isEnum();
  }
}
