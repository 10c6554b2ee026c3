package dev.manyplay.internal.device.opencl;

import java.util.Locale;

/** Who made a device. Its platform does not tell: Apple's and Mesa's show everyone's cards. */
public enum Vendor {
  NVIDIA,
  AMD,
  INTEL,
  OTHER;

  public static Vendor ofPciId(long id) {
    return id == 0x10de ? NVIDIA : id == 0x1002 ? AMD : id == 0x8086 ? INTEL : OTHER;
  }

  /** A layer may give its own name with the card's PCI id, and macOS an id of its own. */
  public static Vendor of(long id, String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (ofPciId(id) != OTHER) {
      return ofPciId(id);
    } else if (lower.startsWith("amd") || lower.startsWith("advanced micro")) {
      return AMD;
    }
    return lower.startsWith("intel") ? INTEL : lower.startsWith("nvidia") ? NVIDIA : OTHER;
  }
}
