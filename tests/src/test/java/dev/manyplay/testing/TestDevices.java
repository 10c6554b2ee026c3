package dev.manyplay.testing;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.LeftOut;
import dev.manyplay.internal.device.discovery.Discovery;
import dev.manyplay.internal.device.jvm.JvmBackend;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** The devices that tests run on. */
public final class TestDevices {
  /** Tags the short suites that CI repeats with no OpenCL, one device and two vendors. */
  public static final String TAG = "devices";

  /** For {@code @MethodSource}: the JVM, then one device of each kind of every backend. */
  public static final String EACH_KIND = "dev.manyplay.testing.TestDevices#eachKind";

  /** For {@code @MethodSource}: the JVM, then one OpenCL device of each kind. */
  public static final String EACH_BUILT_IN = "dev.manyplay.testing.TestDevices#eachBuiltIn";

  private static final String REQUIRED_BACKEND = System.getenv("MANYPLAY_REQUIRE_BACKEND");
  private static final Map<String, List<Adapter>> FOUND = new ConcurrentHashMap<>();

  private TestDevices() {}

  /** Returns a cache folder under {@code target} that all tests share. */
  public static Path cacheFolder() {
    return Path.of("target", "test-cache").toAbsolutePath();
  }

  public static DeviceSettings settings() {
    return new DeviceSettings(cacheFolder(), 2, false);
  }

  public static Adapter jvm() {
    return JvmBackend.adapter(settings());
  }

  /** Returns the first OpenCL device in a worker process, or skips the test. */
  public static Adapter isolated() {
    String id = require(1).get(0).facts().id();
    return Discovery.discover("opencl", new DeviceSettings(cacheFolder(), 2, true)).stream()
        .filter(adapter -> adapter.facts().id().equals(id))
        .findFirst()
        .orElseThrow();
  }

  /**
   * Returns a backend's usable devices; none if it is not installed. Having none fails the test if
   * the environment's {@code MANYPLAY_REQUIRE_BACKEND} names the backend.
   */
  public static List<Adapter> usable(String backend) {
    List<Adapter> found = found(backend);
    List<Adapter> usable = found.stream().filter(adapter -> adapter.facts().usable()).toList();
    return usable.isEmpty() && backend.equals(REQUIRED_BACKEND)
        ? fail("MANYPLAY_REQUIRE_BACKEND asks for " + backend + ", but found " + found)
        : usable;
  }

  private static List<Adapter> found(String backend) {
    return FOUND.computeIfAbsent(backend, TestDevices::discover);
  }

  private static List<Adapter> discover(String backend) {
    try {
      return Discovery.discover(backend, settings());
    } catch (IllegalArgumentException notInstalled) {
      return List.of(LeftOut.of(backend, backend, backend, notInstalled.getMessage()));
    }
  }

  /**
   * Returns the usable OpenCL devices. With fewer than {@code count} it skips the test, or fails it
   * if the environment's {@code MANYPLAY_REQUIRE_DEVICES} promises more than there are.
   */
  public static List<Adapter> require(int count) {
    List<Adapter> devices = usable("opencl");
    int promised = Integer.parseInt(System.getenv().getOrDefault("MANYPLAY_REQUIRE_DEVICES", "0"));
    if (devices.size() >= Math.max(count, promised)) {
      return devices;
    }
    List<String> reasons =
        found("opencl").stream()
            .map(Adapter::facts)
            .filter(facts -> !facts.usable())
            .map(facts -> facts.name() + ": " + facts.reason())
            .toList();
    String have = " OpenCL devices, but " + devices.size() + " are usable; left out: " + reasons;
    return devices.size() < promised
        ? fail("MANYPLAY_REQUIRE_DEVICES asks for " + promised + have)
        : abort("the test needs " + count + have);
  }

  /** Mesa's software device has no double, and cuts a lane's loops short after 65,535 turns. */
  public static boolean isLlvmpipe(Adapter device) {
    return DeviceFacts.cutsLoops(device.facts().name());
  }

  /** Skips a test that needs double or long loops, on the one device known to lack both. */
  public static void skipOnLlvmpipe(Adapter device) {
    if (isLlvmpipe(device)) {
      abort("llvmpipe has neither double nor long loops");
    }
  }

  public static Stream<Named<Adapter>> eachKind() {
    if (REQUIRED_BACKEND != null) {
      usable(REQUIRED_BACKEND);
    }
    return named(Discovery.backends());
  }

  public static Stream<Named<Adapter>> eachBuiltIn() {
    return named(List.of("opencl"));
  }

  /** Leaves out a device's identical twins, which would only repeat its builds. */
  private static Stream<Named<Adapter>> named(List<String> backends) {
    require(0);
    List<Adapter> adapters = new ArrayList<>(List.of(jvm()));
    Set<List<String>> kinds = new HashSet<>();
    for (String backend : backends) {
      for (Adapter adapter : usable(backend)) {
        DeviceFacts facts = adapter.facts();
        if (kinds.add(List.of(backend, facts.name(), facts.driver()))) {
          adapters.add(adapter);
        }
      }
    }
    return adapters.stream().map(adapter -> Named.of(adapter.facts().id(), adapter));
  }
}
