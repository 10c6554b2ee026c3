package dev.manyplay.internal.rollout;

import dev.manyplay.internal.schedule.CommandList;
import dev.manyplay.internal.schedule.Device;
import dev.manyplay.internal.state.Words;

/** The input buffer of one launch: the header, the priors and the records. */
final class LaunchInput {

  /** Up to here, copying everything together is quicker than three transfers. */
  private static final int JOINED_WORDS = 16 << 10;

  private final Snapshot batch;
  private final LaunchShape shape;
  private final int nonce;
  private final int burst;
  private final int priorWords;
  private final int recordWords;

  LaunchInput(Snapshot batch, LaunchShape shape, int nonce, int burst) {
    this.batch = batch;
    this.shape = shape;
    this.nonce = nonce;
    this.burst = burst;
    priorWords = batch.priors.length(shape.positions());
    recordWords = shape.positions() * batch.recordWords;
  }

  int length() {
    return recordsAt() + recordWords;
  }

  int[] joined() {
    int[] words = header(length());
    System.arraycopy(
        batch.priors.words(), firstPrior(), words, RolloutKernels.HEADER_WORDS, priorWords);
    forEachRun(
        (page, from, done, length) ->
            System.arraycopy(page, from, words, recordsAt() + done, length));
    return words;
  }

  /** Starts a list that writes this input, under a nonce of its own. */
  CommandList send(Device device, int buffer) {
    if (length() <= JOINED_WORDS) {
      return new CommandList(device, buffer, joined());
    }
    int at = RolloutKernels.HEADER_WORDS;
    CommandList commands = new CommandList(device, buffer, header(at));
    if (priorWords > 0) {
      commands.write(buffer, at, batch.priors.words(), firstPrior(), priorWords);
    }
    forEachRun(
        (page, from, done, length) ->
            commands.write(buffer, recordsAt() + done, page, from, length));
    return commands;
  }

  private int[] header(int length) {
    int[] words = new int[length];
    words[RolloutKernels.NONCE] = nonce;
    Words.putLong(words, RolloutKernels.SEED, batch.seed);
    Words.putLong(words, RolloutKernels.FIRST_ROLLOUT, batch.firstRollout + shape.skipped());
    Words.putLong(words, RolloutKernels.ROLLOUTS, shape.rollouts());
    words[RolloutKernels.LANES_PER_POSITION] = shape.lanesEach();
    words[RolloutKernels.ROLLOUTS_PER_LANE] = shape.perLane();
    words[RolloutKernels.HORIZON] = batch.horizon;
    words[RolloutKernels.OBSERVER] = batch.observer;
    words[RolloutKernels.RECORDS_AT] = recordsAt();
    words[RolloutKernels.PRIORS_AT] = RolloutKernels.HEADER_WORDS;
    words[RolloutKernels.PRIORS_STRIDE] = batch.priors.stride();
    words[RolloutKernels.PRIORS_PER_PLAYER] = batch.priors.perPlayer();
    words[RolloutKernels.FAN_IN] = shape.fanIn();
    words[RolloutKernels.BURST] = burst;
    return words;
  }

  private int recordsAt() {
    return RolloutKernels.HEADER_WORDS + priorWords;
  }

  private int firstPrior() {
    return shape.position() * batch.priors.stride();
  }

  private void forEachRun(PagedRows.Run run) {
    batch.records.forEachRun(shape.position(), shape.positions(), run);
  }
}
