package dev.manyplay.internal.gtp;

/** An engine has hung, died or broken the rules, and so has lost its game. */
public final class Forfeit extends RuntimeException {
  private static final long serialVersionUID = 1;

  Forfeit(String reason) {
    super(reason);
  }
}
