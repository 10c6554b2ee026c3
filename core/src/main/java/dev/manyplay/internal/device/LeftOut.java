package dev.manyplay.internal.device;

/** A platform or device that discovery leaves out; its facts give the reason. */
public record LeftOut(DeviceFacts facts) implements Adapter {
  /** Describes something that has no devices to show, such as a driver that does not load. */
  public static LeftOut of(String id, String name, String backend, String reason) {
    return new LeftOut(new DeviceFacts(id, name, backend, "", false, 0, 0, 0, false, reason));
  }

  @Override
  public Session open() {
    throw new DeviceException(
        DeviceException.Reason.UNSUPPORTED, facts.id() + " is not usable: " + facts.reason());
  }
}
