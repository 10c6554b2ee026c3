package dev.manyplay.internal.device.opencl;

import dev.manyplay.internal.compiler.opencl.OpenClSource;

/**
 * How a launch that cannot fill a card is laid over its warps. The lanes of a warp take each
 * other's branches, so such a launch ends sooner with fewer in each.
 *
 * @param mostWarps up to so many lanes get a warp each
 * @param residentWarps how many the card is trusted to hold at once. With more, the last would wait
 *     for the first, which costs more than fuller warps do
 */
record WarpSpread(int mostWarps, int residentWarps) {
  int lanesPerWarp(int lanes) {
    return lanes <= mostWarps ? 1 : Math.min(OpenClSource.WARP, (lanes - 1) / residentWarps + 1);
  }
}
