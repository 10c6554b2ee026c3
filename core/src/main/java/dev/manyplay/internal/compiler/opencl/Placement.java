package dev.manyplay.internal.compiler.opencl;

import dev.manyplay.internal.ir.Memory;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Decides where each of a lane's arrays lives. A GPU keeps an array in registers only if every
 * index is constant; for the others, local memory with a bank for each lane is the next best.
 */
final class Placement {
  /** Arrays this short are mostly walked by loops that unroll. */
  private static final int REGISTER_LENGTH = 4;

  private enum Home {
    PRIVATE,
    LOCAL,
    SCRATCH
  }

  private final OpenClTarget target;
  private final List<Program.Buffer> buffers;
  private final Map<Memory, Home> homes = new HashMap<>();
  private final List<String> declarations = new ArrayList<>();
  private int localBytes;
  private long privateBytes;
  private int scratchBytes;

  Placement(Program program, OpenClTarget target) {
    this.target = target;
    this.buffers = program.buffers();
    Set<Memory> indexed = new HashSet<>();
    for (Statement statement : program.statements()) {
      if (statement instanceof Statement.Load load && load.index() instanceof Operand.Variable) {
        indexed.add(load.memory());
      } else if (statement instanceof Statement.Store store
          && store.index() instanceof Operand.Variable) {
        indexed.add(store.memory());
      }
    }
    program.privateArrays().stream()
        .sorted(Comparator.comparingInt(memory -> bytes(memory, 1)))
        .forEach(
            memory -> place(memory, indexed.contains(memory) && memory.length() > REGISTER_LENGTH));
  }

  private static int bytes(Memory memory, int alignment) {
    return (memory.length() * memory.kind().bytes() + alignment - 1) / alignment * alignment;
  }

  private void place(Memory memory, boolean wantsLocal) {
    String type = CSyntax.type(memory.kind());
    String name = memory.name();
    int padded = bytes(memory, 4);
    if (wantsLocal && localBytes + padded <= target.localBytesPerLane()) {
      localBytes += padded;
      homes.put(memory, Home.LOCAL);
      int elements = padded / memory.kind().bytes() * target.groupSize();
      declarations.add("__local " + type + " " + name + "_group[" + elements + "];");
      declarations.add(
          String.format(
              "__local %1$s *%2$s = %2$s_group + get_local_id(0) * %3$s;",
              type, name, perWord(memory)));
    } else if (privateBytes + padded <= target.privateBytesPerLane()) {
      privateBytes += padded;
      homes.put(memory, Home.PRIVATE);
      declarations.add(type + " " + name + "[" + memory.length() + "];");
    } else {
      homes.put(memory, Home.SCRATCH);
      int size = target.interleaveScratch() ? memory.kind().bytes() : bytes(memory, 8);
      declarations.add(
          String.format(
              "__global %s *%s = (__global %1$s *) (scratch + get_global_size(0) * %sUL"
                  + " + get_global_id(0) * %sUL);",
              type, name, scratchBytes, size));
      scratchBytes += bytes(memory, 8);
    }
  }

  private static int perWord(Memory memory) {
    return Math.max(1, 4 / memory.kind().bytes());
  }

  List<String> declarations() {
    return declarations;
  }

  boolean usesLocalMemory() {
    return localBytes > 0;
  }

  int scratchBytes() {
    return scratchBytes;
  }

  /** Returns the name of the pointer through which a memory is reached. */
  static String pointer(Memory memory) {
    return memory.space() == Memory.Space.TABLE ? CSyntax.table(memory.kind()) : memory.name();
  }

  /** Declares that pointer as a function's parameter. */
  String parameter(Memory memory) {
    String space =
        switch (memory.space()) {
          case TABLE -> "__global const ";
          case BUFFER -> buffers.get(memory.position()).written() ? "__global " : "__global const ";
          case PRIVATE ->
              homes.get(memory) == Home.LOCAL
                  ? "__local "
                  : homes.get(memory) == Home.SCRATCH ? "__global " : "";
        };
    return space + CSyntax.type(memory.kind()) + " *restrict " + pointer(memory);
  }

  /** Returns the C for an element of any memory. */
  String element(Memory memory, String index) {
    if (memory.space() == Memory.Space.TABLE) {
      return CSyntax.table(memory.kind()) + "[" + memory.position() + " + " + index + "]";
    }
    Home home = homes.get(memory);
    int perWord = perWord(memory);
    String at = index;
    if (home == Home.LOCAL && perWord == 1) {
      at = index + " * " + target.groupSize();
    } else if (home == Home.LOCAL) {
      // Narrow elements share a word with their own lane, so that lanes never share a bank.
      at =
          String.format(
              "(%1$s & -%2$s) * %3$s + (%1$s & %4$s)",
              index, perWord, target.groupSize(), perWord - 1);
    } else if (home == Home.SCRATCH && target.interleaveScratch()) {
      at = index + " * get_global_size(0)";
    }
    return memory.name() + "[" + at + "]";
  }
}
