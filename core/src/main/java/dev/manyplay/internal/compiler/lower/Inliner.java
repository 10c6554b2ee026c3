package dev.manyplay.internal.compiler.lower;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.compiler.bytecode.ClassFile;
import dev.manyplay.internal.compiler.bytecode.CollectionCalls;
import dev.manyplay.internal.compiler.bytecode.LambdaSite;
import dev.manyplay.internal.compiler.bytecode.Members;
import dev.manyplay.internal.compiler.bytecode.MethodBody;
import dev.manyplay.internal.compiler.collections.Substitute;
import dev.manyplay.internal.compiler.lower.Region.Origin;
import dev.manyplay.internal.compiler.lower.Value.Primitive;
import dev.manyplay.internal.compiler.lower.Value.Reference;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Operand;
import dev.manyplay.internal.ir.Operand.Constant;
import dev.manyplay.internal.ir.Operand.Variable;
import dev.manyplay.internal.kernel.Atomics;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.Fields;
import dev.manyplay.internal.state.Instances;
import dev.manyplay.internal.state.JdkValues;
import dev.manyplay.internal.state.StateSlot;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Finds what a call runs and inlines it. A null result is void, refused or never reached. */
final class Inliner {
  private static final int MAX_STATEMENTS = 500_000;
  private static final int MAX_CALLS = 200_000;
  private static final int MAX_DEPTH = 256;
  private static final int STAND_IN_BOUND = 32;

  private final Pass pass;
  private final JdkMethods jdk;
  private int inlined;

  /** The latest creation of a collection in the user's bytecode. */
  private @Nullable String sizedAt;

  Inliner(Pass pass) {
    this.pass = pass;
    this.jdk = new JdkMethods(pass);
  }

  @Nullable Value invoke(MethodInsnNode call, List<Value> arguments) {
    return invoke(pass.call.method.owner().resolve(call.owner), call, arguments);
  }

  @Nullable Value invoke(Class<?> owner, MethodInsnNode call, List<Value> arguments) {
    if (owner.isArray() && call.name.equals("clone")) {
      return jdk.cloneArray((Reference) arguments.get(0), owner);
    }
    boolean exact =
        call.getOpcode() == Opcodes.INVOKESTATIC || call.getOpcode() == Opcodes.INVOKESPECIAL;
    if (exact && Fields.isPlatform(owner)) {
      return run(owner, call, arguments);
    }
    if (!exact && pass.isStandIn(arguments.get(0))) {
      pass.search.inImplementers(owner, call);
      pass.search.inLambdas(arguments);
      return null;
    }
    Class<?> declarer =
        Members.declarer(owner.isArray() ? Object.class : owner, call.name, call.desc);
    if (exact) {
      return run(declarer, call, withStandInForBound(call, withBoundOfPool(call, arguments)));
    }
    return pass.access.dispatch(
        (Reference) arguments.get(0),
        region ->
            // A substitute's room is a constant within one region.
            Substitute.class.isAssignableFrom(region.type)
                    || ((region.lambda != null || region.type.isHidden())
                        && !isPrivate(declarer, call))
                ? region
                : (Object) implementer(region.type, declarer, call),
        (target, receiver) -> {
          List<Value> narrowed = new ArrayList<>(arguments);
          narrowed.set(0, receiver);
          if (target instanceof Region region && Substitute.class.isAssignableFrom(region.type)) {
            return run(implementer(region.type, declarer, call), call, narrowed);
          } else if (target instanceof Region lambda) {
            return pass.lambdas.call(lambda, call, narrowed);
          }
          return target == ListSubstitutes.class
              ? pass.values.callOnList(call.name, call.desc, narrowed)
              : run((Class<?>) target, call, narrowed);
        });
  }

  /** A collection that a state may keep has the bound of the fields there, wherever it is made. */
  private List<Value> withBoundOfPool(MethodInsnNode call, List<Value> arguments) {
    String site = CollectionCalls.siteOf(call);
    sizedAt = site == null ? sizedAt : site;
    if (call.name.equals("<init>")
        && call.desc.endsWith("ILjava/lang/String;)V")
        && (site != null || pass.call.isSubstitute())) {
      ((Reference) arguments.get(0)).regions().forEach(region -> region.sizedAt = sizedAt);
    }
    CollectionCalls.Room room = pass.statics.bounds().resized().get(site);
    if (room == null) {
      return arguments;
    }
    List<Value> resized = new ArrayList<>(arguments);
    resized.set(arguments.size() - 2, new Primitive(Constant.of(room.bound())));
    return resized;
  }

  /** Refuses a collection that has no bound, and goes on with one, to find the other problems. */
  private List<Value> withStandInForBound(MethodInsnNode call, List<Value> arguments) {
    int at = arguments.size() - 2;
    if (!call.owner.replace('/', '.').startsWith(Substitute.class.getPackageName())
        || !call.desc.contains("ILjava/lang/String;)")
        || !arguments.get(at).operand().equals(Constant.of(CollectionCalls.UNKNOWN))) {
      return arguments;
    }
    Reference place = (Reference) arguments.get(at + 1);
    Region texts = place.regions().get(0);
    Object text = texts.members.get((int) ((Constant) place.operand()).bits() - texts.firstId);
    pass.refuse("creates a collection without a bound", Bounds.advice((String) text));
    List<Value> bounded = new ArrayList<>(arguments);
    bounded.set(at, new Primitive(Constant.of(STAND_IN_BOUND)));
    return bounded;
  }

  private static boolean isPrivate(Class<?> declarer, MethodInsnNode call) {
    return (ClassFile.of(declarer).access(call.name, call.desc) & Opcodes.ACC_PRIVATE) != 0;
  }

  private static Class<?> implementer(Class<?> receiver, Class<?> declarer, MethodInsnNode call) {
    if (receiver.isArray()) {
      return Object.class;
    }
    if (JdkValues.isList(receiver)) {
      return ValueObjects.isListMethod(call.name, call.desc) ? ListSubstitutes.class : List.class;
    }
    if (Fields.isPlatform(receiver)
        && !JdkValues.includes(receiver)
        && Collection.class.isAssignableFrom(receiver)
        && declarer.isInterface()) {
      // The refusal then names List, and not the class behind it.
      return declarer == Iterable.class ? Collection.class : declarer;
    }
    return Members.implementer(receiver, declarer, call.name, call.desc);
  }

  /** Runs the method of one class, without dispatch. */
  @Nullable Value run(Class<?> owner, MethodInsnNode call, List<Value> arguments) {
    if (Fields.isPlatform(owner)) {
      return jdk.call(owner, call.name, call.desc, arguments);
    } else if (owner == Atomics.class) {
      return atomic(Op.valueOf(call.name.toUpperCase(Locale.ROOT)), arguments);
    } else if (owner == StateSlot.class && call.desc.equals("([II)V")) {
      new StateTransfer(pass, call.name.equals("load")).run(arguments);
      return null;
    }
    MethodBody method = ClassFile.of(owner).body(call.name, call.desc);
    return method.isFolded()
        ? fold(method, (Reference) arguments.get(0))
        : inline(method, arguments);
  }

  @Nullable Value inline(MethodBody method, List<Value> arguments) {
    InlinedCall caller = pass.call;
    if (pass.code.isDead()) {
      return null;
    } else if (method.isNative()) {
      pass.refuse("calls " + method.name() + ", which has no Java body", "write it in Java");
      return null;
    }
    List<Region> objects = new ArrayList<>();
    for (Value argument : arguments) {
      if (argument instanceof Reference reference) {
        objects.addAll(reference.reached());
      }
    }
    InlinedCall repeated = caller.repeatedBy(method, objects);
    if (repeated != null) {
      return recur(repeated, arguments);
    }
    checkLimits();
    InlinedCall callee = caller.callee(method);
    callee.objects = objects;
    if (callee.recursive && callee.recursion == null) {
      callee.recursion =
          new Recursion(callee, depthOf(method), pass.heap.counter(method), pass.code.names);
    }
    Recursion recursion = callee.recursion;
    countCall(method, 1);
    pass.call = callee;
    Value result =
        recursion == null ? new MethodWalk(pass).run(arguments) : recursion.run(pass, arguments);
    pass.call = caller;
    pass.atLine(caller.line);
    countCall(method, -1);
    return result;
  }

  private @Nullable Value recur(InlinedCall head, List<Value> arguments) {
    MethodBody method = head.method;
    String what = "calls " + method.name() + " by recursion";
    boolean nested = false;
    for (InlinedCall at = pass.call; at != null && at != head; at = at.caller) {
      nested |= at.recursive;
      if (!at.interrupted) {
        at.interrupted = true;
        pass.code.requestAnotherPass();
      }
    }
    if (head.isBuiltIn() || method.isGenerated() || method.bound() > Recursion.DEEPEST) {
      pass.refuse(
          what,
          "recur through a method of your own, with an @AtMost of up to " + Recursion.DEEPEST);
      return null;
    } else if (nested) {
      pass.refuse(what + ", from within another recursion", "make one method of the two");
      return null;
    } else if (method.bound() == Bounds.MISSING) {
      pass.refuse(what, Bounds.advice(Bounds.place(method.owner().type(), method.name())));
    }
    Recursion recursion = head.recursion;
    if (recursion == null) {
      head.recursive = true;
      head.interrupted = true;
      pass.heap.assumptions.recursive.add(method);
      pass.heap.assumptions.outdated = true;
      pass.statics.bounds().addRecursion(method);
      return null;
    }
    pass.recycling.suspend(head);
    countCall(method, 1);
    Value result = recursion.call(pass, arguments);
    countCall(method, -1);
    return result;
  }

  private static int depthOf(MethodBody method) {
    return method.bound() == Bounds.MISSING ? STAND_IN_BOUND : method.bound();
  }

  private void countCall(MethodBody method, int step) {
    if (pass.heap.assumptions.recursive.contains(method)) {
      CodeBuilder code = pass.code;
      Variable calls = pass.heap.counter(method);
      Operand open = code.op(Op.ADD, code.read(calls), Constant.of(step));
      code.write(calls, open);
      if (step > 0) {
        code.check(code.op(Op.LE, open, Constant.of(depthOf(method))));
      }
    }
  }

  private void checkLimits() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("the thread was interrupted while it compiled a kernel");
    }
    String fewer = "call large methods from fewer places, such as one loop";
    String tooLarge = "with every call inlined, the code passes the limit of ";
    if (pass.call.depth >= MAX_DEPTH) {
      pass.refuse(
          "calls are nested deeper than the limit of " + MAX_DEPTH, "use a loop, or fewer layers");
    } else if (pass.code.size() > MAX_STATEMENTS) {
      pass.refuse(tooLarge + MAX_STATEMENTS + " operations", fewer);
    } else if (++inlined > MAX_CALLS) {
      pass.refuse(tooLarge + MAX_CALLS + " calls", fewer);
    } else {
      return;
    }
    throw new UnsupportedGameException(pass.problems());
  }

  private @Nullable Value atomic(Op op, List<Value> arguments) {
    return pass.access.onMember(
        (Reference) arguments.get(0),
        (region, member) -> {
          if (region.origin != Origin.BUFFER) {
            pass.refuse("updates an array that is not a buffer atomically", "pass a buffer");
            return null;
          }
          Operand index = pass.access.element(region, member, arguments.get(1).operand());
          Column.Mutable column = (Column.Mutable) pass.heap.elements(region);
          return new Primitive(column.update(pass.code, op, index, arguments.get(2).operand()));
        });
  }

  private @Nullable Value fold(MethodBody body, Reference argument) {
    Method method =
        Arrays.stream(body.owner().type().getMethods())
            .filter(each -> each.getName().equals(body.name()))
            .findFirst()
            .orElseThrow();
    return pass.access.onMember(
        argument,
        (region, member) -> {
          Object sample =
              region.members.isEmpty() ? Instances.blank(region.type) : region.members.get(0);
          try {
            return new Primitive(Constant.unbox(method.invoke(null, sample)));
          } catch (ReflectiveOperationException e) {
            pass.refuse("cannot work out " + body.name(), String.valueOf(e.getCause()));
            return null;
          }
        });
  }

  @Nullable Value invokeDynamic(InvokeDynamicInsnNode call, List<Value> arguments) {
    String factory = call.bsm.getOwner();
    if (call.bsm.getName().equals("typeSwitch")
        && Arrays.stream(call.bsmArgs)
            .allMatch(label -> label instanceof Type type && type.getSort() >= Type.ARRAY)) {
      return typeSwitch(call.bsmArgs, (Reference) arguments.get(0), arguments.get(1).operand());
    } else if (factory.endsWith("StringConcatFactory")) {
      pass.refuse("builds a string", RefusalAdvice.STRINGS);
    } else if (LambdaSite.isOne(call)) {
      return pass.lambdas.make(new LambdaSite(pass.call.method.owner(), call), arguments);
    } else if (factory.endsWith("ObjectMethods") && call.name.equals("equals")) {
      return pass.values.sameRecord(
          pass.call.method.owner().type(),
          (Reference) arguments.get(0),
          (Reference) arguments.get(1));
    } else if (factory.endsWith("ObjectMethods")) {
      pass.refuse("uses a record's generated " + call.name, "work on its components");
    } else {
      pass.refuse("uses the dynamic call " + call.name, "write it with if and a plain switch");
    }
    return null;
  }

  /** Returns the first matching label from {@code restart} on, or -1 for null. */
  private Value typeSwitch(Object[] labels, Reference target, Operand restart) {
    CodeBuilder code = pass.code;
    Operand chosen = Constant.of(labels.length);
    for (int i = labels.length - 1; i >= 0; i--) {
      Class<?> type = pass.call.method.owner().resolve((Type) labels[i]);
      Operand reached = code.op(Op.LE, restart, Constant.of(i));
      Operand matches = code.op(Op.AND, reached, pass.access.isInstance(target, type));
      chosen = code.op(Op.SELECT, matches, Constant.of(i), chosen);
    }
    if (target.refused()) {
      return new Primitive(code.variable(Kind.INT));
    }
    Operand present = pass.access.isInstance(target, Object.class);
    return new Primitive(code.op(Op.SELECT, present, chosen, Constant.of(-1)));
  }
}
