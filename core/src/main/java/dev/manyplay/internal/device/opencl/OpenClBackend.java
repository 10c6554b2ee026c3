package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Backend;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.LeftOut;
import dev.manyplay.internal.device.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Every OpenCL device of the machine, through JOCL. */
public final class OpenClBackend implements Backend {
  public static final String NAME = "opencl";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Adapter> discover(DeviceSettings settings) {
    List<Adapter> adapters = new ArrayList<>();
    for (OpenClDevice device : Roster.arrange(Platforms.loaded().devices())) {
      DeviceFacts facts =
          new DeviceFacts(
              NAME + ":" + adapters.size(),
              device.name(),
              NAME,
              (device.platform() + " " + device.driver()).strip(),
              device.gpu(),
              Tuning.lanes(device),
              device.limits().memoryBytes(),
              device.limits().bufferBytes(),
              false,
              device.reason());
      adapters.add(
          device.usable()
              ? new InProcess(facts, device.identity(), settings.cacheFolder())
              : new LeftOut(facts));
    }
    return adapters;
  }

  private record InProcess(DeviceFacts facts, String identity, Path cacheFolder)
      implements Adapter {
    @Override
    public Session open() {
      return OpenClSession.open(identity, cacheFolder);
    }
  }
}
