package dev.manyplay.internal.engine;

import dev.manyplay.internal.compiler.bytecode.LoopLimitException;
import dev.manyplay.internal.compiler.collections.BoundExceededException;
import dev.manyplay.internal.ir.JvmKernel;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Recovers the exception that a user's rules would have thrown in plain Java. What a kernel's
 * runner throws is of its own copies of their classes, which no caller could catch. It may also be
 * bare: after many throws at one place HotSpot shares one exception, with no message or stack.
 */
public final class RuleExceptions {
  private RuleExceptions() {}

  /** Runs rules, and returns what they threw. */
  public static @Nullable Throwable thrownBy(Runnable rules) {
    try {
      rules.run();
      return null;
    } catch (VirtualMachineError | LinkageError e) {
      throw e;
    } catch (Throwable thrown) {
      return thrown;
    }
  }

  /**
   * Returns the real exception.
   *
   * @param replay does the failing work again on the given runner; null if it cannot be repeated
   */
  public static Throwable recover(
      GameKernel kernel, Throwable thrown, @Nullable Consumer<JvmKernel.Runner> replay) {
    Throwable real = null;
    // The user's own classes have no bounds, and without a loop limit would never return.
    if (replay != null
        && !(thrown instanceof LoopLimitException || thrown instanceof BoundExceededException)) {
      real = thrownBy(() -> replay.accept(kernel.compilation.plain().newRunner()));
      if (real != null && isBare(real) && kernel.image().isLowered()) {
        real = thrownBy(() -> replay.accept(kernel.compilation.compiled().newColdRunner()));
      }
    }
    if (real != null) {
      return isBare(real) && !kernel.image().isLowered() ? renew(real) : real;
    }
    if (isBare(thrown)) {
      return renew(thrown);
    }
    return kernel.image().isLowered() ? translate(thrown, kernel.prototype().getClass()) : thrown;
  }

  private static boolean isBare(Throwable thrown) {
    return thrown.getClass().getClassLoader() == null && thrown.getStackTrace().length == 0;
  }

  /** Returns one of the same class that can carry suppressed exceptions. */
  private static Throwable renew(Throwable bare) {
    try {
      return bare.getClass()
          .getConstructor(String.class)
          .newInstance(
              "thrown by the rules so often that the JVM leaves out its details;"
                  + " -XX:-OmitStackTraceInFastThrow keeps them");
    } catch (ReflectiveOperationException e) {
      return new IllegalStateException(bare.toString(), bare);
    }
  }

  /** Returns the same exception in the classes that the game sees, or else a wrapper of it. */
  private static Throwable translate(Throwable thrown, Class<?> game) {
    ClassLoader own = thrown.getClass().getClassLoader();
    if (own == null || own.equals(RuleExceptions.class.getClassLoader())) {
      return thrown;
    }
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(thrown);
      }
      try (ObjectInputStream in =
          new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
              return Class.forName(type.getName(), false, game.getClassLoader());
            }
          }) {
        return (Throwable) in.readObject();
      }
    } catch (IOException | ClassNotFoundException e) {
      return new IllegalStateException(thrown.toString(), thrown);
    }
  }
}
