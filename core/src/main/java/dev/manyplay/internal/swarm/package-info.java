/**
 * Runs a crowd as a resident job of the scheduler.
 *
 * <p>The <i>store</i> is the host's copy of the agents, each in a <i>slot</i>, and serves as the
 * checkpoint. A <i>subdomain</i> is one device's part of the crowd: the agents in its <i>strip</i>
 * of the world, which it moves, and the <i>ghosts</i> in a margin around it, which it only sees.
 * After each step, subdomains <i>exchange</i> the agents near their borders through the host.
 *
 * <p>On a cluster, each executor steps a <i>region</i> of the world as a swarm of its own, with the
 * ghosts in a <i>halo</i> around it.
 *
 * <p>A <i>flow field</i> holds each cell's distance, round the walls, from one <i>source</i> cell.
 * An agent's <i>route</i> is the field whose source is next to its goal.
 */
package dev.manyplay.internal.swarm;
