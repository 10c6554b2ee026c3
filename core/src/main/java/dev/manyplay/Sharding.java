package dev.manyplay;

/** How an engine divides work among its devices. It never changes a result. */
public enum Sharding {
  /** By measured speed, so that a slow device never holds up a fast one. */
  BALANCED,

  /** Equal pieces, piece i to device i mod n, whatever their speeds. */
  ROUND_ROBIN
}
