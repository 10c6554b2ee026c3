package dev.manyplay.internal.device;

/** A device that discovery found, or a platform that it left out. Holds no native resource. */
public interface Adapter {
  DeviceFacts facts();

  /** Opens a usable device, on the thread that will own the session. */
  Session open();
}
