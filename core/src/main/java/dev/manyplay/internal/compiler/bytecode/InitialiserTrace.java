package dev.manyplay.internal.compiler.bytecode;

import dev.manyplay.internal.state.Fields;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Reads initialisers and constructors, without running them, to find which lambda they put in which
 * final field. It follows each method up to its first branch, so all that it finds is certain.
 */
final class InitialiserTrace implements Opcodes {
  private static final int MAX_DEPTH = 16;
  private static final int MAX_STEPS = 1_000_000;
  private static final Object UNKNOWN = new Object();

  /** An object or a class, with what is known of its final fields, by {@link #key}. */
  static final class Holder {
    final Map<String, Object> fields = new HashMap<>();
  }

  /** A lambda, with what is known of the values that it captured. */
  record Made(LambdaSite site, List<Object> captured) {}

  /** An array is known only while it is on the stack, where nothing else can change it. */
  private static final class FreshArray {
    final Map<Integer, Object> elements = new HashMap<>();
    boolean escaped;
  }

  /** The result of {@code List.of}, by index. */
  record Listed(Map<Integer, Object> elements) {}

  private final Holder statics = new Holder();
  private int steps;

  private InitialiserTrace() {}

  static String key(Class<?> declarer, String field) {
    return declarer.getName() + "." + field;
  }

  static Holder ofStatics(Class<?> type) {
    InitialiserTrace trace = new InitialiserTrace();
    trace.call(type, "<clinit>", "()V", List.of(), 0);
    return trace.statics;
  }

  /** Returns what each constructor of a class makes, whatever its arguments. */
  static List<Holder> ofConstructors(Class<?> type) {
    List<Holder> made = new ArrayList<>();
    for (MethodNode method : ClassFile.of(type).parse(null).methods) {
      if (method.name.equals("<init>")) {
        Holder object = new Holder();
        List<Object> arguments =
            new ArrayList<>(Collections.nCopies(Type.getArgumentCount(method.desc), UNKNOWN));
        arguments.add(0, object);
        new InitialiserTrace().call(type, method.name, method.desc, arguments, 0);
        made.add(object);
      }
    }
    return made;
  }

  private Object call(
      Class<?> owner, String name, String descriptor, List<Object> arguments, int depth) {
    if (Fields.isPlatform(owner)
        || depth > MAX_DEPTH
        || ClassFile.of(owner).access(name, descriptor) < 0) {
      return UNKNOWN;
    }
    ClassFile file = ClassFile.of(owner);
    MethodNode method = file.parse(name + descriptor).methods.get(0);
    Map<Integer, Object> locals = new HashMap<>();
    Iterator<Object> given = arguments.iterator();
    int slot = 0;
    if ((method.access & ACC_STATIC) == 0) {
      locals.put(slot++, given.next());
    }
    for (Type parameter : Type.getArgumentTypes(descriptor)) {
      locals.put(slot, given.next());
      slot += parameter.getSize();
    }
    Set<AbstractInsnNode> joins = joins(method);
    List<Object> stack = new ArrayList<>();
    for (AbstractInsnNode at : method.instructions) {
      if (joins.contains(at) || ++steps > MAX_STEPS) {
        break;
      } else if (at.getOpcode() == ARETURN) {
        return pop(stack, 1).get(0);
      } else if (at.getOpcode() >= 0 && !execute(file, at, stack, locals, depth)) {
        break;
      }
    }
    return UNKNOWN;
  }

  /** Returns the places from which on a method may run more than once, or be left for a handler. */
  private static Set<AbstractInsnNode> joins(MethodNode method) {
    Set<AbstractInsnNode> joins = new HashSet<>();
    method.tryCatchBlocks.forEach(block -> joins.add(block.start));
    for (AbstractInsnNode at : method.instructions) {
      if (at instanceof JumpInsnNode jump) {
        joins.add(jump.label);
      } else if (at instanceof TableSwitchInsnNode table) {
        joins.addAll(table.labels);
        joins.add(table.dflt);
      } else if (at instanceof LookupSwitchInsnNode lookup) {
        joins.addAll(lookup.labels);
        joins.add(lookup.dflt);
      }
    }
    return joins;
  }

  /** Returns whether the instruction is understood. A long takes one entry of the stack. */
  private boolean execute(
      ClassFile file,
      AbstractInsnNode at,
      List<Object> stack,
      Map<Integer, Object> locals,
      int depth) {
    int op = at.getOpcode();
    if (at instanceof VarInsnNode local && op < ISTORE) {
      stack.add(locals.getOrDefault(local.var, UNKNOWN));
    } else if (at instanceof VarInsnNode local && op != RET) {
      locals.put(local.var, pop(stack, 1).get(0));
    } else if (at instanceof FieldInsnNode field) {
      access(Members.field(file.resolve(field.owner), field.name), op, stack);
    } else if (at instanceof MethodInsnNode call) {
      invoke(file.resolve(call.owner), call, stack, depth);
    } else if (at instanceof InvokeDynamicInsnNode call) {
      List<Object> captured = pop(stack, Type.getArgumentCount(call.desc));
      push(
          stack,
          call.desc,
          LambdaSite.isOne(call) ? new Made(new LambdaSite(file, call), captured) : UNKNOWN);
    } else if (op >= ICONST_0 && op <= ICONST_5) {
      stack.add(op - ICONST_0);
    } else if (op == BIPUSH || op == SIPUSH) {
      stack.add(((IntInsnNode) at).operand);
    } else if (op >= ACONST_NULL && op <= LDC) {
      stack.add(UNKNOWN);
    } else if (op == NEW) {
      stack.add(new Holder());
    } else if (op == DUP) {
      stack.add(stack.get(stack.size() - 1));
    } else if (op == POP) {
      pop(stack, 1);
    } else if (op == ANEWARRAY || op == NEWARRAY) {
      pop(stack, 1);
      stack.add(new FreshArray());
    } else if (op >= IASTORE && op <= SASTORE) {
      List<Object> indexAndValue = pop(stack, 2);
      if (stack.remove(stack.size() - 1) instanceof FreshArray array) {
        if (indexAndValue.get(0) instanceof Integer index) {
          array.elements.put(index, indexAndValue.get(1));
        } else {
          array.escaped = true;
        }
      }
    } else if ((op >= IADD && op <= LXOR) || (op >= I2L && op <= I2S)) {
      pop(stack, op >= I2L || (op >= INEG && op <= DNEG) ? 1 : 2);
      stack.add(UNKNOWN);
    } else if (at instanceof MultiANewArrayInsnNode array) {
      pop(stack, array.dims);
      stack.add(UNKNOWN);
    } else {
      return op == CHECKCAST;
    }
    return true;
  }

  private void access(Field field, int op, List<Object> stack) {
    Object value = op == PUTFIELD || op == PUTSTATIC ? pop(stack, 1).get(0) : UNKNOWN;
    Object owner = op == PUTFIELD || op == GETFIELD ? pop(stack, 1).get(0) : statics;
    Map<String, Object> known =
        owner instanceof Holder holder && Fields.isFinal(field) ? holder.fields : new HashMap<>();
    String key = key(field.getDeclaringClass(), field.getName());
    if (op == PUTFIELD || op == PUTSTATIC) {
      known.put(key, value);
    } else {
      stack.add(known.getOrDefault(key, UNKNOWN));
    }
  }

  private void invoke(Class<?> owner, MethodInsnNode call, List<Object> stack, int depth) {
    boolean isStatic = call.getOpcode() == INVOKESTATIC;
    boolean lists = owner == List.class && call.name.equals("of");
    Object result = UNKNOWN;
    if (lists && call.desc.startsWith("([")) {
      if (stack.remove(stack.size() - 1) instanceof FreshArray array && !array.escaped) {
        result = new Listed(Map.copyOf(array.elements));
      }
    } else {
      List<Object> arguments = pop(stack, Type.getArgumentCount(call.desc) + (isStatic ? 0 : 1));
      if (lists) {
        Map<Integer, Object> elements = new HashMap<>();
        arguments.forEach(element -> elements.put(elements.size(), element));
        result = new Listed(elements);
      } else if (isStatic || call.name.equals("<init>")) {
        result = call(owner, call.name, call.desc, arguments, depth + 1);
      }
    }
    push(stack, call.desc, result);
  }

  private static void push(List<Object> stack, String descriptor, Object result) {
    if (!descriptor.endsWith(")V")) {
      stack.add(result);
    }
  }

  private static List<Object> pop(List<Object> stack, int count) {
    List<Object> top = stack.subList(stack.size() - count, stack.size());
    List<Object> popped = List.copyOf(top);
    top.clear();
    for (Object value : popped) {
      if (value instanceof FreshArray array) {
        array.escaped = true;
      }
    }
    return popped;
  }
}
