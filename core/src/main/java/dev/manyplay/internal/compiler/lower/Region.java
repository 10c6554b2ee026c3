package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.LambdaSite;
import dev.manyplay.internal.compiler.collections.OrdinalSet;
import dev.manyplay.internal.compiler.collections.Substitute;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.JdkValues;
import dev.manyplay.internal.state.VariableLayout.Pool;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.EnumSet;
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
    /** Stands for all records, boxes or optionals of a class whose fields travel with the id. */
    VALUE,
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

  /** What stands for fields in a lambda, a list or a string; see {@link Heap#parts}. */
  final List<Column> parts = new ArrayList<>();

  /** For a lambda, where it is made. */
  @Nullable LambdaSite lambda;

  /** The elements of all member arrays, end to end. */
  @Nullable Column elements;

  @Nullable Column lengths;
  @Nullable Column starts;
  @Nullable Operand bufferLength;

  /** For a local region, how many allocations the current pass had seen on making it. */
  int birth;

  /** For a local region, whether it only serves a constructor, after which it is a value. */
  boolean becomesValue;

  /** For a local region, the creation that makes it; see {@link InlinedCall#site}. */
  @Nullable Object site;

  /** For local arrays, their length. */
  int length;

  /** For a local collection, the creation in the user's bytecode that gives it its bound. */
  @Nullable String sizedAt;

  /** For the arrays or collections that come and go in a state, their pool. */
  @Nullable Pool pool;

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

  /** Returns its columns of references that a lane may write. */
  List<Column.Mutable> references() {
    List<@Nullable Column> all = new ArrayList<>(parts);
    all.addAll(fields.values());
    all.add(elements);
    List<Column.Mutable> found = new ArrayList<>();
    for (Column column : all) {
      if (column instanceof Column.Mutable mutable && mutable.targets != null) {
        found.add(mutable);
      }
    }
    return found;
  }

  boolean isA(Class<?> other) {
    return lambda == null
        ? other.isAssignableFrom(type) || (type == OrdinalSet.class && other == EnumSet.class)
        : lambda.interfaces().stream().anyMatch(other::isAssignableFrom);
  }

  /**
   * Returns whether the JVM may share or copy the members as it likes, so that {@code ==} on them
   * says nothing.
   */
  boolean lacksIdentity() {
    return members.isEmpty()
        ? lambda != null || JdkValues.includes(type)
        : Fields.isOpaque(members.get(0))
            || (origin == Origin.CONSTANT && members.get(0) instanceof Substitute);
  }
}
