package dev.manyplay.internal.engine;

import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.compiler.CompiledKernel;
import dev.manyplay.internal.compiler.PlainKernel;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.state.FrozenGraph;
import java.util.List;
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
  private volatile @Nullable KernelImage unlowered;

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

  /** Returns the compiled kernel, or if devices cannot run it the method on its own classes. */
  KernelImage imageOrPlain() {
    KernelImage plain = unlowered;
    return plain != null ? plain : compiled != null ? compiled().image() : compileOrRefuse();
  }

  private synchronized KernelImage compileOrRefuse() {
    KernelImage plain = unlowered;
    if (plain == null) {
      try {
        return compiled().image();
      } catch (UnsupportedGameException e) {
        plain = new KernelImage(plain(), e.problems());
        unlowered = plain;
      }
    }
    return plain;
  }

  boolean isDone() {
    return compiled != null || unlowered != null;
  }

  /** Returns the same method for other workspaces, and never compiles it. */
  Compilation unlowered(Supplier<Object[]> others, List<String> problems) {
    Compilation plain = new Compilation(owner, method, variant, others, new FrozenGraph(null));
    plain.unlowered = new KernelImage(plain.plain(), problems);
    return plain;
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
