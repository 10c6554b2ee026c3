package dev.manyplay.games;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.testing.TestDevices;

/** Opens an engine on one device. */
final class TestEngines {
  private TestEngines() {}

  static Engine on(Adapter device) {
    String backend = device.facts().backend();
    return Engine.builder()
        .backend(backend.equals("jvm") ? "opencl" : backend)
        .devices(Devices.of(device.facts().id()))
        .cacheFolder(TestDevices.cacheFolder())
        .open();
  }
}
