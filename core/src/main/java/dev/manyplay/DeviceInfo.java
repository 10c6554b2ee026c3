package dev.manyplay;

/**
 * A device of this machine, or a platform that was left out.
 *
 * @param id what {@link Devices#of} takes: {@code jvm}, {@code opencl:0}, {@code tornado:1}
 * @param backend {@code jvm}, {@code opencl} or {@code tornado}
 * @param isolated whether its driver lives in a worker process
 * @param reason why it cannot be used; empty if it can
 */
public record DeviceInfo(
    String id,
    String name,
    String backend,
    String driver,
    boolean gpu,
    long memoryBytes,
    boolean isolated,
    String reason) {

  public boolean usable() {
    return reason.isEmpty();
  }
}
