/**
 * Crowds of agents that avoid each other and walls, by optimal reciprocal collision avoidance
 * (ORCA).
 */
package dev.manyplay.swarm;
