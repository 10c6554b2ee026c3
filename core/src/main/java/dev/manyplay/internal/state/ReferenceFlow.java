package dev.manyplay.internal.state;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Finds where the operands of one method's instructions may come from. A source is an instruction,
 * or for a parameter the method's name followed by its slot. A frame is the sources of each word:
 * the locals, then the stack.
 */
final class ReferenceFlow implements Opcodes {
  /** An instruction that may use or give a reference, with the sources of each word it takes. */
  record Step(AbstractInsnNode instruction, List<Set<Object>> operands) {}

  private final Map<AbstractInsnNode, List<Set<Object>>> frames = new LinkedHashMap<>();
  private final Map<AbstractInsnNode, Step> steps = new LinkedHashMap<>();
  private final Deque<AbstractInsnNode> pending = new ArrayDeque<>();

  private ReferenceFlow() {}

  static List<Step> of(MethodNode method, String name) {
    ReferenceFlow flow = new ReferenceFlow();
    List<Set<Object>> entry = new ArrayList<>();
    for (int slot = 0; slot < method.maxLocals; slot++) {
      entry.add(Set.of(name + slot));
    }
    if (method.instructions.size() > 0) {
      flow.merge(method.instructions.getFirst(), entry);
    }
    for (AbstractInsnNode at = flow.pending.poll(); at != null; at = flow.pending.poll()) {
      List<Set<Object>> frame = new ArrayList<>(Objects.requireNonNull(flow.frames.get(at)));
      int index = method.instructions.indexOf(at);
      for (TryCatchBlockNode block : method.tryCatchBlocks) {
        if (method.instructions.indexOf(block.start) <= index
            && index < method.instructions.indexOf(block.end)) {
          List<Set<Object>> caught = new ArrayList<>(frame.subList(0, method.maxLocals));
          caught.add(Set.of());
          flow.merge(block.handler, caught);
        }
      }
      flow.execute(at, frame);
      successors(at).forEach(next -> flow.merge(next, frame));
    }
    return List.copyOf(flow.steps.values());
  }

  private void merge(AbstractInsnNode at, List<Set<Object>> frame) {
    List<Set<Object>> known = frames.putIfAbsent(at, new ArrayList<>(frame));
    boolean changed = known == null;
    for (int i = 0; known != null && i < known.size(); i++) {
      if (!known.get(i).containsAll(frame.get(i))) {
        known.set(i, new HashSet<>(known.get(i)));
        changed |= known.get(i).addAll(frame.get(i));
      }
    }
    if (changed) {
      pending.push(at);
    }
  }

  private static List<AbstractInsnNode> successors(AbstractInsnNode at) {
    List<AbstractInsnNode> next = new ArrayList<>();
    int opcode = at.getOpcode();
    if (at instanceof JumpInsnNode jump) {
      next.add(jump.label);
    } else if (at instanceof TableSwitchInsnNode table) {
      next.addAll(table.labels);
      next.add(table.dflt);
    } else if (at instanceof LookupSwitchInsnNode lookup) {
      next.addAll(lookup.labels);
      next.add(lookup.dflt);
    }
    if ((opcode < GOTO || opcode > RETURN) && opcode != ATHROW) {
      next.add(at.getNext());
    }
    return next;
  }

  private void execute(AbstractInsnNode at, List<Set<Object>> frame) {
    int op = at.getOpcode();
    int top = frame.size();
    if (at instanceof VarInsnNode local) {
      int words = List.of(LLOAD, DLOAD, LSTORE, DSTORE).contains(op) ? 2 : 1;
      if (op >= ISTORE) {
        frame.set(local.var, pop(frame, words).get(0));
      } else {
        frame.addAll(Collections.nCopies(words, op == ALOAD ? frame.get(local.var) : Set.of()));
      }
    } else if (at instanceof FieldInsnNode field && op != PUTSTATIC) {
      int words = Type.getType(field.desc).getSize();
      step(
          at,
          frame,
          op == GETSTATIC ? 0 : op == GETFIELD ? 1 : 1 + words,
          op == PUTFIELD ? 0 : words);
    } else if (at instanceof MethodInsnNode call) {
      int sizes = Type.getArgumentsAndReturnSizes(call.desc);
      step(at, frame, (sizes >> 2) - (op == INVOKESTATIC ? 1 : 0), sizes & 3);
    } else if (at instanceof InvokeDynamicInsnNode call) {
      int sizes = Type.getArgumentsAndReturnSizes(call.desc);
      step(at, frame, (sizes >> 2) - 1, sizes & 3);
    } else if (op >= IALOAD && op <= SALOAD) {
      step(at, frame, 2, op == LALOAD || op == DALOAD ? 2 : 1);
    } else if (op >= IASTORE && op <= SASTORE) {
      step(at, frame, op == LASTORE || op == DASTORE ? 4 : 3, 0);
    } else if (op == IF_ACMPEQ || op == IF_ACMPNE || op == ARETURN) {
      step(at, frame, op == ARETURN ? 1 : 2, 0);
    } else if (op == NEWARRAY || op == ANEWARRAY || op == MULTIANEWARRAY) {
      step(at, frame, at instanceof MultiANewArrayInsnNode many ? many.dims : 1, 1);
    } else if (op >= DUP && op <= DUP2_X2) {
      int words = op < DUP2 ? 1 : 2;
      frame.addAll(top - words - (op - DUP) % 3, List.copyOf(frame.subList(top - words, top)));
    } else if (op == SWAP) {
      Collections.swap(frame, top - 1, top - 2);
    } else {
      // What these leave is a number or a new object, so its sources do not matter.
      int growth = growth(at);
      pop(frame, Math.max(0, -growth));
      frame.addAll(Collections.nCopies(Math.max(0, growth), Set.of()));
      if (op == ARRAYLENGTH || op == INSTANCEOF) {
        frame.set(top - 1, Set.of());
      }
    }
  }

  private static int growth(AbstractInsnNode at) {
    int op = at.getOpcode();
    if ((op >= IADD && op <= DREM) || (op >= IAND && op <= LXOR)) {
      return op % 2 == 0 ? -1 : -2;
    } else if ((op >= ISHL && op <= LUSHR) || (op >= IFEQ && op <= IFLE)) {
      return -1;
    }
    return switch (op) {
      case LCONST_0, LCONST_1, DCONST_0, DCONST_1 -> 2;
      case LDC ->
          ((LdcInsnNode) at).cst instanceof Long || ((LdcInsnNode) at).cst instanceof Double
              ? 2
              : 1;
      case I2L, I2D, F2L, F2D, NEW -> 1;
      case POP, L2I, L2F, D2I, D2F, FCMPL, FCMPG, IFNULL, IFNONNULL -> -1;
      case TABLESWITCH, LOOKUPSWITCH, MONITORENTER, MONITOREXIT -> -1;
      case POP2, IF_ICMPEQ, IF_ICMPNE, IF_ICMPLT, IF_ICMPGE, IF_ICMPGT, IF_ICMPLE -> -2;
      case LCMP, DCMPL, DCMPG -> -3;
      case PUTSTATIC -> -Type.getType(((FieldInsnNode) at).desc).getSize();

      default -> op >= ACONST_NULL && op <= SIPUSH ? 1 : 0;
    };
  }

  private void step(AbstractInsnNode at, List<Set<Object>> frame, int takes, int gives) {
    steps.put(at, new Step(at, pop(frame, takes)));
    frame.addAll(Collections.nCopies(gives, Set.of(at)));
  }

  private static List<Set<Object>> pop(List<Set<Object>> frame, int words) {
    List<Set<Object>> top = frame.subList(frame.size() - words, frame.size());
    List<Set<Object>> popped = List.copyOf(top);
    top.clear();
    return popped;
  }
}
