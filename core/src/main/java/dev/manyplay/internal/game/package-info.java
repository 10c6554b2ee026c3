/**
 * The harness around a game. A {@code Simulator} plays a position and checks what its rules return;
 * {@code GameTraits} says what its class declares. Scores are in fixed point.
 */
package dev.manyplay.internal.game;
