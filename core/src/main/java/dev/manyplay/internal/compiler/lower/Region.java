package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Operand;
import java.lang.reflect.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Objects or arrays of one class whose ids are consecutive. Each field is stored apart, as a column
 * over the members, so the fields of a lone object are plain variables.
 */
final class Region {
  /** Where the members come from, which decides what may change. */
  enum Origin {
    /** Shared, static or enum data: read-only. */
    CONSTANT,
    /** Part of the state in a slot. */
    STATE,
    WORKSPACE,
    /** Made by one {@code new} of one inlined call. */
    LOCAL,
    BUFFER
  }

  final Origin origin;
  final Class<?> type;
  final String path;
  final int firstId;
  final int size;

  /** The objects that the members stand for; none for a local region or a buffer. */
  final List<Object> members;

  final Map<Field, Column> fields = new LinkedHashMap<>();

  /** The elements of all member arrays, end to end. */
  @Nullable Column elements;

  @Nullable Column lengths;
  @Nullable Column starts;
  @Nullable Operand bufferLength;

  /** For a local region, how many allocations the current pass had seen on making it. */
  int birth;

  Region(Origin origin, Class<?> type, String path, int firstId, int size, List<Object> members) {
    this.origin = origin;
    this.type = type;
    this.path = path;
    this.firstId = firstId;
    this.size = size;
    this.members = members;
  }

  /** Returns whether this is the array that an enum's {@code values()} clones. */
  boolean isEnumValues() {
    return origin == Origin.CONSTANT && path.endsWith("$VALUES");
  }
}
