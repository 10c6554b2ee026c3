package dev.manyplay.internal.compiler;

import dev.manyplay.internal.compiler.lower.Lowering;
import dev.manyplay.internal.ir.JvmKernel;
import dev.manyplay.internal.ir.Kind;
import dev.manyplay.internal.kernel.FaultFlag;
import dev.manyplay.internal.kernel.Kernel;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** A {@link Kernel} method on its own classes: neither lowered nor reloaded, so any Java runs. */
public final class PlainKernel implements JvmKernel {
  private final Method method;
  private final Supplier<Object[]> workspaces;
  private final List<Kind> parameters = new ArrayList<>();
  private int faultFlag = -1;

  /** Takes a source of new workspaces, of which each runner gets a set. */
  public PlainKernel(Class<?> owner, String name, Supplier<Object[]> workspaces) {
    this.workspaces = workspaces;
    method =
        Arrays.stream(owner.getDeclaredMethods())
            .filter(each -> each.getName().equals(name) && each.isAnnotationPresent(Kernel.class))
            .findFirst()
            .orElseThrow(
                () -> new IllegalArgumentException(owner.getName() + " has no @Kernel " + name));
    for (Parameter parameter : method.getParameters()) {
      if (Lowering.isBuffer(parameter.getType())) {
        faultFlag = parameter.isAnnotationPresent(FaultFlag.class) ? parameters.size() : faultFlag;
        parameters.add(Kind.of(parameter.getType().getComponentType()));
      }
    }
  }

  Method method() {
    return method;
  }

  @Override
  public List<Kind> parameters() {
    return List.copyOf(parameters);
  }

  @Override
  public int faultFlag() {
    return faultFlag;
  }

  @Override
  public Runner newRunner() {
    Object[] own = workspaces.get();
    Class<?>[] types = method.getParameterTypes();
    method.setAccessible(true);
    return (from, to, buffers) -> {
      Object[] arguments = new Object[types.length];
      for (int i = 1, buffer = 0; i < types.length; i++) {
        arguments[i] = Lowering.isBuffer(types[i]) ? buffers[buffer++] : own[i - 1 - buffer];
      }
      try {
        for (int lane = from; lane < to; lane++) {
          arguments[0] = lane;
          method.invoke(null, arguments);
        }
      } catch (ReflectiveOperationException e) {
        PlainKernel.<RuntimeException>rethrow(Objects.requireNonNullElse(e.getCause(), e));
      }
    };
  }

  @SuppressWarnings("unchecked") // Rules in other JVM languages throw checked exceptions freely.
  private static <T extends Throwable> void rethrow(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
