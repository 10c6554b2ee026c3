package dev.manyplay.internal.ir;

/** A Java primitive type. Values are INT, LONG, FLOAT or DOUBLE; memory may be narrower. */
public enum Kind {
  BOOLEAN(boolean.class, 1),
  BYTE(byte.class, 1),
  SHORT(short.class, 2),
  CHAR(char.class, 2),
  INT(int.class, 4),
  LONG(long.class, 8),
  FLOAT(float.class, 4),
  DOUBLE(double.class, 8);

  private final Class<?> type;
  private final int bytes;

  Kind(Class<?> type, int bytes) {
    this.type = type;
    this.bytes = bytes;
  }

  public static Kind of(Class<?> primitive) {
    for (Kind kind : values()) {
      if (kind.type == primitive) {
        return kind;
      }
    }
    throw new IllegalArgumentException(primitive + " is not a primitive type");
  }

  public Class<?> type() {
    return type;
  }

  public int bytes() {
    return bytes;
  }

  /** Returns the kind that a value has once it is loaded. */
  public Kind widened() {
    return bytes < 4 ? INT : this;
  }

  public boolean isFloating() {
    return this == FLOAT || this == DOUBLE;
  }
}
