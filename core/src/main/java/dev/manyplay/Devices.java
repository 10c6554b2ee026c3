package dev.manyplay;

import dev.manyplay.internal.engine.Selection;
import java.util.List;

/**
 * Which devices an engine uses. Whatever the choice, JVM threads finish the work if all its devices
 * fail, and the {@link Report} says so. Immutable.
 */
public final class Devices {
  final Selection selection;

  private Devices(Selection.Mode mode, List<String> ids) {
    selection = new Selection(mode, ids);
  }

  /**
   * The largest GPU, or the JVM where there is none. Work that the JVM is measured to return sooner
   * than the GPU goes to the JVM.
   */
  public static Devices best() {
    return new Devices(Selection.Mode.BEST, List.of());
  }

  /** Every usable device of the backend, or the JVM where there is none. */
  public static Devices all() {
    return new Devices(Selection.Mode.ALL, List.of());
  }

  /** Every usable GPU. Opening an engine fails if there is none. */
  public static Devices gpus() {
    return new Devices(Selection.Mode.GPUS, List.of());
  }

  /** JVM threads alone. No driver is loaded. */
  public static Devices jvm() {
    return of("jvm");
  }

  /** The devices with these {@link DeviceInfo#id ids}, in this order. */
  public static Devices of(String... ids) {
    List<String> list = List.of(ids);
    if (list.isEmpty() || list.stream().distinct().count() < list.size()) {
      throw new IllegalArgumentException("name at least one device, and each once: " + list);
    }
    return new Devices(Selection.Mode.NAMED, list);
  }

  @Override
  public String toString() {
    return selection.toString();
  }
}
