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

  public boolean usable() {
    return reason.isEmpty();
  }
}
