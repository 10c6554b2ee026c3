/**
 * The integer arithmetic of a network, forwards and backwards, on devices and on the host. It knows
 * no games. An integer sum is the same in any order, so every implementation gives the same bits.
 */
package dev.manyplay.internal.layers;
