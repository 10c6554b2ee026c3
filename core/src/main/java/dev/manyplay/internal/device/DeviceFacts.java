package dev.manyplay.internal.device;

import java.io.Serializable;

/**
 * What is known of a device without opening it.
 *
 * @param id unique on this machine: {@code jvm}, {@code opencl:0}, {@code tornado:1}
 * @param backend {@code jvm}, {@code opencl} or {@code tornado}
 * @param lanes how many lanes fill the device
 * @param reason why the device is left out; empty if it is usable
 */
public record DeviceFacts(
    String id,
    String name,
    String backend,
    String driver,
    boolean gpu,
    int lanes,
    long memoryBytes,
    long maxBufferBytes,
    boolean isolated,
    String reason)
    implements Serializable {

  /** Returns whether a device of this name ends a lane's loops after 65,535 turns in all. */
  public static boolean cutsLoops(String name) {
    return name.startsWith("llvmpipe");
  }

  public boolean usable() {
    return reason.isEmpty();
  }

  /** Returns the most rollouts, or steps of a game, for a lane's launch, however quick it is. */
  public int mostPerLane() {
    return cutsLoops(name) ? 16 : 1 << 24;
  }
}
