package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.opencl.OpenClDevice;
import dev.manyplay.internal.device.opencl.OpenClSession;
import dev.manyplay.internal.device.opencl.Platforms;
import dev.manyplay.internal.device.worker.WorkerTask;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** What a probe does in its worker process. */
final class ProbeTasks {
  private ProbeTasks() {}

  /** The devices, and the libraries that came into the process with them. */
  record Listing(List<OpenClDevice> devices, List<String> libraries) implements Serializable {}

  /** Loads the drivers. */
  record ListDevices() implements WorkerTask<Listing> {
    @Override
    public Listing run() {
      Set<String> before = mappedLibraries();
      List<OpenClDevice> devices = Platforms.loaded().devices();
      Set<String> added = mappedLibraries();
      added.removeAll(before);
      awaitSignalCheck();
      return new Listing(devices, List.copyOf(added));
    }
  }

  /** Builds and runs a kernel. Returns why the device cannot do so, or nothing. */
  record TryDevice(String identity) implements WorkerTask<String> {
    private static final int LANES = 100;

    @Override
    public String run() {
      // A new constant keeps the driver's own cache from sparing it the compiler.
      int nonce = (int) System.nanoTime();
      int[] out = new int[LANES];
      try (Session session = OpenClSession.open(identity, null)) {
        int kernel = session.load(new KernelImage(WorkerWarmUp.program(nonce), null));
        int buffer = session.allocate(Kind.INT, LANES);
        session.execute(
            List.of(
                new Command.Launch(kernel, LANES, List.of(buffer)),
                new Command.Read(buffer, 0, out, 0, LANES)));
      } catch (DeviceException e) {
        if (e.reason() != DeviceException.Reason.BUILD_FAILED) {
          throw e;
        }
        return "the driver cannot build a trivial kernel: " + e.getMessage();
      } finally {
        awaitSignalCheck();
      }
      for (int lane = 0; lane < LANES; lane++) {
        if (out[lane] != lane + nonce) {
          return "the device gives wrong answers for a trivial kernel";
        }
      }
      return "";
    }
  }

  /** Runs Java that the JVM serves with signals. Returns the number of exceptions caught. */
  record RaiseSignals(int zero, @Nullable String absent) implements WorkerTask<Integer> {
    static final int ROUNDS = 20;

    @Override
    @SuppressWarnings("NullAway") // The fault is the experiment.
    public Integer run() {
      int caught = 0;
      for (int round = 0; round < ROUNDS; round++) {
        try {
          caught -= absent.length();
        } catch (NullPointerException expected) {
          caught++;
        }
        try {
          caught -= round / zero;
        } catch (ArithmeticException expected) {
          caught++;
        }
      }
      return caught;
    }
  }

  /** Under {@code -Xcheck:jni} the JVM looks at its signal handlers every 10 ms. */
  private static void awaitSignalCheck() {
    for (int i = 0; i < 8; i++) {
      long until = System.nanoTime() + 10_000_000;
      while (until - System.nanoTime() > 0) {
        LockSupport.parkNanos(until - System.nanoTime());
      }
    }
  }

  private static Set<String> mappedLibraries() {
    Set<String> libraries = new TreeSet<>();
    try {
      String maps =
          new String(Files.readAllBytes(Path.of("/proc/self/maps")), StandardCharsets.UTF_8);
      for (String line : maps.lines().toList()) {
        if (line.contains(".so") && line.contains("/") && !line.contains("JOCL")) {
          libraries.add(line.substring(line.indexOf('/')));
        }
      }
    } catch (IOException notLinux) {
      // Other systems' drivers are recognised by the folders in DriverFingerprint.
    }
    return libraries;
  }
}
