package dev.manyplay.learn;

import dev.manyplay.internal.engine.Wrapper;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.network.Model;

/** A trained network for one game. It gives the same outputs on every device. Immutable. */
public final class Network extends Wrapper<Model> {
  Network(Model model) {
    super(model);
  }

  /** Returns a hash of its weights and their meaning, which stays the same in every release. */
  public long checksum() {
    return Wrappers.unwrap(this).checksum();
  }
}
