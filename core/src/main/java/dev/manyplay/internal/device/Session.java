package dev.manyplay.internal.device;

import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import java.util.List;

/**
 * An open device. One owner thread makes every call. Failures are {@link DeviceException}s.
 *
 * <p>Some runtimes report success for a launch that never ran, so kernels write a nonce and a count
 * of work done, and the caller checks both.
 */
public interface Session extends AutoCloseable {
  /** Builds a kernel and returns its handle. */
  int load(KernelImage image);

  void unload(int kernel);

  /** Returns the handle of a new buffer of at least one element, with any contents. */
  int allocate(Kind kind, int length);

  void free(int buffer);

  /** Runs the commands in order, and returns when all have ended. */
  Timings execute(List<Command> commands);

  /**
   * Returns what compiled a loaded kernel: {@code manyplay}, {@code tornadovm} or {@code jvm}. For
   * a hand-written kernel on a device, returns the name of its variant.
   */
  String compiler(int kernel);

  /**
   * Replaces a kernel that failed its self-test with another compiler's build or another variant,
   * under the same handle. Returns false if there is none.
   */
  default boolean demote(int kernel) {
    return false;
  }

  /** Releases all that the session holds. */
  @Override
  void close();
}
