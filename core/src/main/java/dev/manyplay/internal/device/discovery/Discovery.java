package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Backend;
import dev.manyplay.internal.device.DeviceSettings;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** Finds backends by name, and their devices. Thread-safe. */
public final class Discovery {
  private Discovery() {}

  /**
   * Lists a backend's devices, and an unusable entry with its reason for all that is left out.
   *
   * @throws IllegalArgumentException if there is no such backend; the message says what to install
   */
  public static List<Adapter> discover(String backend, DeviceSettings settings) {
    if (backend.equals(OpenClBackend.NAME)) {
      return new OpenClBackend().discover(settings);
    }
    Backend plugIn = plugIns().get(backend);
    if (plugIn != null) {
      return plugIn.discover(settings);
    }
    if (backend.equals("tornado")) {
      throw new IllegalArgumentException(
          "the tornado backend is not installed: install the TornadoVM SDK, build the"
              + " tornado-kernels module and put its jar on the class path (see"
              + " docs/tornadovm.md), or use the built-in opencl backend");
    }
    throw new IllegalArgumentException(
        "there is no backend '" + backend + "'; choose from " + String.join(", ", backends()));
  }

  /** Returns the names that {@link #discover} accepts, the built-in one first. */
  public static List<String> backends() {
    List<String> names = new ArrayList<>(List.of(OpenClBackend.NAME));
    names.addAll(plugIns().keySet());
    return names;
  }

  private static Map<String, Backend> plugIns() {
    Map<String, Backend> found = new LinkedHashMap<>();
    for (Backend backend : ServiceLoader.load(Backend.class, Discovery.class.getClassLoader())) {
      found.putIfAbsent(backend.name(), backend);
    }
    return found;
  }
}
