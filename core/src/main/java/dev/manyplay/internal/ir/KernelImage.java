package dev.manyplay.internal.ir;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kernel in the forms that backends load, of which it may lack one. Thread-safe; two images are
 * equal only if identical.
 */
public final class KernelImage {
  private final @Nullable Program program;
  private final @Nullable JvmKernel jvm;

  public KernelImage(@Nullable Program program, @Nullable JvmKernel jvm) {
    this.program = program;
    this.jvm = jvm;
  }

  /** Returns whether devices other than the JVM can load it. */
  public boolean isLowered() {
    return program != null;
  }

  /** Returns the lowered form, which is all that a device or another process needs. */
  public Program program() {
    return Objects.requireNonNull(program, "the kernel has not been lowered");
  }

  public JvmKernel jvm() {
    return Objects.requireNonNull(jvm, "the kernel runs on devices only");
  }
}
