package dev.manyplay.internal.compiler.opencl;

import static dev.manyplay.internal.compiler.opencl.CSyntax.operand;
import static dev.manyplay.internal.compiler.opencl.CSyntax.type;

import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Program;
import dev.manyplay.internal.ir.Statement;
import dev.manyplay.internal.ir.Subroutine;
import java.util.BitSet;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Writes the variables and statements of the kernel or of one subroutine. */
final class FunctionBody {
  private static final int NAMES_PER_LINE = 10;

  boolean needsRoutines;
  boolean needsGuards;

  private final OpenClTarget target;
  private final Placement placement;
  private final Signatures signatures;
  private final Set<Statement.Assign> harmless;
  private final StringBuilder body = new StringBuilder();
  private final Map<Kind, Set<Integer>> variables = new EnumMap<>(Kind.class);
  private final Set<String> callees = new TreeSet<>();
  private String returning = "return;";

  /** Takes the float operations that need no guard even where denormals are flushed. */
  FunctionBody(
      OpenClTarget target,
      Placement placement,
      Signatures signatures,
      Set<Statement.Assign> harmless) {
    this.harmless = harmless;
    this.target = target;
    this.placement = placement;
    this.signatures = signatures;
  }

  String text() {
    StringBuilder text = new StringBuilder();
    variables.forEach((kind, ids) -> declare(kind, ids, text));
    callees.forEach(
        name -> text.append("  " + Signatures.resultType(name) + " " + name + "_got;\n"));
    return text.append(body).toString();
  }

  private static void declare(Kind kind, Set<Integer> ids, StringBuilder text) {
    int column = 0;
    for (int id : ids) {
      text.append(column == 0 ? "  " + type(kind) : ",").append(" v").append(id).append(" = 0");
      if (++column == NAMES_PER_LINE) {
        text.append(";\n");
        column = 0;
      }
    }
    text.append(column == 0 ? "" : ";\n");
  }

  void writeKernel(Program program, boolean spreadsLanes) {
    String item = "get_global_id(0)";
    if (spreadsLanes) {
      line("uint in_warp = (uint) " + item + " % " + OpenClSource.WARP + ";");
      line("if (in_warp >= per_warp) return;");
      item = "((uint) " + item + " / " + OpenClSource.WARP + " * per_warp + in_warp)";
    }
    line("if (" + item + " >= (size_t) (end - first)) return;");
    assign(program.lane(), "first + (int) " + item);
    program
        .buffers()
        .forEach(buffer -> assign(buffer.length(), buffer.memory().name() + "_length"));
    write(program.blocks());
    if (program.faultFlag() >= 0) {
      line(program.buffers().get(program.faultFlag()).memory().name() + "[0] = 1;");
    }
    line("return;");
  }

  /** A subroutine returns a struct of its results, and of whether the lane is still sound. */
  void writeSubroutine(Subroutine subroutine) {
    line(Signatures.resultType(subroutine.name()) + " out;");
    subroutine.parameters().forEach(parameter -> assign(parameter, "p" + parameter.id()));
    returning = "goto done;";
    write(subroutine.blocks());
    line("out.sound = 0;");
    line("return out;");
    body.append("done:\n");
    for (int i = 0; i < subroutine.results().size(); i++) {
      use(subroutine.results().get(i));
      line("out.r" + i + " = " + operand(subroutine.results().get(i)) + ";");
    }
    line("out.sound = 1;");
    line("return out;");
  }

  private void write(List<Block> blocks) {
    BitSet labelled = new BitSet();
    for (int i = 0; i < blocks.size(); i++) {
      for (int next : blocks.get(i).exit().targets()) {
        labelled.set(next, labelled.get(next) || next != i + 1);
      }
    }
    for (int i = 0; i < blocks.size(); i++) {
      if (labelled.get(i)) {
        body.append('b').append(i).append(":;\n");
      }
      blocks.get(i).statements().forEach(this::write);
      write(blocks.get(i).exit(), i + 1);
    }
    body.append("fault:\n");
  }

  private void write(Statement statement) {
    statement.operands().forEach(this::use);
    if (statement instanceof Statement.Assign assign) {
      assign(assign.target(), expression(assign));
    } else if (statement instanceof Statement.Load load) {
      assign(load.target(), placement.element(load.memory(), operand(load.index())));
    } else if (statement instanceof Statement.Store store) {
      Kind kind = store.memory().kind();
      String cast = kind == kind.widened() ? "" : "(" + type(kind) + ") ";
      String element = placement.element(store.memory(), operand(store.index()));
      line(element + " = " + cast + operand(store.value()) + ";");
    } else if (statement instanceof Statement.Atomic atomic) {
      String function = "atomic_" + atomic.op().name().toLowerCase(Locale.ROOT);
      String element = placement.element(atomic.memory(), operand(atomic.index()));
      assign(atomic.target(), function + "(&" + element + ", " + operand(atomic.value()) + ")");
    } else if (statement instanceof Statement.Check check) {
      // Stopping at once lets the driver drop the clamp behind a check, and is faster than a flag.
      if (!check.implied()) {
        line("if (!" + operand(check.condition()) + ") goto fault;");
      }
    } else if (statement instanceof Statement.Call call) {
      write(call);
    } else if (statement instanceof Statement.SourceLine source) {
      String place = source.file() + ":" + source.line() + " " + source.method();
      line("// " + place.replaceAll("[^\\w .:$<>-]", "_"));
    } else if (!(statement instanceof Statement.StopIfFaulted)) {
      // That one needs no code, since a failed check has stopped the lane already.
      throw new IllegalArgumentException("no OpenCL for " + statement);
    }
  }

  private void write(Statement.Call call) {
    // One variable serves all calls: a jump out of a scope of its own is slow to compile.
    String got = call.subroutine() + "_got";
    callees.add(call.subroutine());
    line(got + " = " + signatures.call(call) + ";");
    if (signatures.mayFault(call.subroutine())) {
      line("if (!" + got + ".sound) goto fault;");
    }
    for (int i = 0; i < call.results().size(); i++) {
      assign(call.results().get(i), got + ".r" + i);
    }
  }

  private String expression(Statement.Assign assign) {
    String guarded =
        target.keepsDenormals() || harmless.contains(assign)
            ? null
            : DenormalGuards.expression(assign, target.roundsDivision());
    if (guarded != null) {
      needsGuards = true;
      return guarded;
    }
    needsRoutines |=
        !target.roundsDivision()
            && assign.target().kind() == Kind.FLOAT
            && (assign.op() == Op.DIV || assign.op() == Op.SQRT);
    return CSyntax.expression(assign, target.roundsDivision());
  }

  private void write(Block.Exit exit, int next) {
    if (exit instanceof Block.Jump jump) {
      if (jump.target() != next) {
        line("goto b" + jump.target() + ";");
      }
    } else if (exit instanceof Block.Branch branch) {
      use(branch.condition());
      String condition = operand(branch.condition());
      if (branch.then() == next) {
        line("if (!" + condition + ") goto b" + branch.otherwise() + ";");
      } else {
        line("if (" + condition + ") goto b" + branch.then() + ";");
        write(new Block.Jump(branch.otherwise()), next);
      }
    } else if (exit instanceof Block.Return) {
      line(returning);
    } else if (exit instanceof Block.Fault) {
      line("goto fault;");
    } else {
      throw new IllegalArgumentException("no OpenCL for " + exit);
    }
  }

  private void assign(Variable variable, String value) {
    use(variable);
    line(operand(variable) + " = " + value + ";");
  }

  private void use(Operand operand) {
    if (operand instanceof Variable variable) {
      variables.computeIfAbsent(variable.kind(), kind -> new TreeSet<>()).add(variable.id());
    }
  }

  private void line(String text) {
    body.append("  ").append(text).append('\n');
  }
}
