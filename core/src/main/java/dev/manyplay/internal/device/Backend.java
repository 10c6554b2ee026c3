package dev.manyplay.internal.device;

import java.util.List;

/** A way to reach devices. Plug-ins are found by {@link java.util.ServiceLoader}. Thread-safe. */
public interface Backend {
  String name();

  /** Lists every device, and an unusable entry with its reason for all that is left out. */
  List<Adapter> discover(DeviceSettings settings);
}
