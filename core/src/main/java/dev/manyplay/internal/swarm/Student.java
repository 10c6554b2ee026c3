package dev.manyplay.internal.swarm;

import dev.manyplay.internal.layers.LayerWeights;

/** A network, and its part in a swarm's steps. Immutable. */
public final class Student {
  /** Who chooses the velocities. */
  public enum Role {
    /** ORCA does, and the network runs only for samples. */
    WATCHING,

    /** ORCA's velocity program does, with the network's proposal as the wish. */
    SHIELDED,

    ALONE
  }

  final LayerWeights network;
  public final Role role;

  public Student(LayerWeights network, Role role) {
    this.network = network;
    this.role = role;
  }
}
