package dev.manyplay.internal.tornado;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.Session;
import java.nio.file.Path;
import java.util.List;

/** The part of this module that is compiled against the SDK. Only workers load it. */
public interface TornadoDriver {
  String CLASS_NAME = "dev.manyplay.internal.tornado.sdk.SdkDriver";

  /** In a worker, {@link Session#compiler} appends this and the reason for a prebuilt task. */
  String BECAUSE = ", because ";

  List<DeviceFacts> devices();

  /** Opens a device. Generated files go in {@code folder}, which is on the class path. */
  Session open(String id, Path folder);

  static boolean isBuilt() {
    return TornadoDriver.class.getResource("/" + CLASS_NAME.replace('.', '/') + ".class") != null;
  }

  static TornadoDriver load() {
    try {
      return Class.forName(CLASS_NAME)
          .asSubclass(TornadoDriver.class)
          .getConstructor()
          .newInstance();
    } catch (ReflectiveOperationException | LinkageError e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new DeviceException(
          DeviceException.Reason.UNSUPPORTED, "TornadoVM does not start: " + cause, e);
    }
  }
}
