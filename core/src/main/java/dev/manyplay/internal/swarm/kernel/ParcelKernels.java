package dev.manyplay.internal.swarm.kernel;

import static dev.manyplay.internal.swarm.kernel.Layout.putReal;
import static dev.manyplay.internal.swarm.kernel.Layout.real;

import dev.manyplay.internal.kernel.Atomics;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.kernel.LaunchLog;
import dev.manyplay.internal.kernel.Terminates;
import dev.manyplay.internal.swarm.kernel.Layout.Control;
import dev.manyplay.internal.swarm.kernel.Layout.Motion;
import dev.manyplay.internal.swarm.kernel.Layout.Parcel;

/**
 * Carries agents between regions. Migrants and ghosts travel alike: the receiver tells them apart
 * by where they stand.
 */
@Terminates
public final class ParcelKernels {
  private ParcelKernels() {}

  /** A lane is a slot. Packs the agents just moved that are outside the private interval. */
  @Kernel
  public static void pack(int lane, @FaultFlag int[] control, float[] motion, int[] parcels) {
    LaunchLog.sign(lane, control);
    int at = lane * Motion.WORDS;
    if (motion[at + Motion.X] == Motion.ABSENT) {
      return;
    }
    float along = motion[at + control[Control.AXIS]];
    if (along <= real(control, Control.PRIVATE_FROM)
        || along >= real(control, Control.PRIVATE_TO)) {
      int parcel = Atomics.add(control, Control.PARCELS, 1) * Parcel.WORDS;
      parcels[parcel + Parcel.SLOT] = lane;
      for (int i = 0; i < Motion.WORDS; i++) {
        putReal(parcels, parcel + Parcel.MOTION + i, motion[at + i]);
      }
    }
  }

  /** A lane is a parcel. */
  @Kernel
  public static void unpack(int lane, @FaultFlag int[] control, int[] parcels, float[] motion) {
    LaunchLog.sign(lane, control);
    int parcel = lane * Parcel.WORDS;
    int at = parcels[parcel + Parcel.SLOT] * Motion.WORDS;
    for (int i = 0; i < Motion.WORDS; i++) {
      motion[at + i] = real(parcels, parcel + Parcel.MOTION + i);
    }
  }
}
