package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Atomics;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchProof;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.PackedAgent;

/**
 * Carries agents between subdomains. Migrants and ghosts travel alike: the receiver tells them
 * apart by where they stand.
 */
@Terminates
public final class ExchangeKernels {
  private ExchangeKernels() {}

  /** A lane is a slot. Packs the agents just moved that are outside the private interval. */
  @Kernel
  public static void pack(int lane, @FaultFlag int[] control, float[] motion, int[] packed) {
    LaunchProof.sign(lane, control);
    int at = lane * Motion.WORDS;
    if (motion[at + Motion.X] == Motion.ABSENT) {
      return;
    }
    float along = motion[at + control[Control.AXIS]];
    if (along <= real(control, Control.PRIVATE_FROM)
        || along >= real(control, Control.PRIVATE_TO)) {
      int entry = Atomics.add(control, Control.PACKED, 1) * PackedAgent.WORDS;
      packed[entry + PackedAgent.SLOT] = lane;
      for (int i = 0; i < Motion.WORDS; i++) {
        putReal(packed, entry + PackedAgent.MOTION + i, motion[at + i]);
      }
    }
  }

  /** A lane is a packed agent. */
  @Kernel
  public static void unpack(int lane, @FaultFlag int[] control, int[] packed, float[] motion) {
    LaunchProof.sign(lane, control);
    int entry = lane * PackedAgent.WORDS;
    int at = packed[entry + PackedAgent.SLOT] * Motion.WORDS;
    for (int i = 0; i < Motion.WORDS; i++) {
      motion[at + i] = real(packed, entry + PackedAgent.MOTION + i);
    }
  }
}
