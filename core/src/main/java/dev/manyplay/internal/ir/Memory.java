package dev.manyplay.internal.ir;

import java.io.Serializable;

/**
 * An array of primitives that a program indexes.
 *
 * @param name an identifier that is unique in its program
 * @param length the elements, at least 1; 0 for a buffer, whose length comes with the launch
 * @param position a buffer's place among the buffer arguments, or the element at which a table
 *     starts in {@link Program#tables} of its kind
 */
public record Memory(String name, Space space, Kind kind, int length, int position)
    implements Serializable {

  /** Who owns the memory. */
  public enum Space {
    /** One lane's own. It holds anything until written. */
    PRIVATE,
    /** Read-only, with contents that are part of the program. */
    TABLE,
    /** An argument of the launch. It has at least one element. */
    BUFFER
  }
}
