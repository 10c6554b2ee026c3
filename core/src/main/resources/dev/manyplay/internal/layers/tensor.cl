// For NVIDIA's tensor cores, from compute capability 8.0 on. A warp makes 64 columns at a time.
//
// One mma multiplies 16 rows by 8 columns over 32 values of k. Each team of four threads holds
// rows `team` and `team + 8` of A, and column `team` of B, and each thread a quarter of their k. A
// thread's sums are in those two rows, in columns `2 quarter` and the next. Which real rows, columns
// and k these stand for is free, and is chosen so that all loads and stores are wide.
//
// Each loop loads the operands of its next round before it multiplies. Without ISSUE_LOADS the
// assembler would delay those loads to spare registers.

#ifdef EMULATED_WARP
#include "emulated-warp.cl"
#else
#define DECLARE_WARP
#define WARP_IF(condition) if (condition)
#define ISSUE_LOADS asm volatile("bar.warp.sync 0xffffffff;" ::: "memory")
#define MMA(type, sums, a, b0, b1) \
  asm volatile("mma.sync.aligned.m16n8k32.row.col.s32." #type ".s8.s32" \
      " {%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};" \
      : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]) \
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b0), "r"(b1))

// Each hexadecimal digit of the selector picks one of the eight bytes.
INLINE int pick(int low, int high, int selector) {
  int picked;
  asm("prmt.b32 %0, %1, %2, %3;" : "=r"(picked) : "r"(low), "r"(high), "r"(selector));
  return picked;
}
#endif

#define WARPS (GROUP / 32)
#define TENSOR_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
#define THREAD_PLACE \
  DECLARE_WARP; \
  int warp = get_local_id(0) / 32, thread = get_local_id(0) % 32; \
  int team = thread / 4, quarter = thread % 4

// Warps without a tile go round too, so that all reach each barrier.
#define FOR_TILES(columns) \
  for (int pass = 0, column, active; \
       active = pass + 64 * warp < (columns), \
           column = min(pass + 64 * warp, (columns) - 64), pass < (columns); \
       pass += 64 * WARPS)

#define LOAD16(address) (*(global const int4 *) (address))
#define STORE16(address, words) \
  (*(global int4 *) (address) = (int4)((words)[0], (words)[1], (words)[2], (words)[3]))
#define WORDS(vector) {(vector).x, (vector).y, (vector).z, (vector).w}

// Stores sixteen ints as shorts.
INLINE void store_shorts(global short *to, const int *values) {
  int words[8];
  FOR(i, 8) words[i] = pick(values[2 * i], values[2 * i + 1], 0x5410);
  STORE16(to, words);
  STORE16(to + 8, words + 4);
}

#ifdef FORWARD
#define STAGED_BYTES (WARPS == 1 ? 64 : 512)

// A step is 64 values of k. Offsets of 32 bits spare the registers of eight pointers.
#define LOAD_WEIGHTS(to, k) \
  FOR(j, 8) to[j] = LOAD16(weights + (w + min(k, count - 64) + 2 * j * count))
#define MULTIPLY(step, by) \
  FOR(i, 4) { \
    int4 front = staged[64 * (4 * (step) + i) + thread]; \
    int4 back = staged[64 * (4 * (step) + i) + thread + 32]; \
    FOR(j, 8) MMA(s8, sums[i][j], front, by[j].x, by[j].y); \
    FOR(j, 8) MMA(s8, sums[i][j], back, by[j].z, by[j].w); \
  }

// A group takes 64 rows through all layers. It keeps their inputs in local memory, in the order of
// the operands, and streams the weights one step ahead.
TENSOR_KERNEL ENTRY(forward, FORWARD_BUFFERS) {
  local int4 staged[64 * STAGED_BYTES / 16];
  THREAD_PLACE;
  Batch b = begin(control, layout);
  int row = 64 * get_group_id(0) + team;
  for (int layer = 0; layer <= b.depth + 1; layer++) {
    int count = inputs_of(b, layer), columns = outputs_of(b, layer);
    global const char *x = LAYER_INPUTS(layer, row) + 16 * quarter;
    FOR_TILES(columns) {
      uint w = weights_at(b, layer) + (column + team / 2 * 16 + team % 2) * count + 16 * quarter;
      int4 even[8], odd[8];
      LOAD_WEIGHTS(even, 0);
      // Sums start with the bias and with the 64 that rounds an activation.
      int sums[4][8][4];
      FOR(n, 4) {
        int4 four = LOAD16(biases + layer * b.width + column + 16 * quarter + 4 * n);
        int bias[4] = WORDS(four);
        FOR(i, 4) FOR(c, 8) sums[i][2 * n + c / 4][c % 4] = bias[c / 4 * 2 + c % 2] + 64;
      }
      for (int start = 0; start < count; start += STAGED_BYTES) {
        int steps = min(count - start, STAGED_BYTES) / 64;
        if (pass == 0 || count > STAGED_BYTES) {
          barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
          // A piece is 16 rows of one step. Four are in flight, whether or not all are needed.
          for (int first = warp; first < 4 * steps; first += 4 * WARPS) {
            int4 upper[4], lower[4];
            FOR(n, 4) {
              int piece = min(first + n * WARPS, 4 * steps - 1);
              global const char *from = x + piece % 4 * 16 * count + start + piece / 4 * 64;
              upper[n] = LOAD16(from);
              lower[n] = LOAD16(from + 8 * count);
            }
            FOR(n, 4) {
              local int4 *to = staged + 64 * (first + n * WARPS) + thread;
              to[0] = (int4)(upper[n].x, lower[n].x, upper[n].y, lower[n].y);
              to[32] = (int4)(upper[n].z, lower[n].z, upper[n].w, lower[n].w);
            }
          }
          barrier(CLK_LOCAL_MEM_FENCE);
        }
        WARP_IF(active) {
          for (int step = 0; step + 1 < steps; step += 2) {
            LOAD_WEIGHTS(odd, start + 64 * step + 64);
            ISSUE_LOADS;
            MULTIPLY(step, even);
            LOAD_WEIGHTS(even, start + 64 * step + 128);
            ISSUE_LOADS;
            MULTIPLY(step + 1, odd);
          }
          if (steps % 2 == 1) MULTIPLY(steps - 1, even);
        }
      }
#define SUM(i, c) (sums[(i) / 2][(c) / 2][(i) % 2 * 2 + (c) % 2] - 64)
      if (active && layer > b.depth) {
        FOR(i, 8) {
          int values[16];
          FOR(c, 16) values[c] = output_of(SUM(i, c));
          store_shorts(outputs + (row + 8 * i) * columns + column + 16 * quarter, values);
        }
      } else if (active) {
        global char *y = activations + hidden_at(b, layer, row) + column + 16 * quarter;
        int4 residual[8];
        FOR(i, 8) residual[i] = 0;
        if (layer > 0) FOR(i, 8) residual[i] = LOAD16(x + 8 * i * count + column);
        FOR(i, 8) {
          int words[4] = WORDS(residual[i]);
          FOR(n, 4) {
            int h[4];
            FOR(c, 4) h[c] = activation_of(SUM(i, 4 * n + c), pick(words[n], 0, 0x4440 + c));
            words[n] = pick(pick(h[0], h[1], 0x40), pick(h[2], h[3], 0x40), 0x5410);
          }
          STORE16(y + 8 * i * columns, words);
        }
      }
    }
  }
}

#else
// Shorts go in as two products: of their unsigned low bytes, and of their signed high bytes.
#define MMA_SHORTS(sums, low, high, b0, b1) \
  { MMA(u8, sums[0], low, b0, b1); MMA(s8, sums[1], high, b0, b1); }
#define JOINED(sums, at) ((int) ((uint) sums[0][at] + ((uint) sums[1][at] << 8)))

// The sum in a thread's row i of 4 and its column c of 16.
#define SUM(i, c) JOINED(sums[(i) / 2][(c) % 8], (i) % 2 * 2 + (c) / 8)

// Loads eight bytes of each of eight rows.
INLINE void load_block(int2 *block, global const char *from, uint at, int stride) {
  FOR(r, 8) block[r] = *(global const int2 *) (from + (at + r * stride));
}

INLINE void transpose_words(int *to, int w0, int w1, int w2, int w3) {
  int a = pick(w0, w1, 0x5140), b = pick(w2, w3, 0x5140);
  int c = pick(w0, w1, 0x7362), d = pick(w2, w3, 0x7362);
  to[0] = pick(a, b, 0x5410);
  to[1] = pick(a, b, 0x7632);
  to[2] = pick(c, d, 0x5410);
  to[3] = pick(c, d, 0x7632);
}

// Word j becomes the block's column j in rows 0 to 3, and word 8 + j in rows 4 to 7.
INLINE void transpose(int *to, const int2 *block) {
  FOR(h, 2) {
    const int2 *rows = block + 4 * h;
    transpose_words(to + 8 * h, rows[0].x, rows[1].x, rows[2].x, rows[3].x);
    transpose_words(to + 8 * h + 4, rows[0].y, rows[1].y, rows[2].y, rows[3].y);
  }
}
#endif

#ifdef BACKWARD
INLINE int4 bytes_of(int4 upper, int4 lower, int selector) {
  return (int4)(pick(upper.x, upper.y, selector), pick(lower.x, lower.y, selector),
                pick(upper.z, upper.w, selector), pick(lower.z, lower.w, selector));
}

INLINE void split(int4 *low, int4 *high, const int4 *shorts) {
  FOR(i, 2) low[i] = bytes_of(shorts[2 * i], shorts[2 * i + 1], 0x6420);
  FOR(i, 2) high[i] = bytes_of(shorts[2 * i], shorts[2 * i + 1], 0x7531);
}

// A group takes 32 rows back through all layers.
TENSOR_KERNEL ENTRY(backward, BACKWARD_BUFFERS) {
  THREAD_PLACE;
  Batch b = begin(control, layout);
  int row = 32 * get_group_id(0) + team;
  for (int layer = b.depth; layer >= 0; layer--) {
    int count = outputs_of(b, layer + 1), plane = hidden_at(b, layer, row);
    global const short *g = LAYER_DELTAS(layer + 1, row);
    FOR_TILES(b.width) {
      uint w = weights_at(b, layer + 1) + 8 * quarter * b.width + column + 8 * team;
      int sums[2][8][2][4] = {{{{0}}}}, bytes[16];
      int4 shorts[4], low[2], high[2];
      int2 block[8];
      FOR(i, 4) shorts[i] = LOAD16(g + 8 * i * count + 8 * quarter);
      load_block(block, weights, w, b.width);
      split(low, high, shorts);
      transpose(bytes, block);
      WARP_IF(active) for (int k = 0; k < count; k += 32) {
        uint ahead = min(k + 32, count - 32);
        FOR(i, 4) shorts[i] = LOAD16(g + (8 * i * count + 8 * quarter + ahead));
        load_block(block, weights, w + ahead * b.width, b.width);
        ISSUE_LOADS;
        FOR(i, 2) FOR(j, 8) MMA_SHORTS(sums[i][j], low[i], high[i], bytes[j], bytes[8 + j]);
        split(low, high, shorts);
        transpose(bytes, block);
      }
      if (active) {
        int at = column + 16 * quarter;
        int4 hidden[4], residual[4][2];
        FOR(i, 4) hidden[i] = LOAD16(activations + plane + 8 * i * b.width + at);
        FOR(i, 4) FOR(h, 2) residual[i][h] = 0;
        if (layer < b.depth) FOR(i, 4) FOR(h, 2) residual[i][h] = LOAD16(g + 8 * i * count + at + 8 * h);
        FOR(i, 4) {
          int h[4] = WORDS(hidden[i]), after[2][4] = {WORDS(residual[i][0]), WORDS(residual[i][1])};
          int values[16];
          FOR(c, 16) {
            short later = after[c / 8][c / 2 % 4] >> (c % 2 * 16);
            values[c] = delta_of(SUM(i, c), later, h[c / 4] >> (c % 4 * 8) & 255);
          }
          store_shorts(deltas + plane + 8 * i * b.width + at, values);
        }
      }
    }
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
#endif

#ifdef GRADIENTS
// A group is one lane. A bias is the weight of an input that is always 1.
TENSOR_KERNEL ENTRY(gradients, GRADIENTS_BUFFERS) {
  THREAD_PLACE;
  Batch b = begin(control, layout);
  Part p = part_of(b, get_group_id(0));
  int columns = inputs_of(b, p.layer), stride = 2 * outputs_of(b, p.layer), ones = 0x01010101;
  global const char *d =
      (global const char *) (LAYER_DELTAS(p.layer, p.row + 8 * quarter) + p.neuron + 4 * team);
  FOR_TILES(columns) {
    global const char *x = LAYER_INPUTS(p.layer, p.row + 8 * quarter) + column + 8 * team;
    int sums[2][8][2][4] = {{{{0}}}}, bias_sums[2][2][4] = {{{0}}};
    int halves[16], bytes[16];
    int2 shorts[8], block[8];
    load_block(shorts, d, 0, stride);
    load_block(block, x, 0, columns);
    transpose(halves, shorts);
    transpose(bytes, block);
    WARP_IF(active) for (int k = 0; k < p.rows; k += 32) {
      int ahead = min(k + 32, p.rows - 32);
      load_block(shorts, d, ahead * stride, stride);
      load_block(block, x, ahead * columns, columns);
      ISSUE_LOADS;
      FOR(i, 2) {
        const int *h = halves + 4 * i;
        int4 low = (int4)(h[0], h[2], h[8], h[10]), high = (int4)(h[1], h[3], h[9], h[11]);
        FOR(j, 8) MMA_SHORTS(sums[i][j], low, high, bytes[j], bytes[8 + j]);
        MMA_SHORTS(bias_sums[i], low, high, ones, ones);
      }
      transpose(halves, shorts);
      transpose(bytes, block);
    }
    if (active) {
      FOR(i, 4) {
        global int *to = gradients + p.weights_at + (4 * team + i) * columns + column + 16 * quarter;
        int values[16];
        FOR(c, 16) values[c] = SUM(i, c);
        FOR(n, 4) STORE16(to + 4 * n, values + 4 * n);
        if (column == 0 && quarter == 0) {
          gradients[p.biases_at + 4 * team + i] = JOINED(bias_sums[i / 2], i % 2 * 2);
        }
      }
    }
  }
}
#endif
