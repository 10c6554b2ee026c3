package dev.manyplay.internal.ir;

/** A compiled kernel as backends see it. Thread-safe; two images are equal only if identical. */
public interface KernelImage {
  /** Returns the lowered form, which is all that a device or another process needs. */
  Program program();

  /** Returns a new runner of the kernel's own bytecode, with only the loop limit added. */
  Runner newRunner();

  /** Runs lanes on the calling thread, with a workspace of its own. One thread at a time. */
  interface Runner {
    /**
     * Runs lanes {@code from} to {@code to - 1} and throws what the first failing lane throws.
     *
     * @param buffers a primitive array for each buffer parameter
     */
    void run(int from, int to, Object[] buffers);
  }
}
