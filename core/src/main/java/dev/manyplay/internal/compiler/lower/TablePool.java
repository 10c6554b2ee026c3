package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Memory;
import java.lang.reflect.Array;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Lays the tables that a program reads from memory end to end, one array for each kind. */
final class TablePool {
  private final Map<ConstantTable, Memory> placed = new LinkedHashMap<>();
  private final Map<Kind, Integer> used = new EnumMap<>(Kind.class);

  Memory memoryOf(ConstantTable table) {
    Memory memory = placed.get(table);
    if (memory == null) {
      int position = used.getOrDefault(table.kind, 0);
      used.put(table.kind, Math.addExact(position, table.length));
      memory = new Memory(table.name, Memory.Space.TABLE, table.kind, table.length, position);
      placed.put(table, memory);
    }
    return memory;
  }

  Map<Kind, Object> contents() {
    Map<Kind, Object> contents = new EnumMap<>(Kind.class);
    placed.forEach(
        (table, memory) -> {
          Object all =
              contents.computeIfAbsent(
                  table.kind, kind -> Array.newInstance(kind.type(), used.getOrDefault(kind, 0)));
          System.arraycopy(table.values, 0, all, memory.position(), table.length);
        });
    return contents;
  }
}
