package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.internal.device.Threads;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.network.Outputs;
import dev.manyplay.internal.rollout.RolloutKernels;
import dev.manyplay.internal.state.Words;
import dev.manyplay.search.Evaluator;
import dev.manyplay.search.Leaves;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Scores leaves with a user's evaluator, checks what it sets, and rolls out those it leaves. */
final class UserEvaluator implements LeafEvaluator {
  private static final int UNSET = -1;

  private final Evaluator evaluator;
  private final GameKernel kernel;
  private final int seats;
  private final Object turn;
  private final Supplier<LeafEvaluator> newRollouts;
  private @Nullable LeafEvaluator rollouts;

  /** Those that are given the same {@code turn} never call the user at once. */
  UserEvaluator(
      Evaluator evaluator,
      GameKernel kernel,
      int seats,
      Object turn,
      Supplier<LeafEvaluator> newRollouts) {
    this.newRollouts = newRollouts;
    this.turn = turn;
    this.evaluator = evaluator;
    this.kernel = kernel;
    this.seats = seats;
  }

  /** Most evaluators give values, and never need the rollout kernel. */
  private synchronized LeafEvaluator rollouts() {
    if (rollouts == null) {
      rollouts = newRollouts.get();
    }
    return rollouts;
  }

  @Override
  public Call submit(List<LeafBatch> batches) {
    View view = new View(batches);
    CompletionStage<?> stage;
    synchronized (turn) {
      stage = Objects.requireNonNull(evaluator.evaluate(view), "the evaluator returned no stage");
    }
    CompletableFuture<?> checked = stage.thenRun(view::checkValues).toCompletableFuture();
    return new Call() {
      @Override
      public boolean await(long nanos) {
        try {
          long end = System.nanoTime() + nanos;
          checked.get(nanos, TimeUnit.NANOSECONDS);
          return view.unvalued.await(Math.max(0, end - System.nanoTime()));
        } catch (TimeoutException e) {
          return false;
        } catch (ExecutionException e) {
          throw Threads.unchecked(Objects.requireNonNullElse(e.getCause(), e));
        } catch (InterruptedException e) {
          throw Waits.interrupted();
        }
      }

      @Override
      public void cancel() {
        // The stage is the evaluator's own, and may serve others too.
        view.unvalued.cancel();
      }
    };
  }

  private final class View implements Leaves {
    private final LeafBatch[] batchOf;
    private final int[] askedOf;
    private final boolean[] hasPriors;
    final UnvaluedLeaves unvalued = new UnvaluedLeaves(UserEvaluator.this::rollouts);

    View(List<LeafBatch> batches) {
      int size = batches.stream().mapToInt(LeafBatch::asked).sum();
      batchOf = new LeafBatch[size];
      askedOf = new int[size];
      hasPriors = new boolean[size];
      int leaf = 0;
      for (LeafBatch batch : batches) {
        for (int asked = 0; asked < batch.asked(); asked++, leaf++) {
          batchOf[leaf] = batch;
          askedOf[leaf] = asked;
          Arrays.fill(batch.scores, scoresAt(leaf), scoresAt(leaf) + seats, UNSET);
          fillPriors(leaf);
        }
      }
    }

    @Override
    public int size() {
      return batchOf.length;
    }

    @Override
    public Game position(int leaf) {
      return kernel.unpack(batchOf[leaf].records, recordAt(leaf) + RolloutKernels.KEY_WORDS);
    }

    @Override
    public int[] moves(int leaf) {
      int at = movesAt(leaf);
      return Arrays.copyOfRange(batchOf[leaf].moves, at, at + moveCount(leaf));
    }

    @Override
    public long key(int leaf) {
      return Words.getLong(batchOf[leaf].records, recordAt(leaf));
    }

    @Override
    public void setValue(int leaf, int player, float value) {
      if (!(value >= 0 && value <= 1)) {
        throw new IllegalArgumentException(
            "the value of player " + player + " in leaf " + leaf + " is " + value + ", not 0 to 1");
      }
      int at = scoresAt(leaf) + Objects.checkIndex(player, seats);
      batchOf[leaf].scores[at] = (int) (value * (float) Simulator.SCORE_ONE);
    }

    @Override
    public void setPriors(int leaf, float[] weights) {
      if (weights.length != moveCount(leaf)) {
        throw new IllegalArgumentException(
            weights.length + " priors for the " + moveCount(leaf) + " moves of leaf " + leaf);
      }
      double total = 0;
      for (float weight : weights) {
        if (!(weight >= 0 && weight < Float.POSITIVE_INFINITY)) {
          throw new IllegalArgumentException(
              "leaf " + leaf + " has the prior " + weight + "; one is finite and not negative");
        }
        total += weight;
      }
      hasPriors[leaf] = true;
      if (total == 0) {
        fillPriors(leaf);
        return;
      }
      for (int i = 0; i < weights.length; i++) {
        batchOf[leaf].priors[movesAt(leaf) + i] =
            Math.max((float) (weights[i] / total), Outputs.LEAST_PRIOR);
      }
    }

    private void fillPriors(int leaf) {
      int at = movesAt(leaf);
      Arrays.fill(batchOf[leaf].priors, at, at + moveCount(leaf), 1 / (float) moveCount(leaf));
    }

    void checkValues() {
      for (int leaf = 0; leaf < size(); leaf++) {
        int unset = 0;
        int first = 0;
        for (int seat = seats - 1; seat >= 0; seat--) {
          if (batchOf[leaf].scores[scoresAt(leaf) + seat] == UNSET) {
            unset++;
            first = seat;
          }
        }
        if (unset == seats && (hasPriors[leaf] || moveCount(leaf) == 0)) {
          unvalued.add(batchOf[leaf], askedOf[leaf]);
        } else if (unset > 0) {
          throw new IllegalStateException(
              "the evaluator set no value for player %d in leaf %d; set every player's, or priors alone"
                  .formatted(first, leaf));
        }
      }
    }

    private int selectedAs(int leaf) {
      return batchOf[leaf].leafAsked(askedOf[leaf]);
    }

    private int recordAt(int leaf) {
      return askedOf[leaf] * batchOf[leaf].recordWords;
    }

    private int scoresAt(int leaf) {
      return selectedAs(leaf) * batchOf[leaf].shape.players;
    }

    private int movesAt(int leaf) {
      return selectedAs(leaf) * batchOf[leaf].shape.maxMoves;
    }

    private int moveCount(int leaf) {
      return batchOf[leaf].moveCount(selectedAs(leaf));
    }
  }
}
