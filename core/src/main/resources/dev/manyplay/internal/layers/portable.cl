// For any GPU, in OpenCL C 1.2. A group of 16 x 16 work-items makes 64 columns at a time from tiles
// in local memory, and each work-item four neighbouring columns.

#define PORTABLE_KERNEL kernel __attribute__((reqd_work_group_size(256, 1, 1)))
#define ITEM_PLACE int item = get_local_id(0), down = item / 16, across = item % 16 * 4

#ifdef FORWARD
// Compilers know this form, and use one instruction for it where there is one.
INLINE int add_products(int sum, int a, int b) {
  char4 p = as_char4(a), q = as_char4(b);
  return sum + p.x * q.x + p.y * q.y + p.z * q.z + p.w * q.w;
}

// Copies 64 bytes of each of 64 rows, as words by k and row.
INLINE void stage(local int (*tile)[68], global const char *from, int stride, int item) {
  int row = item / 4, k = item % 4 * 4;
  int4 words = *(global const int4 *) (from + row * stride + 4 * k);
  tile[k][row] = words.x;
  tile[k + 1][row] = words.y;
  tile[k + 2][row] = words.z;
  tile[k + 3][row] = words.w;
}

// A group takes 64 rows through all layers.
PORTABLE_KERNEL ENTRY(forward, FORWARD_BUFFERS) {
  local int left[16][68] __attribute__((aligned(16))), right[16][68] __attribute__((aligned(16)));
  ITEM_PLACE;
  Batch b = begin(control, layout);
  int row = 64 * get_group_id(0);
  for (int layer = 0; layer <= b.depth + 1; layer++) {
    int count = inputs_of(b, layer), columns = outputs_of(b, layer);
    global const char *x = LAYER_INPUTS(layer, row);
    global char *y = activations + hidden_at(b, layer, row);
    for (int column = 0; column < columns; column += 64) {
      int sums[4][4];
      FOR(i, 4) FOR(j, 4) sums[i][j] = biases[layer * b.width + column + across + j];
      for (int start = 0; start < count; start += 64) {
        stage(left, x + start, count, item);
        stage(right, weights + weights_at(b, layer) + column * count + start, count, item);
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR(k, 16) FOR(i, 4) FOR(j, 4) {
          sums[i][j] = add_products(sums[i][j], left[k][4 * down + i], right[k][across + j]);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      FOR(i, 4) FOR(j, 4) {
        int at = (4 * down + i) * columns + column + across + j;
        if (layer > b.depth) outputs[row * columns + at] = output_of(sums[i][j]);
        else y[at] = activation_of(sums[i][j], layer == 0 ? 0 : x[at]);
      }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

#else
#define DECLARE_TILES \
  local int left[32][34] __attribute__((aligned(16))); \
  local int4 right[32][16]

// Adds 32 values of k to a work-item's two rows, after each has staged its part of `left`.
INLINE void multiply(int4 *sums, local int (*left)[34], local int4 (*right)[16],
                     global const char *bytes, int stride) {
  ITEM_PLACE;
  FOR(h, 2) {
    char4 four = *(global const char4 *) (bytes + (16 * h + down) * stride + across);
    right[16 * h + down][across / 4] = convert_int4(four);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  FOR(k, 32) FOR(i, 2) {
    sums[i] = mad24((int4)(left[k][2 * down + i]), right[k][across / 4], sums[i]);
  }
}
#endif

#ifdef BACKWARD
// A group takes 32 rows back through all layers.
PORTABLE_KERNEL ENTRY(backward, BACKWARD_BUFFERS) {
  DECLARE_TILES;
  ITEM_PLACE;
  Batch b = begin(control, layout);
  int row = 32 * get_group_id(0);
  for (int layer = b.depth; layer >= 0; layer--) {
    int count = outputs_of(b, layer + 1), plane = hidden_at(b, layer, row);
    global const short *g = LAYER_DELTAS(layer + 1, row);
    global const char *w = weights + weights_at(b, layer + 1);
    for (int column = 0; column < b.width; column += 64) {
      int4 sums[2] = {(int4)(0), (int4)(0)};
      for (int start = 0; start < count; start += 32) {
        FOR(n, 4) left[item % 32][8 * n + item / 32] = g[(8 * n + item / 32) * count + start + item % 32];
        multiply(sums, left, right, w + start * b.width + column, b.width);
        barrier(CLK_LOCAL_MEM_FENCE);
      }
      FOR(i, 2) {
        int four[4] = {sums[i].x, sums[i].y, sums[i].z, sums[i].w};
        FOR(j, 4) {
          int at = (2 * down + i) * b.width + column + across + j;
          deltas[plane + at] = delta_of(four[j], layer == b.depth ? 0 : g[at], activations[plane + at]);
        }
      }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
#endif

#ifdef GRADIENTS
// A group is one lane.
PORTABLE_KERNEL ENTRY(gradients, GRADIENTS_BUFFERS) {
  DECLARE_TILES;
  ITEM_PLACE;
  Batch b = begin(control, layout);
  Part p = part_of(b, get_group_id(0));
  int columns = inputs_of(b, p.layer), stride = outputs_of(b, p.layer);
  global const short *d = LAYER_DELTAS(p.layer, p.row) + p.neuron;
  global const char *x = LAYER_INPUTS(p.layer, p.row);
  for (int column = 0; column < columns; column += 64) {
    int4 sums[2] = {(int4)(0), (int4)(0)};
    int bias_sum = 0;
    for (int start = 0; start < p.rows; start += 32) {
      FOR(n, 4) left[8 * n + item / 32][item % 32] = d[(start + 8 * n + item / 32) * stride + item % 32];
      multiply(sums, left, right, x + start * columns + column, columns);
      if (column == 0 && item < LANE_NEURONS) FOR(k, 32) bias_sum += left[k][item];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    FOR(i, 2) {
      *(global int4 *) (gradients + p.weights_at + (2 * down + i) * columns + column + across) = sums[i];
    }
    if (column == 0 && item < LANE_NEURONS) gradients[p.biases_at + item] = bias_sum;
  }
}
#endif
