// Stands in for the PTX instructions of tensor.cl, so that any device can run that source. The
// operands of mma.m16n8k32 lie in a warp's registers as the PTX manual says.

#undef FOR
#define FOR(i, count) _Pragma("nounroll") for (int i = 0; i < (count); i++)

#define DECLARE_WARP \
  local int warp_a[GROUP / 32][16][8]; \
  local int warp_b[GROUP / 32][8][8]

// The barriers below need every warp.
#define WARP_IF(condition)
#define ISSUE_LOADS

#define SIGNED_s8 1
#define SIGNED_u8 0
#define MMA(type, sums, a, b0, b1) \
  emulate_mma(warp_a[warp], warp_b[warp], SIGNED_##type, sums, a, b0, b1)

INLINE void emulate_mma(local int (*rows)[8], local int (*columns)[8], int is_signed, int *sums,
                        int4 a, int b0, int b1) {
  int group = get_local_id(0) % 32 / 4, member = get_local_id(0) % 4;
  rows[group][member] = a.x;
  rows[group + 8][member] = a.y;
  rows[group][member + 4] = a.z;
  rows[group + 8][member + 4] = a.w;
  columns[group][member] = b0;
  columns[group][member + 4] = b1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int c = 0; c < 4; c++) {
    local const char *row = (local const char *) rows[group + c / 2 * 8];
    local const char *column = (local const char *) columns[2 * member + c % 2];
    int sum = 0;
    for (int k = 0; k < 32; k++) sum += (is_signed ? row[k] : row[k] & 255) * column[k];
    sums[c] += sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
}

INLINE int pick(int low, int high, int selector) {
  ulong bytes = upsample((uint) high, (uint) low);
  uint picked = 0;
  for (int i = 0; i < 4; i++) picked |= (bytes >> (selector >> 4 * i & 7) * 8 & 255) << 8 * i;
  return picked;
}
