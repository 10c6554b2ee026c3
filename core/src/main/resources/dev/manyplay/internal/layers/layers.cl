// What all variants share. The host defines GROUP, and one of FORWARD, BACKWARD and GRADIENTS.
// LayerKernel describes the lanes and buffers, and docs/networks.md the arithmetic.

#define SLICE_ROWS 1024
#define LANE_NEURONS 32
#define INLINE static inline __attribute__((always_inline))
#define FOR(i, count) _Pragma("unroll") for (int i = 0; i < (count); i++)

// With `restrict`, loads could move past the ISSUE_LOADS of tensor.cl.
#define IN(type, name) global const type *name, int name##_length
#define OUT(type, name) global type *name, int name##_length
#define ENTRY(name, buffers) \
  void manyplay_##name(OUT(int, control), IN(int, layout), buffers, int first_lane, int lanes)
#define FORWARD_BUFFERS \
  IN(char, weights), IN(int, biases), IN(char, inputs), OUT(char, activations), OUT(short, outputs)
#define BACKWARD_BUFFERS \
  IN(char, weights), IN(char, activations), IN(short, output_gradients), OUT(short, deltas)
#define GRADIENTS_BUFFERS \
  IN(char, inputs), IN(char, activations), IN(short, output_gradients), IN(short, deltas), \
  OUT(int, gradients)

typedef struct {
  int inputs, width, depth, outputs, rows, planes;
} Batch;

// Signs the launch, and reads its BatchLayout.
INLINE Batch begin(global int *control, global const int *layout) {
  if (get_global_id(0) == 0) control[1] = (uint) control[1] + (uint) control[0];
  Batch b = {layout[0], layout[1], layout[2], layout[3], layout[4], layout[5]};
  return b;
}

INLINE int inputs_of(Batch b, int layer) { return layer == 0 ? b.inputs : b.width; }
INLINE int outputs_of(Batch b, int layer) { return layer > b.depth ? b.outputs : b.width; }
INLINE int weights_at(Batch b, int layer) {
  return layer == 0 ? 0 : (b.inputs + (layer - 1) * b.width) * b.width;
}
INLINE int hidden_at(Batch b, int layer, int row) {
  return (layer % b.planes * b.rows + row) * b.width;
}

// A layer's inputs, and the gradients of its sums, from a row on.
#define LAYER_INPUTS(layer, row) \
  ((layer) == 0 ? inputs + (row) * b.inputs : activations + hidden_at(b, (layer) - 1, row))
#define LAYER_DELTAS(layer, row) \
  ((layer) > b.depth ? output_gradients + (row) * b.outputs : deltas + hidden_at(b, layer, row))

INLINE int activation_of(int sum, int before) { return clamp(before + ((sum + 64) >> 7), 0, 127); }
INLINE int output_of(int sum) { return clamp((sum + 8) >> 4, -32767, 32767); }
INLINE int delta_of(int sum, int after, int activation) {
  return activation > 0 && activation < 127 ? clamp(after + ((sum + 64) >> 7), -16383, 16383) : 0;
}

// One lane of GRADIENTS: its first neuron and row, and where its results start.
typedef struct {
  int layer, neuron, row, rows, weights_at, biases_at;
} Part;

INLINE Part part_of(Batch b, int lane) {
  int bias_count = (b.depth + 1) * b.width + b.outputs;
  int weight_count = weights_at(b, b.depth + 1) + b.outputs * b.width;
  int slice = lane / (bias_count / LANE_NEURONS);
  int bias = lane % (bias_count / LANE_NEURONS) * LANE_NEURONS;
  int at = slice * (weight_count + bias_count);
  Part p;
  p.layer = min(bias / b.width, b.depth + 1);
  p.neuron = bias - p.layer * b.width;
  p.row = slice * SLICE_ROWS;
  p.rows = min(b.rows - p.row, SLICE_ROWS);
  p.weights_at = at + weights_at(b, p.layer) + p.neuron * inputs_of(b, p.layer);
  p.biases_at = at + weight_count + bias;
  return p;
}
