package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.FlowGraph;
import dev.manyplay.internal.compiler.bytecode.MethodBody;
import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Block;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.ir.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/** Lowers the control flow of the pass's current call, each block once. */
final class MethodWalk {
  /** A loop's first block, and the variables that carry locals from turn to turn. */
  private record Header(
      CodeBuilder.Draft draft,
      Map<Integer, Variable> carriers,
      Map<PointsToSet.Component, Variable> components,
      int allocationsBefore,
      boolean counted) {}

  private final Pass pass;
  private final CodeBuilder code;
  private final InlinedCall call;
  private final MethodBody method;
  private final FlowGraph graph;
  private final Map<Integer, Join> joins = new HashMap<>();
  private final Map<Integer, Header> headers = new HashMap<>();
  private final Join returns = new Join();

  MethodWalk(Pass pass) {
    this.pass = pass;
    this.code = pass.code;
    this.call = pass.call;
    this.method = call.method;
    this.graph = method.graph();
  }

  /** Returns the method's result; null if it is void or never returns. */
  @Nullable Value run(List<Value> arguments) {
    if (method.handlerLine() >= 0) {
      pass.atLine(method.handlerLine());
      pass.refuse(
          "uses try or synchronized", "test the condition first; an exception ends the rollout");
    }
    if (!method.isReducible()) {
      pass.atLine(method.firstLine(0));
      pass.refuse("jumps into the middle of a loop", "compile it with javac, and do not obfuscate");
      return null;
    }
    Frame entry = new Frame(method.maxLocals(), new Value[0]);
    int local = 0;
    for (Value argument : arguments) {
      entry.setLocal(local, argument);
      local += Frame.slots(argument);
    }
    remark(new Statement.CallStart(method.name()));
    goTo(-1, 0, entry);
    for (int block : graph.order()) {
      Join join = joins.remove(block);
      if (join != null) {
        @Nullable Value[] values = join.close(code);
        pass.atLine(method.firstLine(block));
        enterLoop(block, values);
        lower(block, new Frame(method.maxLocals(), values));
      }
    }
    Value result = returns.closeOnValue(code);
    remark(new Statement.CallEnd());
    return result;
  }

  private void remark(Statement.Remark remark) {
    CodeBuilder.Draft draft = code.current();
    if (draft != null && call.optimized && !call.interrupted) {
      draft.statements.add(remark);
    }
  }

  private void enterLoop(int block, @Nullable Value[] values) {
    MethodBody.Loop loop = method.loopAt(block);
    if (loop == null) {
      return;
    }
    Map<Integer, Variable> carriers = new LinkedHashMap<>();
    Map<PointsToSet.Component, Variable> components = new HashMap<>();
    for (int local : loop.written().stream().toArray()) {
      Value value = values[local];
      if (value != null) {
        Variable carrier = code.variable(value.operand().kind());
        carriers.put(local, carrier);
        code.write(carrier, value.operand());
        if (value instanceof Reference reference) {
          PointsToSet targets = call.loopTargets(block, local);
          targets.absorb(reference);
          targets.split(
              reference, (part, operand) -> code.write(carrierOf(components, part), operand));
        }
      }
    }
    CodeBuilder.Draft draft = code.draft();
    code.loopHeaders.add(draft);
    code.jump(draft);
    code.moveTo(draft);
    carriers.forEach(
        (local, carrier) -> {
          Operand current = code.read(carrier);
          if (values[local] instanceof Reference) {
            values[local] =
                call.loopTargets(block, local)
                    .reference(current, part -> code.read(carrierOf(components, part)));
          } else {
            values[local] = new Primitive(current);
          }
        });
    headers.put(
        block, new Header(draft, carriers, components, pass.allocation.count(), loop.counted()));
  }

  private Variable carrierOf(
      Map<PointsToSet.Component, Variable> carriers, PointsToSet.Component part) {
    return carriers.computeIfAbsent(part, key -> code.variable(key.kind));
  }

  private void lower(int block, Frame frame) {
    Instructions instructions = new Instructions(pass, frame);
    for (AbstractInsnNode instruction : graph.instructions(block)) {
      call.instruction = instruction;
      if (!pass.heap.assumptions.pooled.isEmpty()) {
        call.held.clear();
        frame.addReferences(call.held);
      }
      if (code.isDead()) {
        return;
      } else if (instruction instanceof LineNumberNode number) {
        pass.atLine(number.line);
      } else if (FlowGraph.isReturn(instruction)) {
        returns.arrive(
            code,
            frame.pop(instruction.getOpcode() == Opcodes.RETURN ? 0 : 1).toArray(new Value[0]));
      } else if (instruction instanceof JumpInsnNode jump) {
        Operand taken = condition(jump.getOpcode(), frame);
        choose(block, frame, Map.of(graph.blockAt(jump.label), taken), block + 1);
      } else if (instruction instanceof TableSwitchInsnNode table) {
        List<Integer> keys = IntStream.rangeClosed(table.min, table.max).boxed().toList();
        lowerSwitch(block, frame, keys, table.labels, table.dflt);
      } else if (instruction instanceof LookupSwitchInsnNode lookup) {
        lowerSwitch(block, frame, lookup.keys, lookup.labels, lookup.dflt);
      } else if (instruction.getOpcode() >= 0) {
        instructions.lower(instruction);
      }
    }
    goTo(block, block + 1, frame);
  }

  private Operand condition(int opcode, Frame frame) {
    if (opcode == Opcodes.GOTO) {
      return Constant.of(1);
    } else if (opcode <= Opcodes.IFLE) {
      return pass.arithmetic.testSign(opcode, frame.popOperand());
    } else if (opcode <= Opcodes.IF_ICMPLE) {
      Operand right = frame.popOperand();
      int test = opcode - Opcodes.IF_ICMPEQ + Opcodes.IFEQ;
      return pass.arithmetic.test(test, frame.popOperand(), right);
    }
    Reference right = opcode >= Opcodes.IFNULL ? Reference.NULL : frame.popReference();
    Operand same = sameObject(frame.popReference(), right);
    return opcode == Opcodes.IF_ACMPEQ || opcode == Opcodes.IFNULL ? same : code.not(same);
  }

  private Operand sameObject(Reference left, Reference right) {
    if (left.refused() || right.refused()) {
      return code.variable(Kind.INT);
    }
    // In the JDK's equals methods, this only spares the comparison of contents that follows.
    boolean shortcut =
        call.isBuiltIn() && method.name().equals("equals") && method.owner().type() != Object.class;
    if (!shortcut && lacksIdentity(left) && lacksIdentity(right)) {
      pass.refuse("compares objects of the JDK by identity", "use equals, numbers or enums");
    }
    if (pass.values.mayBeEqualValues(left, right)) {
      // Values have no identity, so only the comparison of contents can tell.
      if (!shortcut) {
        pass.values.requireIdentity(left, right);
      }
      return shortcut
          ? pass.code.op(
              Op.EQ, pass.code.op(Op.OR, left.operand(), right.operand()), Constant.of(0))
          : code.variable(Kind.INT);
    }
    if (left.regions().stream().anyMatch(r -> r.isEnumValues() && right.regions().contains(r))) {
      pass.copyEnumValues();
    }
    boolean possible =
        (left.nullable() && right.nullable())
            || left.regions().stream().anyMatch(right.regions()::contains);
    return possible ? code.op(Op.EQ, left.operand(), right.operand()) : Constant.of(0);
  }

  private static boolean lacksIdentity(Reference reference) {
    return reference.regions().stream().anyMatch(Region::lacksIdentity);
  }

  private void lowerSwitch(
      int block, Frame frame, List<Integer> keys, List<LabelNode> labels, LabelNode otherwise) {
    Operand key = frame.popOperand();
    Map<Integer, Operand> cases = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      if (labels.get(i) != otherwise) {
        Operand matches = code.op(Op.EQ, key, Constant.of(keys.get(i)));
        cases.merge(graph.blockAt(labels.get(i)), matches, (a, b) -> code.op(Op.OR, a, b));
      }
    }
    choose(block, frame, cases, graph.blockAt(otherwise));
  }

  /** Goes to the target whose condition holds. A way that can only throw becomes a check. */
  private void choose(int block, Frame frame, Map<Integer, Operand> cases, int otherwise) {
    int left = cases.size();
    for (Map.Entry<Integer, Operand> each : cases.entrySet()) {
      left--;
      if (method.alwaysThrows(each.getKey())) {
        code.check(code.not(each.getValue()));
      } else if (left == 0 && method.alwaysThrows(otherwise)) {
        code.check(each.getValue());
        goTo(block, each.getKey(), frame);
      } else {
        CodeBuilder.Draft rest = code.branch(each.getValue());
        goTo(block, each.getKey(), frame);
        code.moveTo(rest);
      }
    }
    goTo(block, otherwise, frame);
  }

  private void goTo(int from, int to, Frame frame) {
    if (code.isDead()) {
      return;
    }
    if (method.alwaysThrows(to)) {
      code.exit(new Block.Fault());
    } else if (from >= 0 && graph.isBackEdge(from, to)) {
      goRound(to, frame);
    } else {
      joins
          .computeIfAbsent(to, block -> new Join())
          .arrive(code, frame.save(local -> method.isLive(to, local)));
    }
  }

  private void goRound(int block, Frame frame) {
    Header header = Objects.requireNonNull(headers.get(block));
    List<Region> carried = new ArrayList<>();
    header.carriers.forEach(
        (local, carrier) -> {
          Value value = frame.local(local);
          code.write(carrier, value.operand());
          if (value instanceof Reference reference) {
            carried.addAll(reference.reached());
            PointsToSet targets = call.loopTargets(block, local);
            if (targets.absorb(reference)) {
              code.requestAnotherPass();
            }
            targets.split(
                reference,
                (part, operand) -> code.write(carrierOf(header.components, part), operand));
          }
        });
    pass.allocation.checkNoneOutlives(
        header.allocationsBefore, carried, "in this loop outlives the turn");
    if (!header.counted) {
      code.add(new Statement.StopIfFaulted());
    }
    code.jump(header.draft);
  }
}
