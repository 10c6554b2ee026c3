package dev.manyplay.internal.compiler.bytecode;

import dev.manyplay.internal.kernel.Folded;
import dev.manyplay.internal.state.Bounds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A method with its loop limits, and what lowering needs to know of its blocks. Read-only. */
public final class MethodBody {
  /**
   * A loop, kept at its header.
   *
   * @param written the locals that it assigns
   * @param counted whether it ends soon whatever the data
   */
  public record Loop(BitSet written, boolean counted) {}

  private final ClassFile owner;
  private final MethodNode method;
  private final FlowGraph graph;
  private final BitSet returning;
  private final List<BitSet> live = new ArrayList<>();
  private final @Nullable Loop[] loops;
  private final int[] firstLines;
  private final boolean reducible;

  MethodBody(ClassFile owner, MethodNode method) {
    this.owner = owner;
    this.method = method;
    if (method.instructions.size() == 0) {
      // Callers refuse a method without code; a body keeps the analysis uniform.
      method.visitInsn(Opcodes.ATHROW);
    }
    CollectionCalls.substitute(
        owner,
        method,
        Map.of(),
        (place, declared) -> declared == Bounds.MISSING ? CollectionCalls.UNKNOWN : declared);
    LoopLimits.add(owner, method);
    graph = new FlowGraph(method);
    reducible = graph.isReducible();
    loops = new Loop[graph.size()];
    firstLines = new int[graph.size()];
    for (int block : graph.order()) {
      firstLines[block] = LoopLimits.line(graph.instructions(block).get(0));
      BitSet body = graph.loop(block);
      if (!body.isEmpty()) {
        BitSet written = new BitSet();
        graph.localsWritten(body).forEach(written::set);
        loops[block] = new Loop(written, CountedLoops.isCounted(graph, block));
      }
    }
    List<Integer> exits =
        graph.order().stream().filter(b -> FlowGraph.isReturn(graph.last(b))).toList();
    returning =
        graph.reaching(exits, b -> graph.instructions(b).stream().noneMatch(this::onlyThrows));
    findLiveLocals();
  }

  /** Spots {@code fail("bad " + move)}, whose argument would otherwise be refused. */
  private boolean onlyThrows(AbstractInsnNode instruction) {
    if (!(instruction instanceof MethodInsnNode call)
        || !call.desc.contains("Ljava/lang/String;")
        || !call.owner.equals(Type.getInternalName(owner.type()))) {
      return false;
    }
    int flags = owner.access(call.name, call.desc);
    if (flags < 0
        || (flags & Opcodes.ACC_NATIVE) != 0
        || (flags & (Opcodes.ACC_STATIC | Opcodes.ACC_PRIVATE)) == 0) {
      return false;
    }
    MethodNode callee = owner.parse(call.name + call.desc).methods.get(0);
    return Arrays.stream(callee.instructions.toArray()).noneMatch(FlowGraph::isReturn);
  }

  private void findLiveLocals() {
    for (int block = 0; block < graph.size(); block++) {
      live.add(new BitSet());
    }
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int i = graph.order().size() - 1; i >= 0; i--) {
        int block = graph.order().get(i);
        BitSet now = liveOnEntry(block);
        changed |= !now.equals(live.set(block, now));
      }
    }
  }

  private BitSet liveOnEntry(int block) {
    BitSet locals = new BitSet();
    if (alwaysThrows(block)) {
      return locals;
    }
    graph.successors(block).forEach(next -> locals.or(live.get(next)));
    List<AbstractInsnNode> code = graph.instructions(block);
    for (int i = code.size() - 1; i >= 0; i--) {
      if (code.get(i) instanceof VarInsnNode local) {
        locals.set(local.var, local.getOpcode() < Opcodes.ISTORE);
      } else if (code.get(i) instanceof IincInsnNode step) {
        locals.set(step.var);
      }
    }
    return locals;
  }

  public ClassFile owner() {
    return owner;
  }

  public String name() {
    return method.name;
  }

  public int maxLocals() {
    return method.maxLocals;
  }

  public FlowGraph graph() {
    return graph;
  }

  /** Returns whether no path from a block returns, so that a device need not run it. */
  public boolean alwaysThrows(int block) {
    return !returning.get(block);
  }

  public boolean isLive(int block, int local) {
    return live.get(block).get(local);
  }

  public @Nullable Loop loopAt(int block) {
    return loops[block];
  }

  public int firstLine(int block) {
    return firstLines[block];
  }

  /** Returns what its {@code @AtMost} says, or {@link Bounds#MISSING}. */
  public int bound() {
    return CollectionCalls.boundOf(method);
  }

  public boolean isFolded() {
    return LoopLimits.isAnnotated(method, Folded.class);
  }

  public boolean isNative() {
    return (method.access & (Opcodes.ACC_NATIVE | Opcodes.ACC_ABSTRACT)) != 0;
  }

  public boolean isReducible() {
    return reducible;
  }

  /** Returns the line of the first {@code try} or {@code synchronized}, or -1. */
  public int handlerLine() {
    return method.tryCatchBlocks.stream()
        .filter(block -> !wrapsForPattern(block))
        .mapToInt(block -> LoopLimits.line(block.start))
        .findFirst()
        .orElse(-1);
  }

  /**
   * A record pattern catches what an accessor throws only to throw again, which ends a rollout too.
   */
  private static boolean wrapsForPattern(TryCatchBlockNode block) {
    boolean wraps = false;
    for (AbstractInsnNode at = block.handler; at != null; at = at.getNext()) {
      if (at.getOpcode() == Opcodes.ATHROW) {
        return wraps;
      } else if (at.getOpcode() >= Opcodes.IFEQ && at.getOpcode() <= Opcodes.RETURN) {
        return false;
      }
      wraps |= at instanceof TypeInsnNode made && made.desc.equals("java/lang/MatchException");
    }
    return false;
  }

  /**
   * Returns whether the compiler wrote the method: a lambda's body, a bridge or a record's {@code
   * equals}.
   */
  public boolean isGenerated() {
    return (method.access & Opcodes.ACC_SYNTHETIC) != 0
        || (owner.type().isRecord()
            && method.name.equals("equals")
            && (method.access & Opcodes.ACC_FINAL) != 0);
  }

  public boolean isStatic() {
    return (method.access & Opcodes.ACC_STATIC) != 0;
  }

  public String descriptor() {
    return method.desc;
  }
}
