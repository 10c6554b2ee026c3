package dev.manyplay.internal.tornado.sdk;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.LeftOut;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.tornado.TornadoBackend;
import dev.manyplay.internal.tornado.TornadoDriver;
import dev.manyplay.internal.tornado.WorkFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import uk.ac.manchester.tornado.api.TornadoRuntime;
import uk.ac.manchester.tornado.api.common.TornadoDevice;
import uk.ac.manchester.tornado.api.enums.TornadoVMBackendType;
import uk.ac.manchester.tornado.api.runtime.TornadoRuntimeProvider;

/** Lists and opens the devices of TornadoVM's runtime, numbered in its order. */
public final class SdkDriver implements TornadoDriver {
  private final List<TornadoDevice> devices = new ArrayList<>();

  public SdkDriver() {
    TornadoRuntime runtime = TornadoRuntimeProvider.getTornadoRuntime();
    for (int backend = 0; backend < runtime.getNumBackends(); backend++) {
      devices.addAll(runtime.getBackend(backend).getAllDevices());
    }
  }

  @Override
  public List<DeviceFacts> devices() {
    List<DeviceFacts> facts = new ArrayList<>();
    for (TornadoDevice device : devices) {
      String id = id(facts.size());
      String name = device.getPhysicalDevice().getDeviceName();
      TornadoVMBackendType backend = device.getTornadoVMBackend();
      String reason = "only TornadoVM's OpenCL backend is supported, and this is " + backend;
      facts.add(
          backend == TornadoVMBackendType.OPENCL
              ? new SdkDevice(device).facts(id)
              : LeftOut.of(id, name, TornadoBackend.NAME, reason).facts());
    }
    return facts;
  }

  @Override
  public Session open(String id, Path folder) {
    for (int i = 0; i < devices.size(); i++) {
      if (id(i).equals(id)) {
        return new SdkSession(new SdkDevice(devices.get(i)), new WorkFolder(folder));
      }
    }
    throw new DeviceException(DeviceException.Reason.LOST, "TornadoVM no longer lists " + id);
  }

  private static String id(int index) {
    return TornadoBackend.NAME + ":" + index;
  }
}
