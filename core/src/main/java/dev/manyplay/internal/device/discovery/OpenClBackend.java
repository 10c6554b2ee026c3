package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Backend;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.LeftOut;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.UnusedGpus;
import dev.manyplay.internal.device.discovery.DriverSurvey.Finding;
import dev.manyplay.internal.device.opencl.KernelTuning;
import dev.manyplay.internal.device.opencl.OpenClDevice;
import dev.manyplay.internal.device.opencl.OpenClSession;
import dev.manyplay.internal.device.opencl.Platforms;
import dev.manyplay.internal.device.worker.AnsiPaths;
import dev.manyplay.internal.device.worker.WorkerTask;
import dev.manyplay.internal.device.worker.Workers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Every OpenCL device of the machine, through JOCL. Discovery loads no driver into this process,
 * and a session does so only if a probe has found that safe.
 */
public final class OpenClBackend implements Backend {
  public static final String NAME = "opencl";
  private static final String TRUST = "manyplay.trustDrivers";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Adapter> discover(DeviceSettings settings) {
    Map<String, Finding> findings = new HashMap<>();
    List<OpenClDevice> devices = new ArrayList<>();
    for (Finding finding : find(settings)) {
      findings.put(finding.device().identity(), finding);
      devices.add(finding.device());
    }
    List<Adapter> adapters = new ArrayList<>();
    List<OpenClDevice> arranged = DeviceOrder.arrange(devices);
    MissedGpus.among(arranged, Path.of("/sys/bus/pci/devices")).forEach(UnusedGpus::warn);
    for (OpenClDevice device : arranged) {
      Finding finding = findings.get(device.identity());
      if (finding == null || !device.usable()) {
        adapters.add(new LeftOut(facts(adapters.size(), device, false)));
      } else {
        boolean isolated =
            settings.isolate() || !finding.hazard().isEmpty() || !AnsiPaths.hasUsableTempFolder();
        DeviceFacts facts = facts(adapters.size(), device, isolated);
        adapters.add(new OpenClAdapter(facts, finding, settings.cacheFolder()));
      }
    }
    return adapters;
  }

  private static List<Finding> find(DeviceSettings settings) {
    if (Boolean.getBoolean(TRUST) && !settings.isolate()) {
      return Platforms.loaded().devices().stream()
          .map(device -> new Finding(device, InstalledDriver.ALL, ""))
          .toList();
    }
    try {
      return SurveyCache.current(settings.cacheFolder()).findings();
    } catch (RuntimeException e) {
      String reason =
          "the drivers could not be probed: " + (e instanceof DeviceException ? e.getMessage() : e);
      if (!Thread.currentThread().isInterrupted()) {
        reason +=
            "; ship the runtime's bin/java, name a launcher with -Dmanyplay.java, or load drivers"
                + " unprobed with -D"
                + TRUST
                + "=true";
      }
      return List.of(new Finding(OpenClDevice.absent("OpenCL", reason), InstalledDriver.ALL, ""));
    }
  }

  private static DeviceFacts facts(int number, OpenClDevice device, boolean isolated) {
    return new DeviceFacts(
        NAME + ":" + number,
        device.name(),
        NAME,
        device.index() < 0 ? "" : String.join(" ", device.platform(), device.driver()),
        device.gpu(),
        KernelTuning.lanes(device),
        device.limits().memoryBytes(),
        device.limits().bufferBytes(),
        isolated,
        device.reason());
  }

  private record OpenClAdapter(DeviceFacts facts, Finding finding, Path cacheFolder)
      implements Adapter {
    @Override
    public Session open() {
      OpenSession job =
          new OpenSession(
              finding.device().identity(),
              cacheFolder.toAbsolutePath().toString(),
              facts.isolated());

      try {
        return facts.isolated()
            ? Workers.open(finding.driver().workerCommand(), job, facts.gpu())
            : job.run();
      } catch (DeviceException e) {
        if (String.valueOf(e.getMessage()).startsWith(Platforms.GONE)) {
          SurveyCache.forget(cacheFolder);
        }
        throw e;
      }
    }
  }

  private record OpenSession(String identity, String cacheFolder, boolean inWorker)
      implements WorkerTask<Session> {
    @Override
    public Session run() {
      if (inWorker) {
        WorkerWarmUp.start();
      }
      return OpenClSession.open(identity, Path.of(cacheFolder));
    }
  }
}
