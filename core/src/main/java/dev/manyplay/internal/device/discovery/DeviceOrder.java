package dev.manyplay.internal.device.discovery;

import dev.manyplay.internal.device.opencl.OpenClDevice;
import dev.manyplay.internal.device.opencl.Platforms;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Orders devices alike whatever order the drivers load in, and uses each card only once. */
final class DeviceOrder {
  /** Platforms that reach a card through another driver, and so yield to the vendor's own. */
  private static final List<String> LAYERED =
      List.of("rusticl", "Clover", "Portable Computing Language", "OpenCLOn12", "clvk");

  private DeviceOrder() {}

  /** Returns GPUs first and never nothing. A card's second showing is left out, with the reason. */
  static List<OpenClDevice> arrange(List<OpenClDevice> found) {
    List<OpenClDevice> sorted = new ArrayList<>(found);
    sorted.sort(new Preference());
    List<OpenClDevice> arranged = new ArrayList<>();
    for (OpenClDevice device : sorted) {
      arranged.add(device.usable() ? once(device, arranged) : device);
    }
    return arranged.isEmpty()
        ? List.of(OpenClDevice.absent("OpenCL", Platforms.NO_DRIVER))
        : arranged;
  }

  private static OpenClDevice once(OpenClDevice device, List<OpenClDevice> earlier) {
    for (int i = 0; i < earlier.size(); i++) {
      if (earlier.get(i).usable() && earlier.get(i).sameCard(device)) {
        return device.leftOut("it is the same card as " + OpenClBackend.NAME + ":" + i);
      }
    }
    return device;
  }

  private static final class Preference implements Comparator<OpenClDevice> {
    @Override
    public int compare(OpenClDevice a, OpenClDevice b) {
      int order = Integer.compare(rank(a), rank(b));
      order = order != 0 ? order : a.platform().compareTo(b.platform());
      return order != 0 ? order : Integer.compare(a.index(), b.index());
    }

    private static int rank(OpenClDevice device) {
      int kind = device.index() < 0 ? 4 : device.gpu() ? 0 : 2;
      return kind + (LAYERED.contains(device.platform()) ? 1 : 0);
    }
  }
}
