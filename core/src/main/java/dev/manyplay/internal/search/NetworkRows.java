package dev.manyplay.internal.search;

import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.HostNetwork;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.network.Outputs;
import dev.manyplay.internal.rollout.RolloutKernels;
import java.util.List;

/** A network's observation and outputs for each leaf that some batches ask about. */
final class NetworkRows {
  private static final int MOST_ELEMENTS = 1 << 28;

  final Model model;
  final int count;
  final int[] observations;
  final short[] outputs;

  private final List<LeafBatch> batches;
  private final Encoding encoding;

  NetworkRows(Model model, List<LeafBatch> batches) {
    this.model = model;
    this.batches = batches;
    encoding = model.encoding;
    count = batches.stream().mapToInt(LeafBatch::asked).sum();
    int words = encoding.observationWords();
    if ((long) count * Math.max(words, model.shape.outputs()) > MOST_ELEMENTS) {
      throw new IllegalArgumentException(
          count + " leaves at once are too many for this network; lower the width");
    }
    observations = new int[count * words];
    outputs = new short[count * model.shape.outputs()];
    int row = 0;
    for (LeafBatch batch : batches) {
      for (int asked = 0; asked < batch.asked(); asked++, row++) {
        int at = asked * batch.recordWords + RolloutKernels.KEY_WORDS;
        System.arraycopy(batch.records, at, observations, row * words, words);
      }
    }
  }

  /** Writes a row's outputs from {@code at} on. */
  void evaluateOn(HostNetwork network, int row, short[] into, int at) {
    network.evaluate(observations, row * encoding.observationWords(), into, at);
  }

  /** Gives the batches the scores and priors that the outputs stand for. */
  void score() {
    int row = 0;
    for (LeafBatch batch : batches) {
      int players = batch.shape.players;
      for (int asked = 0; asked < batch.asked(); asked++, row++) {
        int leaf = batch.leafAsked(asked);
        int mover = observations[row * encoding.observationWords()];
        int at = row * model.shape.outputs();
        for (int seat = 0; seat < players; seat++) {
          batch.scores[leaf * players + seat] =
              Outputs.score(outputs[at + encoding.valueOutput(mover, seat)]);
        }
        setPriors(batch, leaf * batch.shape.maxMoves, batch.moveCount(leaf), at);
      }
    }
  }

  private void setPriors(LeafBatch batch, int first, int moves, int outputsAt) {
    float[] priors = batch.priors;
    int largest = Short.MIN_VALUE;
    for (int i = first; i < first + moves; i++) {
      int output = outputs[outputsAt + encoding.moveOutput(batch.moves[i])];
      largest = Math.max(largest, output);
      priors[i] = (float) output;
    }
    float total = 0;
    for (int i = first; i < first + moves; i++) {
      priors[i] = Outputs.likelihood((int) priors[i], largest);
      total += priors[i];
    }
    for (int i = first; i < first + moves; i++) {
      priors[i] = Math.max(priors[i] / total, Outputs.LEAST_PRIOR);
    }
  }
}
