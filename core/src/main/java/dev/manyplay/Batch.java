package dev.manyplay;

import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.rollout.BatchConfig;
import dev.manyplay.internal.rollout.RolloutKernels;
import java.util.List;
import java.util.function.Consumer;

/**
 * Positions of one game, and how to play them out. Each method returns a new batch, so a batch can
 * be shared and submitted again. It refers to its positions, keys and priors, whose contents are
 * copied each time it is submitted.
 */
public final class Batch {
  final BatchConfig request;

  private Batch(BatchConfig request) {
    this.request = request;
  }

  /** Returns a batch of one rollout for each position, with seed 0 and no horizon. */
  public static Batch of(Game... positions) {
    return new Batch(new BatchConfig(positions.clone()));
  }

  /** Returns a batch of one rollout for each position, with seed 0 and no horizon. */
  public static Batch of(List<? extends Game> positions) {
    return new Batch(new BatchConfig(positions.toArray(new Game[0])));
  }

  /** Sets the rollouts of each position. A batch holds at most 2<sup>62</sup> in all. */
  public Batch rolloutsEach(long rollouts) {
    long limit = BatchConfig.MOST_ROLLOUTS / Math.max(1, request.positions.length);
    if (rollouts < 0 || rollouts > limit) {
      throw new IllegalArgumentException(
          "rollouts for each position must be from 0 to " + limit + ", not " + rollouts);
    }
    return with(next -> next.rolloutsEach = rollouts);
  }

  public Batch seed(long seed) {
    return with(next -> next.seed = seed);
  }

  /** Stops each playout after this many players' moves, and scores it there. */
  public Batch horizon(int moves) {
    if (moves < 0) {
      throw new IllegalArgumentException("the horizon must not be negative: " + moves);
    }
    return with(next -> next.horizon = moves);
  }

  /** Numbers the rollouts from here, so that work split over calls adds up to that of one call. */
  public Batch firstRollout(long number) {
    if (number < 0 || number > BatchConfig.MOST_ROLLOUTS) {
      throw new IllegalArgumentException("the first rollout must be from 0 to 2^62: " + number);
    }
    return with(next -> next.firstRollout = number);
  }

  /** Gives each position the key of its random streams. The default is its index in the batch. */
  public Batch keys(long... keys) {
    checkOneEach("keys", keys.length);
    return with(next -> next.keys = keys);
  }

  /** Gives all positions the same priors, as {@code priors[player][index]}. */
  public Batch priors(float[][] priors) {
    return with(next -> next.priors = new float[][][] {priors});
  }

  /** Gives each position its own priors, as {@code priors[position][player][index]}. */
  public Batch priors(float[][][] priors) {
    checkOneEach("sets of priors", priors.length);
    return with(next -> next.priors = priors);
  }

  /** Redraws, for each rollout, all that this player cannot see. */
  public Batch observer(int player) {
    if (player < 0) {
      throw new IllegalArgumentException("the observer must be a player's seat, not " + player);
    }
    return with(next -> next.observer = player);
  }

  /** Makes the player to move in each position its {@link #observer}. */
  public Batch observerToMove() {
    return with(next -> next.observer = RolloutKernels.OBSERVER_TO_MOVE);
  }

  /** Plays a game with hidden information from its true state, redrawing nothing. */
  public Batch omniscient() {
    return with(next -> next.observer = Simulator.OMNISCIENT);
  }

  private void checkOneEach(String what, int count) {
    if (count != request.positions.length) {
      throw new IllegalArgumentException(
          count + " " + what + " for " + request.positions.length + " positions");
    }
  }

  private Batch with(Consumer<BatchConfig> change) {
    return new Batch(request.with(change));
  }
}
