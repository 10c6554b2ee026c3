package dev.manyplay.internal.engine;

/**
 * Once a bad index, null, cast or division has thrown often at one place, HotSpot throws a shared
 * exception there, which has no message or stack and takes no suppressed exceptions.
 */
public final class BareException {
  private BareException() {}

  public static boolean is(Throwable thrown) {
    return thrown.getClass().getClassLoader() == null && thrown.getStackTrace().length == 0;
  }

  /** Returns one of the same class that can carry notes, for a step that cannot be run again. */
  public static Throwable renew(Throwable bare) {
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
}
