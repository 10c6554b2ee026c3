package dev.manyplay.internal.compiler.opencl;

import dev.manyplay.internal.ir.HandWritten;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Program;
import java.util.List;

/**
 * An OpenCL C 1.2 program with one kernel. Its arguments are, in order:
 *
 * <ol>
 *   <li>for each buffer, its memory and its length as an int;
 *   <li>for each of {@code tables}, a buffer with the program's table of that kind;
 *   <li>the ints {@code first} and {@code end}: work-item i runs lane first + i, if below end;
 *   <li>if {@code scratchBytesPerLane} is above 0, a buffer of that many bytes for each work-item;
 *   <li>or if {@code spreadsLanes}, the int {@code per_warp}: only that many of each {@link #WARP}
 *       work-items run a lane, and count as work-items above.
 * </ol>
 */
public record OpenClSource(
    String text, String entry, List<Kind> tables, int scratchBytesPerLane, boolean spreadsLanes) {
  public static final int WARP = 32;

  public static OpenClSource of(Program program, HandWritten variant) {
    return new OpenClSource(variant.text(), entryOf(program), List.of(), 0, false);
  }

  static String entryOf(Program program) {
    return "manyplay_" + program.name();
  }
}
