package dev.manyplay.internal.compiler.bytecode;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** A method's basic blocks, numbered in code order, and its loops. Handlers are not followed. */
public final class FlowGraph {
  private final List<List<AbstractInsnNode>> blocks = new ArrayList<>();
  private final Map<LabelNode, Integer> blockAt = new HashMap<>();
  private final List<List<Integer>> successors = new ArrayList<>();
  private final List<List<Integer>> predecessors = new ArrayList<>();
  private final List<Integer> order;
  private final int[] rank;

  FlowGraph(MethodNode method) {
    split(method);
    for (int block = 0; block < blocks.size(); block++) {
      TreeSet<Integer> next = new TreeSet<>();
      labels(last(block)).forEach(label -> next.add(blockAt(label)));
      if (fallsThrough(last(block)) && block + 1 < blocks.size()) {
        next.add(block + 1);
      }
      successors.add(List.copyOf(next));
      predecessors.add(new ArrayList<>());
    }
    order = reversePostOrder(successors);
    rank = new int[blocks.size()];
    for (int i = 0; i < order.size(); i++) {
      int block = order.get(i);
      rank[block] = i;
      successors.get(block).forEach(next -> predecessors.get(next).add(block));
    }
  }

  private void split(MethodNode method) {
    Set<LabelNode> targets = new HashSet<>();
    method.instructions.forEach(instruction -> targets.addAll(labels(instruction)));
    boolean ended = true;
    for (AbstractInsnNode instruction : method.instructions) {
      if (ended || targets.contains(instruction)) {
        blocks.add(new ArrayList<>());
      }
      blocks.get(blocks.size() - 1).add(instruction);
      if (instruction instanceof LabelNode label) {
        blockAt.put(label, blocks.size() - 1);
      }
      ended = !labels(instruction).isEmpty() || !fallsThrough(instruction);
    }
  }

  /** Orders what node 0 reaches so that only back edges point backwards, near to code order. */
  public static List<Integer> reversePostOrder(List<List<Integer>> ascendingSuccessors) {
    List<Integer> order = new ArrayList<>();
    int[] visitedEdges = new int[ascendingSuccessors.size()];
    BitSet seen = new BitSet();
    Deque<Integer> path = new ArrayDeque<>(List.of(0));
    seen.set(0);
    while (!path.isEmpty()) {
      int node = path.element();
      List<Integer> next = ascendingSuccessors.get(node);
      if (visitedEdges[node] == next.size()) {
        order.add(path.pop());
      } else {
        int successor = next.get(next.size() - ++visitedEdges[node]);
        if (!seen.get(successor)) {
          seen.set(successor);
          path.push(successor);
        }
      }
    }
    Collections.reverse(order);
    return order;
  }

  static List<LabelNode> labels(AbstractInsnNode instruction) {
    List<LabelNode> labels = new ArrayList<>();
    if (instruction instanceof JumpInsnNode jump) {
      labels.add(jump.label);
    } else if (instruction instanceof TableSwitchInsnNode table) {
      labels.addAll(table.labels);
      labels.add(table.dflt);
    } else if (instruction instanceof LookupSwitchInsnNode lookup) {
      labels.addAll(lookup.labels);
      labels.add(lookup.dflt);
    }
    return labels;
  }

  static boolean fallsThrough(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    return opcode != Opcodes.ATHROW && (opcode < Opcodes.GOTO || opcode > Opcodes.RETURN);
  }

  public static boolean isReturn(AbstractInsnNode instruction) {
    return instruction.getOpcode() >= Opcodes.IRETURN && instruction.getOpcode() <= Opcodes.RETURN;
  }

  public int size() {
    return blocks.size();
  }

  /** Returns the reachable blocks in reverse post-order. */
  public List<Integer> order() {
    return order;
  }

  public List<AbstractInsnNode> instructions(int block) {
    return blocks.get(block);
  }

  public AbstractInsnNode last(int block) {
    return blocks.get(block).get(blocks.get(block).size() - 1);
  }

  public int blockAt(LabelNode label) {
    return Objects.requireNonNull(blockAt.get(label));
  }

  List<Integer> successors(int block) {
    return successors.get(block);
  }

  List<Integer> predecessors(int block) {
    return predecessors.get(block);
  }

  public boolean isBackEdge(int from, int to) {
    return rank[to] <= rank[from];
  }

  /** Returns the blocks that jump back to a block; none unless it heads a loop. */
  List<Integer> latches(int header) {
    return predecessors(header).stream().filter(from -> isBackEdge(from, header)).toList();
  }

  /** Returns the blocks of the loop that a block heads; none if it heads no loop. */
  BitSet loop(int header) {
    List<Integer> latches = latches(header);
    BitSet body = reaching(latches, block -> block != header);
    body.set(header, !latches.isEmpty());
    return body;
  }

  /** Returns the passable blocks from which a path of passable blocks leads to one of the ends. */
  BitSet reaching(List<Integer> ends, IntPredicate passable) {
    BitSet found = new BitSet();
    Deque<Integer> pending = new ArrayDeque<>(ends);
    while (!pending.isEmpty()) {
      int block = pending.remove();
      if (!found.get(block) && passable.test(block)) {
        found.set(block);
        pending.addAll(predecessors(block));
      }
    }
    return found;
  }

  /** Returns the local of each assignment in some blocks. */
  List<Integer> localsWritten(BitSet within) {
    List<Integer> locals = new ArrayList<>();
    for (int block : within.stream().toArray()) {
      for (AbstractInsnNode instruction : instructions(block)) {
        if (instruction instanceof VarInsnNode local && local.getOpcode() >= Opcodes.ISTORE) {
          locals.add(local.var);
        } else if (instruction instanceof IincInsnNode step) {
          locals.add(step.var);
        }
      }
    }
    return locals;
  }

  /** Returns whether each loop is entered through its header alone, as Java's always are. */
  boolean isReducible() {
    return order.stream().noneMatch(header -> header != 0 && loop(header).get(0));
  }
}
