package dev.manyplay.internal.engine;

import dev.manyplay.Game;
import dev.manyplay.internal.game.LoadedGame;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.state.DeepCopier;
import dev.manyplay.internal.state.GraphCopier;
import dev.manyplay.internal.state.Positions;
import dev.manyplay.internal.state.SnapshotCodec;
import dev.manyplay.internal.state.StateCodec;
import dev.manyplay.internal.state.StateLayout;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A kernel for positions of one class, layout and shared contents; or, on snapshots, for any
 * positions of one class. Thread-safe.
 */
public final class GameKernel {
  final Compilation compilation;

  private final StateCodec layout;
  private final Function<Game, Object[]> workspaces;
  private final boolean rigid;
  private @Nullable GameKernel onSnapshots;
  private final Game prototype;
  private final Queue<JvmKernel.Runner> idleRunners = new ConcurrentLinkedQueue<>();
  private volatile boolean warm;

  GameKernel(
      Compilation compilation,
      Game prototype,
      StateCodec layout,
      Function<Game, Object[]> workspaces) {
    this.compilation = compilation;
    this.prototype = prototype;
    this.layout = layout;
    this.workspaces = workspaces;
    rigid =
        usesSnapshots()
            || (Positions.isRigid(prototype)
                && ((StateLayout) layout).staticsIn(prototype).isEmpty());
  }

  /** Returns a kernel that runs on the JVM only, whatever its positions hold. */
  static GameKernel onSnapshots(
      Compilation method,
      Game position,
      Function<Game, Object[]> workspaces,
      List<String> problems) {
    Game prototype = DeepCopier.copy(position);
    return new GameKernel(
        method.unlowered(
            () -> workspaces.apply(new LoadedGame(DeepCopier.copySnapshot(prototype))), problems),
        prototype,
        SnapshotCodec.of(prototype),
        workspaces);
  }

  public boolean usesSnapshots() {
    return layout instanceof SnapshotCodec;
  }

  /** Returns whether {@link #settled} returns at once. */
  public boolean isSettled() {
    return rigid || compilation.isDone();
  }

  /**
   * Returns this kernel, or one on snapshots if the compiler refuses the rules, which then may
   * change or read more than the layout holds.
   */
  public GameKernel settled() {
    return rigid || image().isLowered() ? this : toSnapshots(image().problems());
  }

  /** Returns this kernel in a form that can exchange packed states with another. */
  public GameKernel alongside(GameKernel other) {
    return other.usesSnapshots() && !usesSnapshots() ? toSnapshots(other.image().problems()) : this;
  }

  private synchronized GameKernel toSnapshots(List<String> problems) {
    if (onSnapshots == null) {
      onSnapshots = onSnapshots(compilation, prototype, workspaces, problems);
    }
    return onSnapshots;
  }

  /** Returns the kernel, which the first call compiles if devices can run it. */
  public KernelImage image() {
    return compilation.imageOrPlain();
  }

  public StateCodec layout() {
    return layout;
  }

  /** Returns a private copy of such a position, which nobody may change. */
  public Game prototype() {
    return prototype;
  }

  /** Returns a new position of the user's own classes, from a packed state. */
  public Game unpack(int[] words, int at) {
    if (layout instanceof SnapshotCodec snapshots) {
      return (Game) snapshots.unpack(words, at);
    }
    StateLayout fields = (StateLayout) layout;
    Game position = GraphCopier.copy(prototype, fields.ownObjects(prototype));
    fields.unpack(words, at, position);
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
