package dev.manyplay.internal.network;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.network.GameSignature.Probe;
import dev.manyplay.internal.network.SteppedGame.Turn;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Tells whether a game has the features and moves that a network was made for. Thread-safe. */
public final class Compatibility {
  private static final int MOST_CHANCE_MOVES = 10_000;

  /** What has passed for each kernel, which stands for a class, a layout and shared contents. */
  private static final Map<GameKernel, Set<List<Object>>> ACCEPTED =
      Collections.synchronizedMap(new WeakHashMap<>());

  private final Encoding encoding;
  private final GameSignature signature;
  private final SteppedGame game;
  private boolean conclusive = true;

  private Compatibility(Encoding encoding, SteppedGame game) {
    this.encoding = encoding;
    this.signature = GameSignature.parse(encoding.signature());
    this.game = game;
  }

  /**
   * Checks a game by any of its positions, which stays as it is.
   *
   * @throws IllegalArgumentException with the reason, if the game's features or moves differ
   */
  public static void check(Encoding encoding, Game position) {
    SteppedGame game = new SteppedGame(position, 0);
    Set<List<Object>> accepted =
        ACCEPTED.computeIfAbsent(game.kernel, unused -> ConcurrentHashMap.newKeySet());
    List<Object> key =
        List.of(
            encoding.signature(),
            encoding.players(),
            encoding.ownFeatures(),
            encoding.observationWords());
    if (accepted.contains(key)) {
      return;
    }
    // Rules that do not compile are refused as such, and not as another game.
    game.kernel.image();
    Compatibility check = new Compatibility(encoding, game);
    String difference = check.difference();
    if (difference != null) {
      throw new IllegalArgumentException(
          "the network was made for %s, and does not suit this %s: %s"
              .formatted(encoding.game(), position.getClass().getSimpleName(), difference));
    }
    if (check.conclusive) {
      accepted.add(key);
    }
  }

  private @Nullable String difference() {
    if (game.traits.players() != encoding.players()) {
      return "the game has " + game.traits.players() + " seats, not " + encoding.players();
    }
    boolean own = encoding.ownFeatures();
    if (game.traits.ownFeatures() != own) {
      return own
          ? "the network reads a game's own features(), and this one has none"
          : "the network reads a game's fields, and this one has features() of its own";
    }
    List<String> fields = GameSignature.fieldsOf(game.kernel.layout());
    boolean sameFields = fields.equals(signature.fields());
    if (!own && !sameFields) {
      return "the network reads the game's fields, which differ: " + firstDifference(fields);
    }
    int stateWords = game.kernel.layout().words();
    if (encoding.observationWords() != 1 + (own ? signature.calls().words() : stateWords)
        || (sameFields
            && signature.probes().stream().anyMatch(p -> p.state().length != stateWords))) {
      throw GameSignature.damaged("its lengths disagree");
    }
    if (!sameFields || signature.probes().isEmpty()) {
      return own ? differenceInCallsAhead() : null;
    }
    for (Probe probe : signature.probes()) {
      String difference = differenceAt(probe);
      if (difference != null) {
        return difference;
      }
    }
    return null;
  }

  private String firstDifference(List<String> fields) {
    List<String> expected = signature.fields();
    int same = 0;
    while (same < Math.min(fields.size(), expected.size())
        && fields.get(same).equals(expected.get(same))) {
      same++;
    }
    return "it has %s where the network has %s"
        .formatted(
            same < fields.size() ? fields.get(same) : "no more",
            same < expected.size() ? expected.get(same) : "no more");
  }

  private @Nullable String differenceAt(Probe probe) {
    String where = " in a position that the network remembers";
    game.begin(probe.state(), 0);
    try {
      Turn turn = game.turn(false);
      if (!turn.isPlayers()) {
        return "no player moves" + where;
      }
      String difference = encoding.ownFeatures() ? differenceInCalls(turn.player()) : null;
      if (difference != null) {
        return difference;
      }
      Probe found = Probe.of(game, turn, signature.calls());
      if (found.moves() != probe.moves()) {
        return "the legal moves differ" + where;
      }
      return found.observation() == probe.observation() ? null : "the features differ" + where;
    } catch (RuntimeException | AssertionError e) {
      return "the rules throw " + e + where;
    }
  }

  /** Where no probe can be loaded, the calls are those of the next position with a player. */
  private @Nullable String differenceInCallsAhead() {
    Turn turn = game.turn(true);
    int most = Math.min(MOST_CHANCE_MOVES, game.traits.maxPlies());
    for (int i = 0; i < most && turn.player() == Game.CHANCE; i++) {
      game.play(game.picked());
      turn = game.turn(true);
    }
    if (turn.isPlayers()) {
      return differenceInCalls(turn.player());
    }
    try {
      return differenceInCalls(0);
    } catch (RuntimeException | AssertionError e) {
      // No game has to describe a position in which nobody moves, and no network is asked there.
      conclusive = false;
      return null;
    }
  }

  private @Nullable String differenceInCalls(int player) {
    FeatureCalls calls = game.calls(player);
    FeatureCalls expected = signature.calls();
    if (calls.list().equals(expected.list())) {
      return null;
    }
    return calls.inputCount() == expected.inputCount()
        ? "features() makes other calls: " + calls.differenceFrom(expected)
        : "features() gives " + calls.inputCount() + " inputs, not " + expected.inputCount();
  }
}
