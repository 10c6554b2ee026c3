package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.device.opencl.Probe.Verdict;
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
 * @param stamps for each library that the drivers loaded, its {@link Fingerprint#stamp}
 * @param expires in milliseconds since 1970
 */
record Survey(List<Finding> findings, Map<String, String> stamps, long expires) {
  private static final Duration COMPLETE_LIFE = Duration.ofDays(30);

  /** What is left out may be mended in ways that no fingerprint shows. */
  private static final Duration INCOMPLETE_LIFE = Duration.ofDays(1);

  /** A crash or a hang may come from a busy machine or a full card, so it is looked at again. */
  private static final Duration UNSETTLED_LIFE = Duration.ofHours(1);

  /** A device, the driver that a worker needs for it, and why it needs a worker, if it does. */
  record Finding(OpenClDevice device, Driver driver, String hazard) {}

  /**
   * Probes each driver alone, then all together as the host would load them.
   *
   * @throws DeviceException if no worker starts or the thread is interrupted
   */
  static Survey take(List<Driver> installed) {
    List<Verdict> alone = installed.size() > 1 ? probeEach(installed) : List.of();
    String shared = "";
    boolean answered = true;
    Set<String> hazardous = new HashSet<>();
    for (Verdict verdict : alone) {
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
    List<Verdict> verdicts = new ArrayList<>(alone);
    if (answered) {
      Verdict together = Probe.run(Driver.ALL, hazardous);
      shared = shared.isEmpty() ? together.hazard() : shared;
      verdicts.add(together);
    }
    return combine(verdicts, shared, installed);
  }

  private static Survey combine(List<Verdict> verdicts, String shared, List<Driver> installed) {
    List<Finding> findings = new ArrayList<>();
    Map<String, String> stamps = new TreeMap<>();
    Set<String> seen = new HashSet<>();
    boolean settled = true;
    for (Verdict verdict : verdicts) {
      Driver driver = verdict.driver();
      // After the single drivers, the loader's own choice only adds devices that they missed.
      boolean extrasOnly = driver.equals(Driver.ALL) && installed.size() > 1;
      List<OpenClDevice> devices = verdict.devices();
      if (devices.isEmpty()) {
        Driver named = installed.size() == 1 ? installed.get(0) : driver;
        devices = List.of(OpenClDevice.absent(named.name(), named.whyNoPlatform()));
      }
      String hazard = verdict.hazard().isEmpty() ? shared : verdict.hazard();
      for (OpenClDevice device : devices) {
        if ((!extrasOnly || device.usable()) && seen.add(device.identity())) {
          findings.add(new Finding(device, driver, hazard));
        }
      }
      for (String library : verdict.libraries()) {
        stamps.put(library, Fingerprint.stamp(library));
      }
      settled &= verdict.settled() || (extrasOnly && !verdict.loadable());
    }
    boolean complete = findings.stream().allMatch(finding -> finding.device().usable());
    Duration life = !settled ? UNSETTLED_LIFE : complete ? COMPLETE_LIFE : INCOMPLETE_LIFE;
    return new Survey(findings, stamps, System.currentTimeMillis() + life.toMillis());
  }

  private static List<Verdict> probeEach(List<Driver> drivers) {
    List<FutureTask<Verdict>> tasks = new ArrayList<>();
    List<Thread> threads = new ArrayList<>();
    try {
      for (Driver driver : drivers) {
        FutureTask<Verdict> task = new FutureTask<>(() -> Probe.run(driver, Set.of()));
        Thread thread = Threads.daemon("probe-" + driver.name(), task);
        thread.start();
        tasks.add(task);
        threads.add(thread);
      }
      List<Verdict> verdicts = new ArrayList<>();
      for (FutureTask<Verdict> task : tasks) {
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
      if (!Fingerprint.stamp(library.getKey()).equals(library.getValue())) {
        return false;
      }
    }
    return System.currentTimeMillis() < expires;
  }
}
