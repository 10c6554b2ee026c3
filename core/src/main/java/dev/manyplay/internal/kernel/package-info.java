/**
 * The vocabulary in which kernels are written, and kernels of general use. It knows no games.
 *
 * <p>A <i>kernel</i> is a static method that a <i>launch</i> runs once for each <i>lane</i>, on
 * <i>buffers</i> that all lanes share and a <i>workspace</i> of the lane's own. The <i>control
 * buffer</i> holds a launch's settings and the <i>nonce</i> by which it proves that it ran.
 */
package dev.manyplay.internal.kernel;
