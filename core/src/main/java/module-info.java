import org.jspecify.annotations.NullMarked;

/** Monte-Carlo rollouts, tree search, matches and crowds on every device, with the same bits. */
@NullMarked
@SuppressWarnings("module") // The TornadoVM plug-in is built after this module.
module dev.manyplay {
  requires transitive org.jspecify;
  requires com.grack.nanojson;
  requires jdk.unsupported;
  requires jocl;
  requires org.eclipse.collections.api;
  requires org.eclipse.collections.impl;
  requires org.objectweb.asm.tree;

  exports dev.manyplay;
  exports dev.manyplay.arena;
  exports dev.manyplay.games;
  exports dev.manyplay.learn;
  exports dev.manyplay.search;
  exports dev.manyplay.swarm;
  exports dev.manyplay.internal.device to
      dev.manyplay.tornado;
  exports dev.manyplay.internal.device.worker to
      dev.manyplay.tornado;
  exports dev.manyplay.internal.ir to
      dev.manyplay.tornado;

  uses dev.manyplay.internal.device.Backend;
}
