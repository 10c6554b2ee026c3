package dev.manyplay.cli.positions;

import dev.manyplay.Game;
import dev.manyplay.Shared;
import dev.manyplay.States;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import org.jspecify.annotations.Nullable;

/** Sizes the chunks in which a file of positions is worked through. */
public final class ChunkSize {
  private static final int BYTES = 8 << 20;
  private static final int OBJECT_BYTES = 16;

  /** The moves, the totals and the bookkeeping that go with each position. */
  private static final int OVERHEAD_BYTES = 256;

  private ChunkSize() {}

  /** Returns how many positions of this game fit in a few megabytes. */
  public static int sizeFor(Game position) {
    // Copying first refuses whatever is not a state, such as a cycle.
    return (int) Math.max(1, BYTES / (OVERHEAD_BYTES + roughBytes(States.copy(position))));
  }

  private static long roughBytes(@Nullable Object value) {
    if (value == null || value instanceof Enum<?>) {
      return 0;
    }
    long bytes = OBJECT_BYTES;
    if (value instanceof Object[] elements) {
      for (Object element : elements) {
        bytes += Long.BYTES + roughBytes(element);
      }
    } else if (value.getClass().isArray()) {
      bytes += (long) Integer.BYTES * Array.getLength(value);
    } else {
      for (Class<?> type = value.getClass(); type != null; type = type.getSuperclass()) {
        for (Field field : type.getDeclaredFields()) {
          bytes += Modifier.isStatic(field.getModifiers()) ? 0 : fieldBytes(field, value);
        }
      }
    }
    return bytes;
  }

  private static long fieldBytes(Field field, Object owner) {
    if (field.getType().isPrimitive()
        || field.isSynthetic()
        || Modifier.isTransient(field.getModifiers())
        || field.isAnnotationPresent(Shared.class)
        || !field.trySetAccessible()) {
      return Long.BYTES;
    }
    try {
      return Long.BYTES + roughBytes(field.get(owner));
    } catch (IllegalAccessException e) {
      throw new IllegalStateException("cannot read " + field, e);
    }
  }
}
