package dev.manyplay.internal.network;

import dev.manyplay.Features;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.FeatureWriter;
import java.util.List;

/** Writes observations of a simulator's position. It is a part of a kernel's workspace. */
public final class Observer {
  static final String SAME_CALLS =
      "every position must make the same calls, with the same masks and counts";

  /** The length of an observation. */
  public final int words;

  private final Simulator simulator;
  private final boolean ownFeatures;
  private final int callsHash;
  private final FeatureWriter writer = new FeatureWriter(false);
  private final Features features = new Features(writer);

  /** Takes an encoding that suits the game; see {@link Compatibility}. */
  public Observer(Simulator simulator, Encoding encoding) {
    this.simulator = simulator;
    words = encoding.observationWords();
    ownFeatures = encoding.ownFeatures();
    callsHash = callsHash(encoding);
  }

  /** Refuses a game whose inputs could only be derived from a layout that it lacks. */
  public static void requireFeatures(GameTraits traits, boolean snapshots) {
    if (snapshots && !traits.ownFeatures()) {
      throw new IllegalArgumentException(
          "a network's inputs cannot be derived from the fields of this game, which runs on the JVM"
              + " only; give the game a features() method");
    }
  }

  /** Returns a value that is equal for encodings whose observers are. */
  public static Object variant(Encoding encoding) {
    return List.of(encoding.observationWords(), encoding.ownFeatures(), callsHash(encoding));
  }

  private static int callsHash(Encoding encoding) {
    return encoding.ownFeatures() ? GameSignature.parse(encoding.signature()).calls().hash() : 0;
  }

  /** Writes {@link #words} words. The caller has redrawn what the mover cannot see. */
  public void observe(int mover, int[] to, int at) {
    to[at] = mover;
    if (ownFeatures) {
      writer.begin(to, at + 1, words - 1);
      simulator.game.features(mover, features);
      if (writer.roomLeft() != 0 || writer.hash() != callsHash) {
        throw new IllegalStateException(
            "features() made other calls than those that the network was made for; " + SAME_CALLS);
      }
    } else {
      simulator.slot.store(to, at + 1);
    }
  }
}
