package dev.manyplay.internal.spark;

import java.io.Serializable;
import java.util.Objects;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/** Bytes for executors. A few go with each job; many are broadcast, and fetched where needed. */
final class Payload implements Serializable {
  private static final long serialVersionUID = 1;
  static final int MOST_INLINE_BYTES = 64 << 10;

  private final byte @Nullable [] inline;
  private final @Nullable Broadcast<byte[]> broadcast;

  Payload(JavaSparkContext context, byte[] bytes) {
    boolean few = bytes.length <= MOST_INLINE_BYTES;
    inline = few ? bytes : null;
    broadcast = few ? null : context.broadcast(bytes);
  }

  byte[] bytes() {
    return broadcast == null ? Objects.requireNonNull(inline) : broadcast.value();
  }

  void destroy() {
    if (broadcast != null) {
      broadcast.destroy();
    }
  }
}
