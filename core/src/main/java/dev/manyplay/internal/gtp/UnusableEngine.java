package dev.manyplay.internal.gtp;

/** An engine cannot be started or cannot play this game. That ends a match, unlike a forfeit. */
public final class UnusableEngine extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  UnusableEngine(GtpConfig engine, String reason) {
    super(engine + " " + reason);
  }
}
