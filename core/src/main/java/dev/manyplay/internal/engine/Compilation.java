package dev.manyplay.internal.engine;

import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.PlainKernel;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.state.FrozenGraph;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A kernel method that is compiled on first use, once. Thread-safe. */
final class Compilation {
  private final Class<?> owner;
  private final String method;
  private final Object variant;
  private final Supplier<Object[]> workspaces;
  private final FrozenGraph frozen;
  private volatile @Nullable CompiledKernel compiled;

  /** Takes, frozen, the objects of a user's position that the workspaces refer to. */
  Compilation(
      Class<?> owner,
      String method,
      Object variant,
      Supplier<Object[]> workspaces,
      FrozenGraph frozen) {
    this.frozen = frozen;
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

  /** Returns whether the statics and frozen objects that it read still hold the same contents. */
  boolean isCurrent() {
    CompiledKernel image = compiled;
    return frozen.isUnchanged() && (image == null || image.isCurrent());
  }

  private synchronized CompiledKernel compile() {
    CompiledKernel image = compiled;
    if (image == null) {
      image = CompiledKernel.compileFrozen(owner, method, workspaces.get(), frozen);
      compiled = image;
    }
    return image;
  }

  /** Returns the method on its own classes, which compiles nothing. */
  JvmKernel plain() {
    return new PlainKernel(owner, method, workspaces);
  }
}
