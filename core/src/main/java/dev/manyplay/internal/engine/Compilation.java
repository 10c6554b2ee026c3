package dev.manyplay.internal.engine;

import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.PlainKernel;
import dev.manyplay.internal.ir.JvmKernel;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A kernel method that is compiled on first use, once. Thread-safe. */
final class Compilation {
  private final Class<?> owner;
  private final String method;
  private final Object variant;
  private final Supplier<Object[]> workspaces;
  private volatile @Nullable CompiledKernel compiled;

  Compilation(Class<?> owner, String method, Object variant, Supplier<Object[]> workspaces) {
    this.owner = owner;
    this.method = method;
    this.variant = variant;
    this.workspaces = workspaces;
  }

  CompiledKernel compiled() {
    CompiledKernel image = compiled;
    return image == null ? compile() : image;
  }

  boolean isOf(Class<?> otherOwner, String otherMethod, Object otherVariant) {
    return owner == otherOwner && method.equals(otherMethod) && variant.equals(otherVariant);
  }

  /** Returns whether the static tables that it read still hold the same contents. */
  boolean isCurrent() {
    CompiledKernel image = compiled;
    return image == null || image.isCurrent();
  }

  private synchronized CompiledKernel compile() {
    CompiledKernel image = compiled;
    if (image == null) {
      image = CompiledKernel.compile(owner, method, workspaces.get());
      compiled = image;
    }
    return image;
  }

  /** Returns the method on its own classes, which compiles nothing. */
  JvmKernel plain() {
    return new PlainKernel(owner, method, workspaces);
  }
}
