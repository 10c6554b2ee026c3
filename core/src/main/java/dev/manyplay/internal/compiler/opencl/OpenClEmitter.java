package dev.manyplay.internal.compiler.opencl;

import static dev.manyplay.internal.compiler.opencl.CSyntax.type;

import dev.manyplay.internal.compiler.optimize.FlushAnalysis;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.PlainForm;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement.Assign;
import dev.manyplay.internal.ir.Subroutine;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Writes a lowered program as OpenCL C 1.2. */
public final class OpenClEmitter {
  private final Program program;
  private final OpenClTarget target;
  private final Placement placement;

  private OpenClEmitter(Program program, OpenClTarget target) {
    this.program = program;
    this.target = target;
    this.placement = new Placement(program, target);
  }

  /** Scratch memory is set aside for each work-item, so idle ones would waste it. */
  private boolean spreadsLanes() {
    return target.spreadsLanes() && placement.scratchBytes() == 0;
  }

  public static OpenClSource emit(Program program, OpenClTarget target) {
    return new OpenClEmitter(PlainForm.of(program), target).source();
  }

  private OpenClSource source() {
    Signatures signatures = new Signatures(program, placement);
    FunctionBody kernel = bodyOf(program.kernel(), signatures);
    kernel.writeKernel(program, spreadsLanes());
    boolean needsRoutines = kernel.needsRoutines;
    boolean needsGuards = kernel.needsGuards;
    StringBuilder functions = new StringBuilder();
    for (Subroutine subroutine : signatures.calleesFirst()) {
      FunctionBody body = bodyOf(subroutine, signatures);
      body.writeSubroutine(subroutine);
      needsRoutines |= body.needsRoutines;
      needsGuards |= body.needsGuards;
      functions.append(signatures.heading(subroutine) + " {\n" + body.text() + "}\n\n");
    }
    List<Kind> tables = program.tables().keySet().stream().sorted().toList();
    List<String> parameters = parameters(tables);
    String entry = OpenClSource.entryOf(program);
    StringBuilder text = new StringBuilder("#pragma OPENCL FP_CONTRACT OFF\n");
    if (program.needsDoubles()) {
      text.append("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n");
    }
    text.append('\n').append(needsRoutines || needsGuards ? ExactRoutines.SOURCE : "");
    if (needsGuards) {
      text.append(DenormalGuards.SOURCE);
      text.append(program.needsDoubles() ? DenormalGuards.CONVERSIONS : "");
    }
    text.append(functions).append("__kernel ");
    if (placement.usesLocalMemory()) {
      text.append("__attribute__((reqd_work_group_size(" + target.groupSize() + ", 1, 1)))\n");
    }
    text.append("void " + entry + "(\n    " + String.join(",\n    ", parameters) + ") {\n");
    placement.declarations().forEach(line -> text.append("  ").append(line).append('\n'));
    text.append(kernel.text()).append("}\n");
    return new OpenClSource(
        text.toString(), entry, tables, placement.scratchBytes(), spreadsLanes());
  }

  private FunctionBody bodyOf(Subroutine code, Signatures signatures) {
    Set<Assign> harmless =
        target.keepsDenormals() ? Set.of() : FlushAnalysis.harmless(code, program.tables());
    return new FunctionBody(target, placement, signatures, harmless);
  }

  private List<String> parameters(List<Kind> tables) {
    List<String> parameters = new ArrayList<>();
    for (Program.Buffer buffer : program.buffers()) {
      String name = buffer.memory().name();
      parameters.add(placement.parameter(buffer.memory()) + ", int " + name + "_length");
    }
    for (Kind kind : tables) {
      parameters.add("__global const " + type(kind) + " *restrict " + CSyntax.table(kind));
    }
    parameters.add("int first, int end");
    if (placement.scratchBytes() > 0) {
      parameters.add("__global uchar *restrict scratch");
    } else if (spreadsLanes()) {
      parameters.add("uint per_warp");
    }
    return parameters;
  }
}
