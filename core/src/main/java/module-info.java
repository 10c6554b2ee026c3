import org.jspecify.annotations.NullMarked;

/** Monte-Carlo rollouts, tree search, matches and crowds on every device, with the same bits. */
@NullMarked
module dev.manyplay {
  requires transitive org.jspecify;
  requires jdk.unsupported;
  requires jocl;
  requires org.eclipse.collections.api;
  requires org.eclipse.collections.impl;
  requires org.objectweb.asm.tree;

  exports dev.manyplay;
  exports dev.manyplay.games;

  uses dev.manyplay.internal.device.Backend;
}
