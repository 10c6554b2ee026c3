package dev.manyplay.internal.spark;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.rollout.RulesSample;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What all tasks of some work have in common.
 *
 * @param code null where the application's jars have every class
 * @param contents a {@link Contents}
 */
record Shipment(@Nullable Code code, Payload contents) implements Serializable {
  /** A {@link GameCode}, and its digest. */
  record Code(String digest, Payload files) implements Serializable {}

  /** The work, and how its game behaves on the driver. */
  record Contents(
      Cluster.Work<?, ?> work, ExecutorSettings settings, @Nullable Game position, long sample) {
    void checkRules(EngineCore core) {
      if (position != null && RulesSample.of(position, core) != sample) {
        throw new IllegalStateException(
            position.getClass().getName()
                + " plays differently there than on the driver. Its classes must be the same, and"
                + " its rules must not depend on transient fields, identity hashes, or statics"
                + " that the driver has changed");
      }
    }
  }
}
