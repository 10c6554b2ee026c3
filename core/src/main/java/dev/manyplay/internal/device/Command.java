package dev.manyplay.internal.device;

import java.io.Serializable;
import java.util.List;

/** One step of {@link Session#execute}. Offsets and counts are in elements. */
public sealed interface Command extends Serializable {
  /** Copies from a primitive array of the buffer's kind into the buffer. */
  record Write(int buffer, int offset, Object array, int from, int count) implements Command {}

  /** Runs lanes 0 to {@code lanes - 1} of a loaded kernel, on one handle for each buffer. */
  record Launch(int kernel, int lanes, List<Integer> buffers) implements Command {}

  /** Copies from the buffer into a primitive array of its kind. */
  record Read(int buffer, int offset, Object array, int to, int count) implements Command {}
}
