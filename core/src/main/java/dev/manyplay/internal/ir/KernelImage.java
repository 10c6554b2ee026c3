package dev.manyplay.internal.ir;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kernel in the forms that backends load, of which it may lack one. Thread-safe; two images are
 * equal only if identical.
 */
public final class KernelImage {
  private final @Nullable Program program;
  private final @Nullable JvmKernel jvm;
  private final List<String> problems;

  public KernelImage(@Nullable Program program, @Nullable JvmKernel jvm) {
    this.program = program;
    this.jvm = jvm;
    problems = List.of();
  }

  /** Makes the image of a game's kernel that could not be lowered, for these reasons. */
  public KernelImage(JvmKernel jvm, List<String> problems) {
    program = null;
    this.jvm = jvm;
    this.problems = List.copyOf(problems);
  }

  /** Returns what keeps a game's kernel from devices; for any other kernel, nothing. */
  public List<String> problems() {
    return problems;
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
