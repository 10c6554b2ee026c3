package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.ClassFile;
import dev.manyplay.internal.compiler.bytecode.LambdaSite;
import dev.manyplay.internal.compiler.bytecode.Members;
import dev.manyplay.internal.compiler.bytecode.MethodBody;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.state.Fields;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;

/**
 * Walks the code that only a refused call would have reached, so that its problems are listed in
 * the same pass. What it lowers is never run.
 */
final class ProblemSearch {
  private final Pass pass;
  private final Set<Object> walked = new HashSet<>();
  private int depth;

  ProblemSearch(Pass pass) {
    this.pass = pass;
  }

  /** Returns whether values are made up, so that nothing follows from their not being constants. */
  boolean isUnderWay() {
    return depth > 0;
  }

  /** Walks the lambdas among the arguments of a refused call. */
  void inLambdas(List<Value> arguments) {
    for (Value argument : arguments) {
      for (Region region :
          argument instanceof Reference object ? object.regions() : List.<Region>of()) {
        LambdaSite site = region.lambda;
        if (site != null) {
          walk(
              site,
              () ->
                  pass.lambdas.runBody(
                      region,
                      Constant.of(0),
                      unknown(site.erased().getDescriptor()),
                      Type.VOID_TYPE));
        }
      }
    }
  }

  /** Walks a method of a refused object, in its class and the subclasses declared beside that. */
  void inImplementers(Class<?> owner, MethodInsnNode call) {
    if (Fields.isPlatform(owner) || owner.isArray()) {
      return;
    }
    Set<Class<?>> candidates =
        new LinkedHashSet<>(List.of(Members.declarer(owner, call.name, call.desc)));
    Arrays.stream(owner.getNestMembers()).filter(owner::isAssignableFrom).forEach(candidates::add);
    for (Class<?> type : candidates) {
      int flags = ClassFile.of(type).access(call.name, call.desc);
      if (flags >= 0 && !Modifier.isAbstract(flags) && !Fields.isPlatform(type)) {
        MethodBody method = ClassFile.of(type).body(call.name, call.desc);
        List<Value> arguments = unknown(call.desc);
        arguments.add(0, Reference.REFUSED);
        walk(method, () -> pass.calls.inline(method, arguments));
      }
    }
  }

  private List<Value> unknown(String descriptor) {
    List<Value> values = new ArrayList<>();
    for (Type type : Type.getArgumentTypes(descriptor)) {
      values.add(Objects.requireNonNull(pass.standIn(type)));
    }
    return values;
  }

  private void walk(Object what, Runnable lowering) {
    CodeBuilder code = pass.code;
    if (!code.isDead() && pass.hasProblems() && walked.add(what)) {
      CodeBuilder.Draft rest = code.branch(code.variable(Kind.INT));
      depth++;
      lowering.run();
      depth--;
      code.exit(new Block.Fault());
      code.moveTo(rest);
    }
  }
}
