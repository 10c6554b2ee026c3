package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import dev.manyplay.internal.device.opencl.OpenClDevice;
import dev.manyplay.internal.device.worker.WorkerCommand;
import dev.manyplay.internal.device.worker.WorkerProcess;
import dev.manyplay.internal.device.worker.WorkerTask;
import dev.manyplay.internal.device.worker.Workers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tries a driver in a process that has no more protection than the host, and sees what it does. */
final class DriverProbe {
  /**
   * What a driver did.
   *
   * @param hazard why the host must not run the driver's devices itself; empty if it may
   * @param loadable whether the host may at least load it, as it must to reach any other driver
   * @param settled whether the same driver would do the same tomorrow
   */
  record ProbeResult(
      InstalledDriver driver,
      List<OpenClDevice> devices,
      List<String> libraries,
      String hazard,
      boolean loadable,
      boolean settled) {}

  /** What HotSpot prints under {@code -Xcheck:jni}. */
  private static final Pattern TAKEN = Pattern.compile("Warning: (SIG\\w+) handler");

  private static final Duration START_LIMIT = Duration.ofMinutes(1);

  private final InstalledDriver driver;
  private final Set<String> untouched;
  private final Duration limit = Duration.ofSeconds(Long.getLong("manyplay.probeSeconds", 30));
  private List<OpenClDevice> devices = List.of();
  private List<String> libraries = List.of();
  private boolean listed;
  private boolean loadable;

  private DriverProbe(InstalledDriver driver, Set<String> untouched) {
    this.driver = driver;
    this.untouched = untouched;
  }

  /**
   * Probes a driver, without running the devices whose identities are in {@code untouched}.
   *
   * @throws DeviceException if no worker starts or the thread is interrupted
   */
  static ProbeResult run(InstalledDriver driver, Set<String> untouched) {
    if (driver.library().isEmpty() && !driver.equals(InstalledDriver.ALL)) {
      return new ProbeResult(
          driver, List.of(), List.of(), "that can crash the loader", false, false);
    }
    return new DriverProbe(driver, untouched).run();
  }

  private ProbeResult run() {
    WorkerCommand command = driver.workerCommand().unguarded().withOptions(List.of("-Xcheck:jni"));
    try (WorkerProcess worker = WorkerProcess.start(command)) {
      // A worker that fails here has loaded no driver, so no driver gets the blame.
      worker.ask(new ProbeTasks.RaiseSignals(0, null), START_LIMIT);
      try {
        return verdict(examine(worker), true);
      } catch (DeviceException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw e;
        }
        return listed ? verdict("it failed a trial: " + e.getMessage(), false) : afterFailedLoad(e);
      }
    }
  }

  /** Returns the hazard. */
  private String examine(WorkerProcess worker) {
    accept(worker.ask(new ProbeTasks.ListDevices(), limit));
    String hazard = signalHazard(worker);
    if (!hazard.isEmpty()) {
      return hazard + " as it loads";
    }
    loadable = true;
    Map<String, String> failures = new HashMap<>();
    List<OpenClDevice> tried = new ArrayList<>();
    for (OpenClDevice device : devices) {
      String failure = "";
      if (device.usable() && !untouched.contains(device.identity())) {
        // Twins would only repeat the trial.
        WorkerTask<String> trial = new ProbeTasks.TryDevice(device.identity());
        failure =
            failures.computeIfAbsent(
                device.platform() + device.name(), kind -> worker.ask(trial, limit));
      }
      tried.add(failure.isEmpty() ? device : device.leftOut(failure));
    }
    devices = tried;
    hazard = signalHazard(worker);
    return hazard.isEmpty() ? "" : hazard + " when it builds or runs a kernel";
  }

  private String signalHazard(WorkerProcess worker) {
    Matcher taken = TAKEN.matcher(worker.transcript());
    if (taken.find()) {
      return "it replaces the JVM's " + taken.group(1) + " handler";
    }
    int caught = worker.ask(new ProbeTasks.RaiseSignals(0, null), limit);
    return caught == 2 * ProbeTasks.RaiseSignals.ROUNDS ? "" : "it swallows the JVM's signals";
  }

  /** A driver that kills an unguarded JVM may still work in a guarded one. */
  private ProbeResult afterFailedLoad(DeviceException failure) {
    String hazard = "the driver " + (driver.library() + " fails as it loads: ").stripLeading();
    if (failure.reason() != Reason.HUNG) {
      try {
        accept(Workers.ask(driver.workerCommand(), new ProbeTasks.ListDevices(), limit));
        return verdict(hazard + failure.getMessage(), false);
      } catch (DeviceException again) {
        if (Thread.currentThread().isInterrupted()) {
          throw again;
        }
      }
    }
    devices = List.of(OpenClDevice.absent(driver.name(), hazard + failure.getMessage()));
    return verdict(hazard + failure.getMessage(), false);
  }

  private void accept(ProbeTasks.Listing listing) {
    devices = listing.devices();
    libraries = listing.libraries();
    listed = true;
  }

  private ProbeResult verdict(String hazard, boolean settled) {
    return new ProbeResult(driver, devices, libraries, hazard, loadable, settled);
  }
}
