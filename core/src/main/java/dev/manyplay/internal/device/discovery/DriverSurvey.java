package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.device.discovery.DriverProbe.ProbeResult;
import dev.manyplay.internal.device.opencl.OpenClDevice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/**
 * The machine's OpenCL devices and where each may run, as probes found them.
 *
 * @param stamps for each library that the drivers loaded, its {@link DriverFingerprint#stamp}
 * @param expires in milliseconds since 1970
 */
record DriverSurvey(List<Finding> findings, Map<String, String> stamps, long expires) {
  private static final Duration COMPLETE_LIFE = Duration.ofDays(30);

  /** What is left out may be mended in ways that no fingerprint shows. */
  private static final Duration INCOMPLETE_LIFE = Duration.ofDays(1);

  /** A crash or a hang may come from a busy machine or a full card, so it is looked at again. */
  private static final Duration UNSETTLED_LIFE = Duration.ofHours(1);

  /** A device, the driver that a worker needs for it, and why it needs a worker, if it does. */
  record Finding(OpenClDevice device, InstalledDriver driver, String hazard) {}

  /**
   * Probes each driver alone, then all together as the host would load them.
   *
   * @throws DeviceException if no worker starts or the thread is interrupted
   */
  static DriverSurvey take(List<InstalledDriver> installed) {
    List<ProbeResult> alone = installed.size() > 1 ? probeEach(installed) : List.of();
    String shared = "";
    boolean answered = true;
    Set<String> hazardous = new HashSet<>();
    for (ProbeResult verdict : alone) {
      if (!verdict.loadable()) {
        shared = "it would load with " + verdict.driver().name() + ", and " + verdict.hazard();
        answered &= verdict.settled();
      }
      for (OpenClDevice device : verdict.devices()) {
        if (!verdict.hazard().isEmpty() || !device.usable()) {
          hazardous.add(device.identity());
        }
      }
    }
    List<ProbeResult> verdicts = new ArrayList<>(alone);
    if (answered) {
      ProbeResult together = DriverProbe.run(InstalledDriver.ALL, hazardous);
      shared = shared.isEmpty() ? together.hazard() : shared;
      verdicts.add(together);
    }
    return combine(verdicts, shared, installed);
  }

  private static DriverSurvey combine(
      List<ProbeResult> verdicts, String shared, List<InstalledDriver> installed) {
    List<Finding> findings = new ArrayList<>();
    Map<String, String> stamps = new TreeMap<>();
    Set<String> seen = new HashSet<>();
    boolean settled = true;
    for (ProbeResult verdict : verdicts) {
      InstalledDriver driver = verdict.driver();
      // After the single drivers, the loader's own choice only adds devices that they missed.
      boolean extrasOnly = driver.equals(InstalledDriver.ALL) && installed.size() > 1;
      List<OpenClDevice> devices = verdict.devices();
      if (devices.isEmpty()) {
        InstalledDriver named = installed.size() == 1 ? installed.get(0) : driver;
        devices = List.of(OpenClDevice.absent(named.name(), named.whyNoPlatform()));
      }
      String hazard = verdict.hazard().isEmpty() ? shared : verdict.hazard();
      for (OpenClDevice device : devices) {
        if ((!extrasOnly || device.usable()) && seen.add(device.identity())) {
          findings.add(new Finding(device, driver, hazard));
        }
      }
      for (String library : verdict.libraries()) {
        stamps.put(library, DriverFingerprint.stamp(library));
      }
      settled &= verdict.settled() || (extrasOnly && !verdict.loadable());
    }
    boolean complete = findings.stream().allMatch(finding -> finding.device().usable());
    Duration life = !settled ? UNSETTLED_LIFE : complete ? COMPLETE_LIFE : INCOMPLETE_LIFE;
    return new DriverSurvey(findings, stamps, System.currentTimeMillis() + life.toMillis());
  }

  private static List<ProbeResult> probeEach(List<InstalledDriver> drivers) {
    List<FutureTask<ProbeResult>> tasks = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    try {
      for (InstalledDriver driver : drivers) {
        FutureTask<ProbeResult> task = new FutureTask<>(() -> DriverProbe.run(driver, Set.of()));
        Thread thread = Threads.daemon("probe-" + driver.name(), task);
        thread.start();
        tasks.add(task);
        threads.add(thread);
      }
      List<ProbeResult> verdicts = new ArrayList<>();
      for (FutureTask<ProbeResult> task : tasks) {
        verdicts.add(task.get());
      }
      return verdicts;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new DeviceException(DeviceException.Reason.HUNG, "the probe was interrupted", e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof DeviceException known
          ? known
          : new DeviceException(DeviceException.Reason.LOST, "a probe threw " + e.getCause(), e);
    } finally {
      threads.forEach(Thread::interrupt);
      threads.forEach(thread -> Threads.join(thread, 5000));
    }
  }

  /** Returns whether it is young enough, and no driver's library has changed. */
  boolean current() {
    for (Map.Entry<String, String> library : stamps.entrySet()) {
      if (!DriverFingerprint.stamp(library.getKey()).equals(library.getValue())) {
        return false;
      }
    }
    return System.currentTimeMillis() < expires;
  }
}
