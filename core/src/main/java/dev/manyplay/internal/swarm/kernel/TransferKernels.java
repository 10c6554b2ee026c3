package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Atomics;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Body;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Probe;
import dev.manyplay.internal.swarm.kernel.Layout.TraitEdit;
import dev.manyplay.internal.swarm.kernel.Layout.Traits;

/** Arranges what passes between the host and a device, so that no more of it travels than must. */
@Terminates
public final class TransferKernels {
  private TransferKernels() {}

  /** A lane is an edit. No two name one slot. */
  @Kernel
  public static void edit(int lane, @FaultFlag int[] control, int[] edits, int[] traits) {
    LaunchProof.sign(lane, control);
    int at = edits[lane * TraitEdit.WORDS + TraitEdit.SLOT] * Traits.WORDS;
    for (int i = 0; i < Traits.WORDS; i++) {
      traits[at + i] = edits[lane * TraitEdit.WORDS + TraitEdit.TRAITS + i];
    }
  }

  /** A lane is a slot. Keeps its position or its velocity. */
  @Kernel
  public static void select(int lane, @FaultFlag int[] control, float[] motion, float[] pairs) {
    LaunchProof.sign(lane, control);
    int at = lane * Motion.WORDS + control[Control.PAIR];
    pairs[2 * lane] = motion[at];
    pairs[2 * lane + 1] = motion[at + 1];
  }

  /** A lane is a word. */
  @Kernel
  public static void copy(int lane, @FaultFlag int[] control, float[] from, float[] to) {
    LaunchProof.sign(lane, control);
    to[lane] = from[lane];
  }

  /** A lane is a place in grid order. It looks at every agent, and so does not trust the grid. */
  @Kernel
  public static void probe(
      int lane,
      @FaultFlag int[] control,
      int[] starts,
      int[] order,
      float[] points,
      int[] bodies,
      float[] motion,
      int[] probes) {
    LaunchProof.sign(lane, control);
    if (lane >= starts[control[Control.BUCKETS]]) {
      return;
    }
    int centre = control[Control.PROBE_PLACE];
    float reach = real(control, Control.PROBE_REACH);
    float x = points[2 * lane];
    float y = points[2 * lane + 1];
    if (Math.abs(x - points[2 * centre]) > reach || Math.abs(y - points[2 * centre + 1]) > reach) {
      return;
    }
    int at = Atomics.add(control, Control.PROBED, 1) * Probe.WORDS;
    if (at < probes.length) {
      int body = lane * Body.WORDS;
      boolean moved = bodies[body + Body.SLOT] >= 0;
      probes[at + Probe.SLOT] = order[lane];
      probes[at + Probe.MOVED] = moved ? 1 : 0;
      probes[at + Probe.WISH_X] = bodies[body + Body.WISH_X];
      probes[at + Probe.WISH_Y] = bodies[body + Body.WISH_Y];
      putReal(probes, at + Probe.BEFORE + Motion.X, x);
      putReal(probes, at + Probe.BEFORE + Motion.Y, y);
      probes[at + Probe.BEFORE + Motion.VX] = bodies[body + Body.VX];
      probes[at + Probe.BEFORE + Motion.VY] = bodies[body + Body.VY];
      for (int i = 0; i < Motion.WORDS; i++) {
        putReal(probes, at + Probe.AFTER + i, motion[order[lane] * Motion.WORDS + i]);
      }
    }
  }
}
