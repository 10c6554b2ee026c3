package dev.manyplay.internal.layers;

import static dev.manyplay.internal.layers.NetworkShape.MOST_BYTE;

import java.util.concurrent.atomic.AtomicReferenceArray;

/** A network's layers on the calling thread, one row at a time. Thread-safe. */
public final class HostLayers {
  private static final int MOST_IDLE = 64;

  private final NetworkShape shape;

  private final PairedRows[] weights;
  private final int[] biases;

  /** Not thread-local, so that nothing outlives this object. */
  private final AtomicReferenceArray<RowState> idle = new AtomicReferenceArray<>(MOST_IDLE);

  /** What one row needs on its way through the layers. */
  static final class RowState {
    final PairedRows.Scratch scratch;
    final int[] values;
    final int[] sums;

    RowState(NetworkShape shape) {
      values = new int[Math.max(shape.width(), Math.max(shape.inputs(), shape.outputs()))];
      sums = new int[values.length];
      scratch = new PairedRows.Scratch(values.length);
    }
  }

  /** Copies the weights and biases. */
  public HostLayers(NetworkShape shape, byte[] weights, int[] biases) {
    if (weights.length < shape.weightCount() || biases.length < shape.biasCount()) {
      throw new IllegalArgumentException(
          "%s needs %s weights and %s biases, not %s and %s"
              .formatted(
                  shape, shape.weightCount(), shape.biasCount(), weights.length, biases.length));
    }
    this.shape = shape;
    this.biases = biases.clone();
    this.weights = new PairedRows[shape.layers()];
    for (int layer = 0; layer < shape.layers(); layer++) {
      this.weights[layer] =
          new PairedRows(
              weights, shape.weightsAt(layer), shape.inputsOf(layer), shape.outputsOf(layer));
    }
  }

  /** Reads a row of inputs from {@code at} on, and writes its outputs from {@code to} on. */
  public void evaluate(byte[] inputs, int at, short[] outputs, int to) {
    int slot = Math.floorMod(Thread.currentThread().hashCode(), MOST_IDLE);
    RowState state = take(slot);
    RowSums.widen(inputs, at, state.values, shape.inputs());
    for (int layer = 0; layer <= shape.depth(); layer++) {
      activate(layer, state);
    }
    output(state, outputs, to);
    for (int i = 0; i < MOST_IDLE; i++) {
      if (idle.compareAndSet((slot + i) % MOST_IDLE, null, state)) {
        return;
      }
    }
  }

  private RowState take(int slot) {
    for (int i = 0; i < MOST_IDLE; i++) {
      RowState state = idle.getAndSet((slot + i) % MOST_IDLE, null);
      if (state != null) {
        return state;
      }
    }
    return new RowState(shape);
  }

  /** Replaces the state's values, a hidden layer's inputs, with its activations. */
  void activate(int layer, RowState state) {
    int[] sums = sum(layer, state);
    int[] values = state.values;
    int kept = layer == 0 ? 0 : -1;
    int width = shape.width();
    for (int i = 0; i < width; i++) {
      // A clamp of shifts and masks, since Java 17 neither vectorises Math.min nor always avoids a
      // branch.
      int value = (values[i] & kept) + ((sums[i] + 64) >> 7);
      value &= ~(value >> 31);
      values[i] = (value | ((MOST_BYTE - value) >> 31)) & MOST_BYTE;
    }
  }

  void output(RowState state, short[] outputs, int to) {
    int[] sums = sum(shape.depth() + 1, state);
    for (int i = 0; i < shape.outputs(); i++) {
      outputs[to + i] =
          (short) RowSums.clamp((sums[i] + 8) >> 4, -Short.MAX_VALUE, Short.MAX_VALUE);
    }
  }

  private int[] sum(int layer, RowState state) {
    System.arraycopy(biases, shape.biasesAt(layer), state.sums, 0, shape.outputsOf(layer));
    weights[layer].addTo(state.sums, state.values, state.scratch);
    return state.sums;
  }
}
