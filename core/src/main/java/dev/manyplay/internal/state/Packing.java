package dev.manyplay.internal.state;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Operand.Constant;
import java.lang.reflect.Field;
import org.jspecify.annotations.Nullable;

/** Moves fields and arrays to and from words, in the encoding of {@link NodeGroup.Column}. */
public final class Packing {
  private Packing() {}

  static void packField(Field field, Object owner, int[] to, int at) throws IllegalAccessException {
    Class<?> type = field.getType();
    if (type == long.class) {
      Words.putLong(to, at, field.getLong(owner));
    } else if (type == boolean.class) {
      to[at] = field.getBoolean(owner) ? 1 : 0;
    } else if (type == float.class) {
      to[at] = Float.floatToIntBits(field.getFloat(owner));
    } else if (type == double.class) {
      Words.putLong(to, at, Double.doubleToLongBits(field.getDouble(owner)));
    } else {
      to[at] = type.isPrimitive() ? field.getInt(owner) : code((Enum<?>) field.get(owner));
    }
  }

  static void unpackField(int[] from, int at, Field field, Object owner)
      throws IllegalAccessException {
    Class<?> type = field.getType();
    if (type == int.class) {
      field.setInt(owner, from[at]);
    } else if (type == long.class) {
      field.setLong(owner, Words.getLong(from, at));
    } else if (type == boolean.class) {
      field.setBoolean(owner, from[at] != 0);
    } else if (type == byte.class) {
      field.setByte(owner, (byte) from[at]);
    } else if (type == short.class) {
      field.setShort(owner, (short) from[at]);
    } else if (type == char.class) {
      field.setChar(owner, (char) from[at]);
    } else if (type == float.class) {
      field.setFloat(owner, Float.intBitsToFloat(from[at]));
    } else if (type == double.class) {
      field.setDouble(owner, Double.longBitsToDouble(Words.getLong(from, at)));
    } else {
      field.set(owner, from[at] == 0 ? null : type.getEnumConstants()[from[at] - 1]);
    }
  }

  static void packBox(Object box, int[] to, int at) {
    Constant value = Constant.unbox(box);
    if (value.kind().bytes() == Long.BYTES) {
      Words.putLong(to, at, value.bits());
    } else {
      to[at] = (int) value.bits();
    }
  }

  static Object unpackBox(int[] from, int at, Class<?> primitive) {
    return switch (Kind.of(primitive)) {
      case BOOLEAN -> from[at] != 0;
      case BYTE -> (byte) from[at];
      case SHORT -> (short) from[at];
      case CHAR -> (char) from[at];
      case INT -> from[at];
      case LONG -> Words.getLong(from, at);
      case FLOAT -> Float.intBitsToFloat(from[at]);
      case DOUBLE -> Double.longBitsToDouble(Words.getLong(from, at));
    };
  }

  /** Packs an array of primitives or enums. */
  public static void packArray(Object array, int[] to, int at) {
    if (array instanceof int[] values) {
      System.arraycopy(values, 0, to, at, values.length);
    } else if (array instanceof long[] values) {
      for (int i = 0; i < values.length; i++) {
        Words.putLong(to, at + 2 * i, values[i]);
      }
    } else if (array instanceof byte[] values) {
      for (int i = 0; i < values.length; i++) {
        to[at + i] = values[i];
      }
    } else if (array instanceof boolean[] values) {
      for (int i = 0; i < values.length; i++) {
        to[at + i] = values[i] ? 1 : 0;
      }
    } else if (array instanceof short[] values) {
      for (int i = 0; i < values.length; i++) {
        to[at + i] = values[i];
      }
    } else if (array instanceof char[] values) {
      for (int i = 0; i < values.length; i++) {
        to[at + i] = values[i];
      }
    } else if (array instanceof float[] values) {
      for (int i = 0; i < values.length; i++) {
        to[at + i] = Float.floatToIntBits(values[i]);
      }
    } else if (array instanceof double[] values) {
      for (int i = 0; i < values.length; i++) {
        Words.putLong(to, at + 2 * i, Double.doubleToLongBits(values[i]));
      }
    } else {
      Object[] values = (Object[]) array;
      for (int i = 0; i < values.length; i++) {
        to[at + i] = code((Enum<?>) values[i]);
      }
    }
  }

  /**
   * Fills an array.
   *
   * @param constants unless it holds primitives, what each code stands for
   */
  public static void unpackArray(int[] from, int at, Object array, @Nullable Object[] constants) {
    if (array instanceof int[] values) {
      System.arraycopy(from, at, values, 0, values.length);
    } else if (array instanceof long[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] = Words.getLong(from, at + 2 * i);
      }
    } else if (array instanceof byte[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] = (byte) from[at + i];
      }
    } else if (array instanceof boolean[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] = from[at + i] != 0;
      }
    } else if (array instanceof short[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] = (short) from[at + i];
      }
    } else if (array instanceof char[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] = (char) from[at + i];
      }
    } else if (array instanceof float[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] = Float.intBitsToFloat(from[at + i]);
      }
    } else if (array instanceof double[] values) {
      for (int i = 0; i < values.length; i++) {
        values[i] = Double.longBitsToDouble(Words.getLong(from, at + 2 * i));
      }
    } else {
      @Nullable Object[] values = (Object[]) array;
      for (int i = 0; i < values.length; i++) {
        values[i] = constants[from[at + i]];
      }
    }
  }

  /** Returns what each code of a column stands for; for a primitive, only the leading null. */
  public static @Nullable Object[] constantsByCode(Class<?> type) {
    Object[] constants = type.isEnum() ? type.getEnumConstants() : new Object[0];
    @Nullable Object[] byCode = new Object[constants.length + 1];
    System.arraycopy(constants, 0, byCode, 1, constants.length);
    return byCode;
  }

  @SuppressWarnings("EnumOrdinal") // A saved state lists the constants in their order.
  public static int code(@Nullable Enum<?> constant) {
    return constant == null ? 0 : constant.ordinal() + 1;
  }

  /** Returns the place of an object among those that {@link Referents#byCode} lists. */
  public static int code(@Nullable Object value, @Nullable Object[] byCode) {
    for (int code = 0; code < byCode.length; code++) {
      if (byCode[code] == value) {
        return code;
      }
    }
    throw new IllegalStateException("a state refers to an object that it cannot pack");
  }

  /** Packs an array of references. */
  public static void packReferences(
      @Nullable Object[] values, int[] to, int at, @Nullable Object[] byCode) {
    for (int i = 0; i < values.length; i++) {
      to[at + i] = code(values[i], byCode);
    }
  }
}
