package dev.manyplay.devices;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.Command;
import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.PrimitiveArrays;
import dev.manyplay.internal.device.Session;
import dev.manyplay.internal.device.discovery.Discovery;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/**
 * Plays the part of a game that embeds the library, in a process of its own. It prints a line for
 * each device, and {@code alive} after Java that only works with the JVM's signal handlers.
 */
public final class Host {
  private Host() {}

  /** Takes the cache folder. */
  public static void main(String[] arguments) {
    DeviceSettings settings = new DeviceSettings(Path.of(arguments[0]), 1, false);
    for (Adapter adapter : Discovery.discover("opencl", settings)) {
      DeviceFacts facts = adapter.facts();
      System.out.println(
          facts.usable()
              ? outcome(adapter) + (facts.isolated() ? " isolated: " : " here: ") + facts.driver()
              : "left out: " + facts.name() + ": " + facts.reason());
    }
    int[] absent = arguments.length > 1 ? new int[0] : null;
    int caught = 0;
    for (int i = 0; i < 100; i++) {
      try {
        caught += i % 2 == 0 ? absent.length : i / (arguments.length - 1);
      } catch (NullPointerException | ArithmeticException expected) {
        caught++;
      }
    }
    System.out.println(caught == 100 ? "alive" : "caught " + caught);
  }

  private static boolean rightOrRefused(
      Session session, String kernel, Object values, Object expected) {
    try {
      int loaded = session.load(SampleKernels.image(kernel));
      int buffer = session.allocate(PrimitiveArrays.kindOf(values), 1);
      session.execute(
          List.of(
              new Command.Write(buffer, 0, values, 0, 1),
              new Command.Launch(loaded, 1, List.of(buffer)),
              new Command.Read(buffer, 0, values, 0, 1)));
      return Objects.deepEquals(values, expected);
    } catch (DeviceException e) {
      System.out.println("left out: " + kernel + ": " + e.getMessage());
      return e.reason() == DeviceException.Reason.UNSUPPORTED;
    }
  }

  private static String outcome(Adapter adapter) {
    try (Session session = adapter.open()) {
      long[] output = SampleKernels.churnOn(session, 50, 9);
      boolean right = Arrays.equals(output, SampleKernels.churned(50, 9));
      if (Boolean.getBoolean("fractions")) {
        float tiny = Float.MIN_NORMAL;
        right &= rightOrRefused(session, "halve", new float[] {tiny}, new float[] {tiny / 2});
        right &= rightOrRefused(session, "widen", new double[] {1e-9}, new double[] {1 + 1e-9});
      }
      return right ? "right" : "wrong";
    } catch (DeviceException e) {
      return "failed (" + e.getMessage() + ")";
    }
  }
}
