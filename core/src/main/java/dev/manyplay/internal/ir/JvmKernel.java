package dev.manyplay.internal.ir;

import java.util.List;

/** A kernel as the JVM runs it, which needs no lowered program. Thread-safe. */
public interface JvmKernel {
  /** Returns the kind of each buffer. */
  List<Kind> parameters();

  /** Returns the buffer whose element 0 a lane that throws sets to 1, or -1. */
  int faultFlag();

  Runner newRunner();

  /** Runs lanes on the calling thread, with a workspace of its own. One thread at a time. */
  interface Runner {
    /**
     * Runs lanes {@code from} to {@code to - 1} and throws what the first failing lane throws.
     *
     * @param buffers a primitive array for each buffer parameter. Each launch has a list of its
     *     own, so a runner may keep what it derives from a read-only buffer while that stays the
     *     same.
     */
    void run(int from, int to, Object[] buffers);
  }
}
