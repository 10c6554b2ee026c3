package dev.manyplay.internal.compiler.bytecode;

import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.state.Fields;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes each loop without a proven bound count its turns and throw past a limit. The JVM and the
 * lowering both run the result, so they stop at the same turn.
 */
public final class LoopLimits {
  /** How often a loop may go round each time it is entered. Released results depend on it. */
  public static final int TURNS = 1 << 20;

  private static final String EXCEPTION = Type.getInternalName(LoopLimitException.class);

  private LoopLimits() {}

  public static void add(ClassFile owner, MethodNode method) {
    if (method.instructions.size() == 0 || isExempt(owner.type(), method)) {
      return;
    }
    FlowGraph graph = new FlowGraph(method);
    List<Integer> headers =
        graph.order().stream()
            .filter(block -> !graph.latches(block).isEmpty())
            .filter(block -> !CountedLoops.isCounted(graph, block))
            .toList();
    for (int header : headers) {
      limit(owner, method, graph, header);
    }
  }

  private static boolean isExempt(Class<?> owner, MethodNode method) {
    return Fields.isPlatform(owner)
        || owner.isAnnotationPresent(Terminates.class)
        || isAnnotated(method, Terminates.class);
  }

  static boolean isAnnotated(MethodNode method, Class<?> annotation) {
    @Nullable List<AnnotationNode> present = method.visibleAnnotations;
    return present != null
        && present.stream().anyMatch(each -> each.desc.equals(Type.getDescriptor(annotation)));
  }

  private static void limit(ClassFile owner, MethodNode method, FlowGraph graph, int header) {
    int counter = method.maxLocals++;
    AbstractInsnNode first = graph.instructions(header).get(0);
    LabelNode again = new LabelNode();
    LabelNode body = new LabelNode();
    for (int latch : graph.latches(header)) {
      AbstractInsnNode last = graph.last(latch);
      List<AbstractInsnNode> start = graph.instructions(header);
      retarget(last, label -> start.contains(label) ? again : label);
      if (latch + 1 == header && FlowGraph.fallsThrough(last)) {
        method.instructions.insertBefore(first, new JumpInsnNode(Opcodes.GOTO, again));
      }
    }
    String message =
        "endless loop: the loop at %s.%s(%s:%s) went round more than %s times"
            .formatted(owner.type().getName(), method.name, owner.sourceFile(), line(first), TURNS);
    InsnList guard = new InsnList();
    guard.add(new InsnNode(Opcodes.ICONST_M1));
    guard.add(new VarInsnNode(Opcodes.ISTORE, counter));
    guard.add(again);
    guard.add(new IincInsnNode(counter, 1));
    guard.add(new VarInsnNode(Opcodes.ILOAD, counter));
    guard.add(new LdcInsnNode(TURNS));
    guard.add(new JumpInsnNode(Opcodes.IF_ICMPLE, body));
    guard.add(new TypeInsnNode(Opcodes.NEW, EXCEPTION));
    guard.add(new InsnNode(Opcodes.DUP));
    guard.add(new LdcInsnNode(message));
    guard.add(
        new MethodInsnNode(Opcodes.INVOKESPECIAL, EXCEPTION, "<init>", "(Ljava/lang/String;)V"));
    guard.add(new InsnNode(Opcodes.ATHROW));
    guard.add(body);
    if (first instanceof LabelNode) {
      method.instructions.insert(first, guard);
    } else {
      method.instructions.insertBefore(first, guard);
    }
  }

  private static void retarget(AbstractInsnNode instruction, UnaryOperator<LabelNode> change) {
    if (instruction instanceof JumpInsnNode jump) {
      jump.label = change.apply(jump.label);
    } else if (instruction instanceof TableSwitchInsnNode table) {
      table.labels.replaceAll(change);
      table.dflt = change.apply(table.dflt);
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      lookup.labels.replaceAll(change);
      lookup.dflt = change.apply(lookup.dflt);
    }
  }

  /** Returns the source line of the first real instruction at or after a node, or 0. */
  static int line(AbstractInsnNode node) {
    AbstractInsnNode at = node;
    while (at.getOpcode() < 0 && at.getNext() != null) {
      at = at.getNext();
    }
    for (; at != null; at = at.getPrevious()) {
      if (at instanceof LineNumberNode number) {
        return number.line;
      }
    }
    return 0;
  }
}
