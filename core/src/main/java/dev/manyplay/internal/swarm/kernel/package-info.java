/**
 * The kernels of a crowd's step: sort the agents into a grid, steer each by optimal reciprocal
 * collision avoidance, and pack those that other devices must see.
 *
 * <p>An agent's <i>motion</i> is what a step changes and its <i>traits</i> what only the host does;
 * its <i>body</i> is both, in grid order. Each neighbour and wall allows a <i>half-plane</i> of
 * velocities, and the <i>velocity program</i> finds the allowed one nearest to the agent's wish.
 */
package dev.manyplay.internal.swarm.kernel;
