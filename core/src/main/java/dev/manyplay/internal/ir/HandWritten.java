package dev.manyplay.internal.ir;

import java.io.Serializable;

/**
 * One variant of a kernel that is written in OpenCL C instead of being lowered. Its entry and its
 * arguments are those that the emitter would give the program, and the first lane is always 0.
 *
 * @param name what reports and {@code manyplay.opencl.product} call it
 * @param lanesPerGroup how many lanes the work-items of one group compute together
 */
public record HandWritten(String name, Suits suits, String text, int groupSize, int lanesPerGroup)
    implements Serializable {

  /** The devices for which a variant is chosen. */
  public enum Suits {
    NVIDIA,
    GPU,

    /**
     * Any. The variant has no local memory, needs no alignment beyond its elements', and ignores
     * both the size of a group and surplus work-items.
     */
    ALL
  }

  public int workItems(int lanes) {
    return Math.multiplyExact((lanes - 1) / lanesPerGroup + 1, groupSize);
  }
}
