package dev.manyplay.internal.engine;

import java.util.function.DoubleConsumer;

/** Work whose result only its own exported package can build. An interrupt cancels it. */
@FunctionalInterface
public interface BackgroundWork<T> {
  /** Blocks until it is done, and tells {@code progress} the part done, from 0 to 1. */
  T run(EngineCore core, DoubleConsumer progress);
}
