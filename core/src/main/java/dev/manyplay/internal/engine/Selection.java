package dev.manyplay.internal.engine;

import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.device.discovery.Discovery;
import dev.manyplay.internal.device.jvm.JvmBackend;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** A choice among the devices that discovery finds. */
public record Selection(Mode mode, List<String> ids) {
  /** The ways to choose. */
  public enum Mode {
    BEST,
    ALL,
    GPUS,
    NAMED
  }

  /** Lists a backend's devices, and last the JVM. */
  public static List<Adapter> discover(String backend, DeviceSettings settings) {
    List<Adapter> found = new ArrayList<>();
    if (!backend.equals(JvmBackend.NAME)) {
      found.addAll(Discovery.discover(backend, settings));
    }
    found.add(JvmBackend.adapter(settings));
    return found;
  }

  boolean needsDrivers() {
    return !ids.equals(List.of(JvmBackend.NAME));
  }

  /** Returns whether the user asked for a device other than the JVM by its kind or its name. */
  boolean requiresDevices() {
    return mode == Mode.GPUS || (mode == Mode.NAMED && needsDrivers());
  }

  /** Chooses from a list that ends with the JVM. */
  List<Adapter> choose(List<Adapter> found) {
    List<Adapter> jvm = List.of(found.get(found.size() - 1));
    List<Adapter> usable =
        found.subList(0, found.size() - 1).stream().filter(one -> one.facts().usable()).toList();
    List<Adapter> gpus = usable.stream().filter(one -> one.facts().gpu()).toList();
    return switch (mode) {
      case ALL -> usable.isEmpty() ? jvm : usable;
      case BEST ->
          gpus.stream()
              .max(Comparator.comparingInt(gpu -> gpu.facts().lanes()))
              .map(List::of)
              .orElse(jvm);
      case NAMED -> ids.stream().map(id -> named(id, found)).toList();
      case GPUS -> {
        if (gpus.isEmpty()) {
          throw new IllegalStateException("no usable GPU; this machine has " + describe(found));
        }
        yield gpus;
      }
    };
  }

  private static Adapter named(String id, List<Adapter> found) {
    for (Adapter adapter : found) {
      DeviceFacts facts = adapter.facts();
      if (facts.id().equals(id)) {
        if (!facts.usable()) {
          throw new IllegalStateException("device " + id + " cannot be used: " + facts.reason());
        }
        return adapter;
      }
    }
    throw new IllegalArgumentException("no device " + id + "; this machine has " + describe(found));
  }

  private static String describe(List<Adapter> found) {
    return found.stream()
        .map(Adapter::facts)
        .map(one -> one.id() + " (" + one.name() + (one.usable() ? "" : ": " + one.reason()) + ")")
        .collect(Collectors.joining(", "));
  }

  @Override
  public String toString() {
    return mode == Mode.NAMED ? String.join(",", ids) : mode.name().toLowerCase(Locale.ROOT);
  }
}
