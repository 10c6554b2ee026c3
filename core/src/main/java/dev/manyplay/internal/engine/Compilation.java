package dev.manyplay.internal.engine;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.PlainKernel;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.state.FrozenGraph;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A kernel method that is compiled on first use, once. Thread-safe. */
final class Compilation {
  private final Class<?> owner;
  private final String method;
  private final Object variant;
  private final Supplier<Object[]> workspaces;
  private final FrozenGraph frozen;
  private Set<Object> copied;
  private volatile @Nullable CompiledKernel compiled;
  private volatile boolean refused;

  /**
   * Takes what the workspaces have from a user's position: the objects that they refer to, frozen,
   * and the originals of those that they have copied.
   */
  Compilation(
      Class<?> owner,
      String method,
      Object variant,
      Supplier<Object[]> workspaces,
      FrozenGraph frozen,
      Set<Object> copied) {
    this.frozen = frozen;
    this.copied = copied;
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
    return !refused && frozen.isUnchanged() && (image == null || image.isCurrent());
  }

  private synchronized CompiledKernel compile() {
    CompiledKernel image = compiled;
    if (image == null) {
      image = CompiledKernel.compileFrozen(owner, method, workspaces.get(), frozen);
      refused = copied.stream().anyMatch(image::readsStatic);
      if (refused) {
        throw new UnsupportedGameException(
            List.of(
                "the rules reach this very position, or a part of it, through a static field, which"
                    + " would not follow its copies; reach it through an instance field"));
      }
      copied = Set.of();
      compiled = image;
    }
    return image;
  }

  /** Returns the method on its own classes, which compiles nothing. */
  JvmKernel plain() {
    return new PlainKernel(owner, method, workspaces);
  }
}
