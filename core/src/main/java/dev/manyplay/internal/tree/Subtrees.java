package dev.manyplay.internal.tree;

/** Moves the part of a tree that is still of use into words of its own. Host only. */
public final class Subtrees {
  private Subtrees() {}

  /**
   * Makes {@code to} a copy of the subtree under {@code node}, with siblings side by side. Its
   * words must be as many as {@code from} uses, and no leaf may be pending.
   */
  public static void copy(Tree from, int node, Tree to, int capacity) {
    int[] source = from.words;
    int[] target = to.words;
    int nodeWords = to.shape.nodeWords;
    to.clear(capacity);
    System.arraycopy(source, node, target, to.root, nodeWords);
    target[to.root + Tree.PARENT] = Tree.NONE;
    target[to.root + Tree.SIBLING] = Tree.NONE;
    int free = to.root + nodeWords;
    // The copied nodes are the queue of a breadth-first walk: each still points at old children.
    for (int parent = to.root; parent < free; parent += nodeWords) {
      // What is slow depends on the root.
      target[parent + Tree.INFO] &= ~Tree.SLOW;
      int link = parent + Tree.CHILD;
      for (int child = target[link]; child != Tree.NONE; child = from.sibling(child)) {
        System.arraycopy(source, child, target, free, nodeWords);
        target[free + Tree.PARENT] = parent;
        target[link] = free;
        link = free + Tree.SIBLING;
        free += nodeWords;
      }
    }
    target[to.base + Tree.FREE] = free;
  }
}
