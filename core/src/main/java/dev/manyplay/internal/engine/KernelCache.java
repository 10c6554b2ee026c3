package dev.manyplay.internal.engine;

import dev.manyplay.Game;
import dev.manyplay.internal.device.KernelImage;
import java.util.function.Function;
import java.util.function.Supplier;

/** Compiles each kernel once for the process. Thread-safe. */
public final class KernelCache {
  private KernelCache() {}

  public static GameKernel forGame(
      Class<?> owner,
      String method,
      Object variant,
      Game position,
      Function<Game, Object[]> workspaces) {
    throw new UnsupportedOperationException("COMPILER");
  }

  public static KernelImage plain(
      Class<?> owner, String method, Object variant, Supplier<Object[]> workspaces) {
    throw new UnsupportedOperationException("COMPILER");
  }
}
