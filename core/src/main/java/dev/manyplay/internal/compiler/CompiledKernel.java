package dev.manyplay.internal.compiler;

import dev.manyplay.internal.compiler.lower.Lowering;
import dev.manyplay.internal.compiler.lower.StaticData;
import dev.manyplay.internal.compiler.reference.BoundMeter;
import dev.manyplay.internal.compiler.reference.ReferenceKernel;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.ir.KernelImage;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.Kernel;
import dev.manyplay.internal.state.Bounds;
import dev.manyplay.internal.state.FrozenGraph;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Kernel} method, specialised to its workspaces, for devices and the JVM. Thread-safe. */
public final class CompiledKernel implements JvmKernel {
  private final PlainKernel plain;
  private final Method method;
  private final List<Object> workspaces;
  private final Set<Object> states;
  private final StaticData statics;
  private final KernelImage image;
  private final List<Class<?>> classes;
  private @Nullable ReferenceKernel reference;

  private CompiledKernel(
      PlainKernel plain, List<Object> workspaces, @Nullable FrozenGraph earlier) {
    FrozenGraph frozen = new FrozenGraph(earlier);
    workspaces.forEach(frozen::add);
    this.plain = plain;
    this.method = plain.method();
    this.workspaces = workspaces;
    this.statics = new StaticData(frozen);
    Lowering lowering = new Lowering(method, workspaces, statics);
    this.image = new KernelImage(lowering.program(), this);
    this.states = lowering.states();
    this.classes = lowering.classes();
  }

  /**
   * Compiles a kernel from a snapshot of its workspaces and of the static data that it reads.
   *
   * @throws dev.manyplay.UnsupportedGameException with all that devices cannot run
   */
  public static CompiledKernel compile(Class<?> owner, String name, Object... workspaces) {
    return compileFrozen(owner, name, workspaces, null);
  }

  /** Takes an earlier snapshot of some of the objects too. */
  public static CompiledKernel compileFrozen(
      Class<?> owner, String name, Object[] workspaces, @Nullable FrozenGraph earlier) {
    PlainKernel plain = new PlainKernel(owner, name, () -> workspaces);
    checkSignature(plain.method(), workspaces);
    return new CompiledKernel(plain, List.of(workspaces), earlier);
  }

  /**
   * Returns runners of a kernel that lacks nothing but bounds, or else null. They keep no bound and
   * report to a meter, and each has more room than the earlier ones turned out to need.
   */
  public static @Nullable Supplier<Runner> measuring(
      BoundMeter meter, Class<?> owner, String name, Object... workspaces) {
    Method method = new PlainKernel(owner, name, () -> workspaces).method();
    List<Object> objects = List.of(workspaces);
    FrozenGraph frozen = new FrozenGraph(null);
    objects.forEach(frozen::add);
    StaticData statics = new StaticData(frozen);
    Lowering lowering = new Lowering(method, objects, statics);
    return lowering.problems().stream().allMatch(Bounds::wouldSolve)
        ? () ->
            new ReferenceKernel(
                    method, objects, lowering.states(), lowering.classes(), statics, meter)
                .newRunner()
        : null;
  }

  private static void checkSignature(Method method, Object[] workspaces) {
    List<Class<?>> types = List.of(method.getParameterTypes());
    if (!Modifier.isStatic(method.getModifiers())
        || Modifier.isPrivate(method.getModifiers())
        || method.getReturnType() != void.class
        || types.indexOf(int.class) != 0) {
      throw new IllegalArgumentException(
          method + " must be static, void and not private, and take the lane first");
    }
    List<Class<?>> wanted = types.stream().skip(1).filter(t -> !Lowering.isBuffer(t)).toList();
    boolean fits = wanted.size() == workspaces.length;
    for (int i = 0; fits && i < workspaces.length; i++) {
      fits = wanted.get(i).isInstance(workspaces[i]);
    }
    if (!fits) {
      throw new IllegalArgumentException(method + " needs one workspace for each of " + wanted);
    }
  }

  /** Returns whether the static tables that the kernel read still hold the same contents. */
  public boolean isCurrent() {
    return statics.isCurrent();
  }

  public KernelImage image() {
    return image;
  }

  @Override
  public List<Kind> parameters() {
    return plain.parameters();
  }

  @Override
  public int faultFlag() {
    return plain.faultFlag();
  }

  @Override
  public synchronized Runner newRunner() {
    if (reference == null) {
      reference = new ReferenceKernel(method, workspaces, states, classes, statics, null);
    }
    return reference.newRunner();
  }

  /** Returns a runner on classes that have never run, so that its exceptions have every detail. */
  public Runner newColdRunner() {
    return new ReferenceKernel(method, workspaces, states, classes, statics, null).newRunner();
  }
}
