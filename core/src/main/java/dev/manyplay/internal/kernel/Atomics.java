package dev.manyplay.internal.kernel;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Atomic updates of an element of a kernel's buffer. Each returns the value from before. */
@Terminates
public final class Atomics {
  private static final VarHandle ELEMENT = MethodHandles.arrayElementVarHandle(int[].class);

  private Atomics() {}

  public static int add(int[] buffer, int index, int value) {
    return (int) ELEMENT.getAndAdd(buffer, index, value);
  }

  public static int max(int[] buffer, int index, int value) {
    int old = (int) ELEMENT.getVolatile(buffer, index);
    while (value > old && !ELEMENT.compareAndSet(buffer, index, old, value)) {
      old = (int) ELEMENT.getVolatile(buffer, index);
    }
    return old;
  }
}
