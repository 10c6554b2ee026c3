package dev.manyplay.internal.network;

import dev.manyplay.internal.layers.HostLayers;
import dev.manyplay.internal.layers.LayerWeights;
import dev.manyplay.internal.layers.NetworkShape;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** A network's weights, and what it is for. Nobody changes its arrays. */
public final class Model {
  public final Encoding encoding;
  public final NetworkShape shape;
  public final byte[] weights;
  public final int[] biases;

  /** The file that it was loaded from, as the user named it. */
  public final @Nullable Path source;

  private transient volatile @Nullable HostLayers hostLayers;

  public Model(Encoding encoding, NetworkShape shape, byte[] weights, int[] biases) {
    this(encoding, shape, weights, biases, null);
  }

  Model(
      Encoding encoding, NetworkShape shape, byte[] weights, int[] biases, @Nullable Path source) {
    this.encoding = encoding;
    this.shape = shape;
    this.weights = weights;
    this.biases = biases;
    this.source = source;
  }

  /** Returns a hash of all that decides its outputs. It stays the same from release to release. */
  public long checksum() {
    return new LayerWeights(shape, weights, biases).checksum(encoding.features(), encoding.moves());
  }

  /** Returns its layers for the host, which the first call arranges. */
  public HostLayers hostLayers() {
    HostLayers layers = hostLayers;
    if (layers == null) {
      layers = new HostLayers(shape, weights, biases);
      hostLayers = layers;
    }
    return layers;
  }
}
