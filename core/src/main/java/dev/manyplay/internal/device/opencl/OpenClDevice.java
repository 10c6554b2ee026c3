package dev.manyplay.internal.device.opencl;

import java.io.Serializable;

/**
 * What a driver says of one device. It is plain data, so a worker can report it.
 *
 * @param index the device's place in its platform, or -1 for a platform that shows none
 * @param uuid in hexadecimal; empty if unknown
 * @param pciAddress domain, bus, device and function; empty if unknown
 * @param reason why it cannot be used; empty if it can
 */
public record OpenClDevice(
    String platform,
    String platformVersion,
    int index,
    String name,
    Vendor vendor,
    String driver,
    boolean gpu,
    DeviceLimits limits,
    FloatSupport arithmetic,
    String uuid,
    String pciAddress,
    String reason)
    implements Serializable {

  public record DeviceLimits(
      int computeUnits, int groupSize, long memoryBytes, long bufferBytes, long localBytes)
      implements Serializable {}

  public record FloatSupport(boolean doubles, boolean denormals, boolean roundedDivision)
      implements Serializable {}

  /** Stands for a platform or driver that has no device to show. */
  public static OpenClDevice absent(String platform, String reason) {
    return new OpenClDevice(
        platform,
        "",
        -1,
        platform,
        Vendor.OTHER,
        "",
        false,
        new DeviceLimits(0, 0, 0, 0, 0),
        new FloatSupport(false, false, false),
        "",
        "",
        reason);
  }

  public OpenClDevice leftOut(String why) {
    return new OpenClDevice(
        platform,
        platformVersion,
        index,
        name,
        vendor,
        driver,
        gpu,
        limits,
        arithmetic,
        uuid,
        pciAddress,
        why);
  }

  public boolean usable() {
    return reason.isEmpty();
  }

  boolean nvidia() {
    return gpu && platform.startsWith("NVIDIA");
  }

  /** Names the device and its driver version alike in every process. */
  public String identity() {
    return String.join("|", platform, Integer.toString(index), name, driver, pciAddress);
  }

  /**
   * Returns whether another platform's device is, or may be, the same card. Names prove nothing.
   */
  public boolean sameCard(OpenClDevice other) {
    return gpu
        && other.gpu
        && !(platform.equals(other.platform) && driver.equals(other.driver))
        && ((vendor != Vendor.OTHER && vendor == other.vendor && (anonymous() || other.anonymous()))
            || (!uuid.isEmpty() && uuid.equals(other.uuid))
            || (!pciAddress.isEmpty() && pciAddress.equals(other.pciAddress)));
  }

  /** Microsoft's layer shows every card of the machine again, and tells only its vendor. */
  private boolean anonymous() {
    return platform.equals("OpenCLOn12") && uuid.isEmpty() && pciAddress.isEmpty();
  }

  /** Returns all that a built program depends on, besides its source and options. */
  String compilerIdentity() {
    return String.join("|", platform, platformVersion, name, driver);
  }
}
