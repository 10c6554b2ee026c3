package dev.manyplay.internal.tornado;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Backend;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.LeftOut;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.worker.WorkerCommand;
import dev.manyplay.internal.device.worker.WorkerTask;
import dev.manyplay.internal.device.worker.Workers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Reaches devices through an installed TornadoVM SDK. TornadoVM runs in worker processes only, so
 * the host needs none of its options and survives its crashes and its {@code System.exit}.
 */
public final class TornadoBackend implements Backend {
  public static final String NAME = "tornado";

  private static final Duration LISTING_LIMIT = Duration.ofMinutes(2);

  private static final List<String> TORNADO_OPTIONS =
      List.of(
          // Each of these would change a float's bits.
          "-Dtornado.enable.fma=false",
          "-Dtornado.enable.nativeFunctions=false",
          "-Dtornado.enable.mathOptimizations=false",
          "-Dtornado.enable.fastMathOptimizations=false",
          // A task that fails to compile must not run as plain Java.
          "-Dtornado.recover.bailout=false",
          "-Dtornado.compiler.fullInlining=true",
          // These only slow each launch down.
          "-Dtornado.experimental.reduce=false",
          "-Dtornado.opencl.profiling.enable=false",
          "-Dtornado.max.events=64",
          // A worker mostly runs Graal a few times, which does not repay optimising Graal itself.
          "-XX:TieredStopAtLevel=1",
          "--add-opens=tornado.api/uk.ac.manchester.tornado.api=ALL-UNNAMED");

  /** These would let Graal see through the arrays that hold the generated code's variables. */
  private static final List<String> GRAAL_PHASES_OFF =
      List.of(
          "PartialEscapeAnalysis",
          "OptFloatingReads",
          "ConditionalElimination",
          "ReassociateExpressions");

  @Override
  public String name() {
    return NAME;
  }

  /**
   * {@inheritDoc}
   *
   * @throws IllegalArgumentException if TornadoVM is not installed; the message says what to do
   */
  @Override
  public List<Adapter> discover(DeviceSettings settings) {
    WorkerCommand command = command();
    try {
      return Workers.ask(command, new ListSdkDevices(), LISTING_LIMIT).stream()
          .<Adapter>map(
              facts -> facts.usable() ? new TornadoAdapter(facts, command) : new LeftOut(facts))
          .toList();
    } catch (DeviceException e) {
      return List.of(LeftOut.of(NAME + ":0", "TornadoVM", NAME, String.valueOf(e.getMessage())));
    }
  }

  static WorkerCommand command() {
    Sdk sdk =
        Sdk.find(
            System.getenv(),
            Path.of(System.getProperty("user.home")),
            Path.of(System.getProperty("java.home")));
    if (!TornadoDriver.isBuilt()) {
      throw new IllegalArgumentException(
          "tornado-kernels was built without the TornadoVM SDK: build it again with "
              + Sdk.HOME_VARIABLE
              + " set and JAVA_HOME at "
              + sdk.javaHome());
    }
    List<String> options = new ArrayList<>(sdk.options());
    options.addAll(TORNADO_OPTIONS);
    String graal = sdk.javaRelease() > 21 ? "-Djdk.graal." : "-Dgraal.";
    GRAAL_PHASES_OFF.forEach(phase -> options.add(graal + phase + "=false"));
    String extra = System.getProperty("manyplay.tornado.options", "").strip();
    options.addAll(extra.isEmpty() ? List.of() : List.of(extra.split("\\s+")));
    return WorkerCommand.standard()
        .withJava(sdk.java())
        .withOptions(options)
        .withClassPathOf(TornadoBackend.class)
        .withEnvironment(Sdk.HOME_VARIABLE, sdk.home().toString());
  }

  private record ListSdkDevices() implements WorkerTask<List<DeviceFacts>> {
    @Override
    public List<DeviceFacts> run() {
      return TornadoDriver.load().devices();
    }
  }

  private record TornadoAdapter(DeviceFacts facts, WorkerCommand command) implements Adapter {
    @Override
    public Session open() {
      return WorkerSession.open(command, facts.id());
    }
  }
}
