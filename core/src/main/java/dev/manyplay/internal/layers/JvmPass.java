package dev.manyplay.internal.layers;

import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.kernel.LaunchProof;
import java.lang.ref.WeakReference;

/**
 * One thread's runner of a {@link LayerKernel} on the JVM. It may keep the weights in the form that
 * {@link RowSums} needs, and looks for changes once in each launch.
 */
abstract class JvmPass implements JvmKernel.Runner {
  private WeakReference<Object[]> launch = new WeakReference<>(null);

  /** The batch of the current launch. */
  BatchLayout batch = new BatchLayout(new NetworkShape(64, 64, 0, 64), 0, 1);

  HostLayers.RowState state = new HostLayers.RowState(batch.shape());

  @Override
  public final void run(int from, int to, Object[] buffers) {
    if (!launch.refersTo(buffers)) {
      BatchLayout next = BatchLayout.of((int[]) buffers[1]);
      if (!next.shape().equals(batch.shape())) {
        state = new HostLayers.RowState(next.shape());
      }
      batch = next;
      beginLaunch(buffers);
      launch = new WeakReference<>(buffers);
    }
    for (int lane = from; lane < to; lane++) {
      runLane(lane, buffers);
      LaunchProof.sign(lane, (int[]) buffers[0]);
    }
  }

  abstract void beginLaunch(Object[] buffers);

  abstract void runLane(int lane, Object[] buffers);
}
