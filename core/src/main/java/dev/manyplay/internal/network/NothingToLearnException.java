package dev.manyplay.internal.network;

/** No player moved in any playout of a survey. */
public final class NothingToLearnException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  NothingToLearnException(String reason) {
    super(reason + ", so a network has nothing to learn");
  }
}
