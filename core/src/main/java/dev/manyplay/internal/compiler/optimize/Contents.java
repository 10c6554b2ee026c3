package dev.manyplay.internal.compiler.optimize;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand.Constant;
import java.lang.reflect.Array;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** The range of the elements of each memory. */
final class Contents {
  private final Map<Kind, Object> tables;
  private final Map<String, Range> ranges = new HashMap<>();

  /** Knows the tables, and of other memories only their kinds. */
  Contents(Map<Kind, Object> tables) {
    this.tables = tables;
  }

  Range of(Memory memory) {
    Range known = ranges.get(memory.name());
    if (known == null && memory.space() == Memory.Space.TABLE) {
      known = tableElement(memory, 0);
      for (int i = 1; i < memory.length(); i++) {
        known = known.union(tableElement(memory, i));
      }
      set(memory, known);
    }
    return known == null ? Range.of(memory.kind()) : known;
  }

  Range at(Memory memory, Range index) {
    return memory.space() == Memory.Space.TABLE
            && index.isSingle()
            && index.isWithin(new Range(0, memory.length() - 1L))
        ? tableElement(memory, (int) index.least())
        : of(memory);
  }

  void set(Memory memory, Range range) {
    ranges.put(memory.name(), range);
  }

  private Range tableElement(Memory table, int index) {
    Object all = Objects.requireNonNull(tables.get(table.kind()));
    return Range.ZERO.plus(Constant.unbox(Array.get(all, table.position() + index)).bits());
  }
}
