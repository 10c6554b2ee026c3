package dev.manyplay.internal.device;

import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Warns of a GPU that does no work, once a process for each, so that no game floods its log. */
public final class UnusedGpus {
  private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

  private UnusedGpus() {}

  public static void warn(String gpu, String cause) {
    if (WARNED.add(gpu)) {
      System.getLogger("dev.manyplay").log(Level.WARNING, gpu + " is not used: " + cause);
    }
  }
}
