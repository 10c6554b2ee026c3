package dev.manyplay.internal.network;

import dev.manyplay.internal.layers.NetworkShape;
import java.util.Arrays;

/**
 * What a network's inputs and outputs mean for one game. Nobody changes its arrays.
 *
 * <p>Word 0 of an observation is the player to move. The rest is the packed state, or what the
 * game's own {@code features} wrote. The outputs are the value of each seat for each mover, then
 * one for each known move, then one for all other moves.
 *
 * @param game the class that it was made for, which only messages use
 * @param players the game's most seats
 * @param ownFeatures whether the game writes its own observations
 * @param features {@link #FEATURE_WORDS} words for each input; see {@code FeatureTable}
 * @param moves the known moves, ascending
 * @param nodesPerLeaf the nodes that a simulation was seen to add at most, chance's included
 * @param mostMoves the most legal moves that a player was seen to have
 * @param signature text by which to tell whether a game has these features and moves
 */
@SuppressWarnings("ArrayRecordComponent")
public record Encoding(
    String game,
    int players,
    boolean ownFeatures,
    int observationWords,
    int[] features,
    int[] moves,
    int nodesPerLeaf,
    int mostMoves,
    String signature) {

  public static final int FEATURE_WORDS = 4;

  /** Returns the inputs in use; a network pads them with zeros. */
  public int inputs() {
    return features.length / FEATURE_WORDS;
  }

  /** Returns the outputs in use. */
  public int outputs() {
    return players * players + moves.length + 1;
  }

  public int valueOutput(int mover, int seat) {
    return mover * players + seat;
  }

  public int moveOutput(int move) {
    int index = Arrays.binarySearch(moves, move);
    return players * players + (index < 0 ? moves.length : index);
  }

  public NetworkShape shape(int width, int depth) {
    return new NetworkShape(
        NetworkShape.padded(inputs()), width, depth, NetworkShape.padded(outputs()));
  }
}
