// For CPUs: a work-item works alone, in wide vectors, on four rows or neurons at a time.

#ifdef FORWARD
INLINE int total(int16 sums) {
  int8 eight = sums.lo + sums.hi;
  int4 four = eight.lo + eight.hi;
  int2 two = four.lo + four.hi;
  return two.x + two.y;
}

kernel ENTRY(forward, FORWARD_BUFFERS) {
  if (get_global_id(0) >= (lanes + 3) / 4) return;
  Batch b = begin(control, layout);
  int row = 4 * get_global_id(0);
  for (int layer = 0; layer <= b.depth + 1; layer++) {
    int count = inputs_of(b, layer), columns = outputs_of(b, layer);
    global const char *x = LAYER_INPUTS(layer, row);
    global char *y = activations + hidden_at(b, layer, row);
    for (int column = 0; column < columns; column += 2) {
      global const char *w = weights + weights_at(b, layer) + column * count;
      int16 sums[4][2];
      FOR(i, 4) FOR(j, 2) sums[i][j] = 0;
      for (int k = 0; k < count; k += 32) {
        FOR(i, 4) FOR(j, 2) {
          // The sum of two products of bytes still fits a short.
          short16 p = vload16(0, (global const short *) (x + i * count + k));
          short16 q = vload16(0, (global const short *) (w + j * count + k));
          sums[i][j] += convert_int16((p >> 8) * (q >> 8) + (p << 8 >> 8) * (q << 8 >> 8));
        }
      }
      FOR(i, 4) FOR(j, 2) {
        int at = i * columns + column + j;
        int sum = total(sums[i][j]) + biases[layer * b.width + column + j];
        if (layer > b.depth) outputs[row * columns + at] = output_of(sum);
        else y[at] = activation_of(sum, layer == 0 ? 0 : x[at]);
      }
    }
  }
}

#else
// sums[64 i + j] becomes the sum over k of factors[i across + k along] * bytes[k stride + j].
INLINE void multiply(int *sums, global const short *factors, int across, int along,
                     global const char *bytes, int stride, int count) {
  int16 s[4][4];
  FOR(i, 4) FOR(j, 4) s[i][j] = 0;
  for (int k = 0; k < count; k++) {
    FOR(j, 4) {
      int16 wide = convert_int16(vload16(j, bytes + k * stride));
      FOR(i, 4) s[i][j] += wide * (int) factors[i * across + k * along];
    }
  }
  FOR(i, 4) FOR(j, 4) vstore16(s[i][j], 4 * i + j, sums);
}
#endif

#ifdef BACKWARD
kernel ENTRY(backward, BACKWARD_BUFFERS) {
  if (get_global_id(0) >= (lanes + 3) / 4) return;
  Batch b = begin(control, layout);
  int row = 4 * get_global_id(0), sums[4 * 64];
  for (int layer = b.depth; layer >= 0; layer--) {
    int count = outputs_of(b, layer + 1), plane = hidden_at(b, layer, row);
    global const short *g = LAYER_DELTAS(layer + 1, row);
    for (int column = 0; column < b.width; column += 64) {
      multiply(sums, g, count, 1, weights + weights_at(b, layer + 1) + column, b.width, count);
      for (int i = 0; i < 4; i++) {
        for (int j = 0; j < 64; j++) {
          int at = i * b.width + column + j, after = layer == b.depth ? 0 : g[at];
          deltas[plane + at] = delta_of(sums[64 * i + j], after, activations[plane + at]);
        }
      }
    }
  }
}
#endif

#ifdef GRADIENTS
kernel ENTRY(gradients, GRADIENTS_BUFFERS) {
  if (get_global_id(0) >= lanes) return;
  Batch b = begin(control, layout);
  Part p = part_of(b, get_global_id(0));
  int columns = inputs_of(b, p.layer), stride = outputs_of(b, p.layer), sums[4 * 64];
  global const short *d = LAYER_DELTAS(p.layer, p.row) + p.neuron;
  global const char *x = LAYER_INPUTS(p.layer, p.row);
  for (int column = 0; column < columns; column += 64) {
    for (int n = 0; n < LANE_NEURONS; n += 4) {
      multiply(sums, d + n, 1, stride, x + column, columns, p.rows);
      FOR(i, 4) FOR(j, 4) {
        vstore16(vload16(4 * i + j, sums), j, gradients + p.weights_at + (n + i) * columns + column);
      }
    }
  }
  for (int n = 0; n < LANE_NEURONS; n += 16) {
    int16 sum = 0;
    for (int k = 0; k < p.rows; k++) sum += convert_int16(vload16(0, d + k * stride + n));
    vstore16(sum, 0, gradients + p.biases_at + n);
  }
}
#endif
