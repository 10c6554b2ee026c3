package dev.manyplay.internal.engine;

import dev.manyplay.Engine;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Goes between an engine and its core, which the public API hides. */
public final class EngineAccess {
  private static volatile @Nullable Function<Engine, EngineCore> unwrapper;
  private static volatile @Nullable Function<EngineCore, Engine> wrapper;

  private EngineAccess() {}

  /** Called once, by the initialiser of {@link Engine}. */
  public static void install(
      Function<Engine, EngineCore> unwrap, Function<EngineCore, Engine> wrap) {
    unwrapper = unwrap;
    wrapper = wrap;
  }

  public static EngineCore core(Engine engine) {
    return Objects.requireNonNull(unwrapper).apply(engine);
  }

  /** Returns an engine that owns the core. */
  public static Engine wrap(EngineCore core) {
    try {
      MethodHandles.lookup().ensureInitialized(Engine.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError("cannot reach Engine", e);
    }
    return Objects.requireNonNull(wrapper).apply(core);
  }
}
