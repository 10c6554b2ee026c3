package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.compiler.opencl.OpenClSource;
import dev.manyplay.internal.ir.HandWritten;
import dev.manyplay.internal.ir.Program;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.Sizeof;
import org.jspecify.annotations.Nullable;

/** A built kernel with its tables. It sets only the arguments that differ from the last launch. */
final class OpenClKernel {
  final int groupSize;
  final int scratchBytesPerLane;
  final Program program;

  /** For a hand-written kernel, the variant that was built and then those left to try. */
  final List<HandWritten> variants;

  private final ProgramBuilder.Built built;
  private final List<OpenClBuffer> tables = new ArrayList<>();

  private final @Nullable WarpSpread spread;
  private final int tablesAt;
  private final int firstAt;
  private final @Nullable OpenClBuffer[] buffers;
  private final int[] numbers;

  OpenClKernel(
      ProgramBuilder.Built built,
      Program program,
      OpenClSource source,
      int groupSize,
      @Nullable WarpSpread spread,
      List<HandWritten> variants) {
    this.program = program;
    this.variants = variants;
    this.built = built;
    this.groupSize = groupSize;
    this.spread = spread;
    this.scratchBytesPerLane = source.scratchBytesPerLane();
    tablesAt = 2 * program.buffers().size();
    firstAt = tablesAt + source.tables().size();
    buffers = new OpenClBuffer[firstAt + 3];
    numbers = new int[firstAt + 3];
    Arrays.fill(numbers, -1);
  }

  /** Takes over the next table. */
  void addTable(OpenClBuffer table) {
    tables.add(table);
    set(tablesAt + tables.size() - 1, table);
  }

  void bind(int parameter, OpenClBuffer buffer) {
    set(2 * parameter, buffer);
    set(2 * parameter + 1, (int) buffer.length);
  }

  void bindScratch(OpenClBuffer scratch) {
    set(firstAt + 2, scratch);
  }

  void launch(CommandQueue queue, int first, int end) {
    set(firstAt, first);
    set(firstAt + 1, end);
    int workItems = variants.isEmpty() ? end - first : variants.get(0).workItems(end);
    if (spread != null) {
      int perWarp = spread.lanesPerWarp(workItems);
      set(firstAt + 2, perWarp);
      workItems = workItems / perWarp * OpenClSource.WARP + workItems % perWarp;
    }
    queue.launch(built.kernel(), workItems, groupSize);
  }

  private void set(int argument, OpenClBuffer buffer) {
    if (buffers[argument] != buffer) {
      set(argument, Sizeof.cl_mem, Pointer.to(buffer.memory));
      buffers[argument] = buffer;
    }
  }

  private void set(int argument, int number) {
    if (numbers[argument] != number) {
      set(argument, Sizeof.cl_int, Pointer.to(new int[] {number}));
      numbers[argument] = number;
    }
  }

  private void set(int argument, int bytes, Pointer value) {
    Jocl.check(CL.clSetKernelArg(built.kernel(), argument, bytes, value), "clSetKernelArg");
  }

  void release() {
    built.release();
    tables.forEach(OpenClBuffer::release);
  }
}
