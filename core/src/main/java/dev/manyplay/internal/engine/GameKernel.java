package dev.manyplay.internal.engine;

import dev.manyplay.Game;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.state.GraphCopier;
import dev.manyplay.internal.state.StateLayout;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A kernel for positions of one class, layout and shared contents. Thread-safe. */
public final class GameKernel {
  final Compilation compilation;

  private final StateLayout layout;
  private final Game prototype;
  private final Queue<JvmKernel.Runner> idleRunners = new ConcurrentLinkedQueue<>();
  private volatile boolean warm;

  GameKernel(Compilation compilation, Game prototype) {
    this.compilation = compilation;
    this.prototype = prototype;
    layout = StateLayout.of(prototype);
  }

  /** Returns the kernel, which the first call compiles. */
  public KernelImage image() {
    return compilation.compiled().image();
  }

  public StateLayout layout() {
    return layout;
  }

  /** Returns a private copy of such a position, which nobody may change. */
  public Game prototype() {
    return prototype;
  }

  /** Returns a new position of the user's own classes, from a packed state. */
  public Game unpack(int[] words, int at) {
    Game position = GraphCopier.copyState(prototype);
    layout.unpack(words, at, position);
    return position;
  }

  /** Runs lanes on the calling thread, as {@link JvmKernel.Runner#run} does. */
  public void runOnHost(int from, int to, Object... buffers) {
    JvmKernel.Runner idle = idleRunners.poll();
    JvmKernel.Runner runner = idle == null ? image().jvm().newRunner() : idle;
    try {
      runner.run(from, to, buffers);
    } finally {
      idleRunners.add(runner);
    }
  }

  /** Loads the classes that {@link #runOnHost} needs, unless that has been done. */
  public void warmHost() {
    if (!warm) {
      warm = true;
      idleRunners.add(image().jvm().newRunner());
    }
  }

  boolean suits(Game position) {
    return layout.fits(position) && layout.sharedDifference(prototype, position) == null;
  }
}
