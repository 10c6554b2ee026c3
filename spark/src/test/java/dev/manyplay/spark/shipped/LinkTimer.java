package dev.manyplay.spark.shipped;

import dev.manyplay.internal.engine.Cluster;

/** Returns the seconds that two tasks take to swap so many words. Its input is the other's rank. */
public record LinkTimer(int words, int times) implements Cluster.Work<Integer, Double> {
  @Override
  public Double run(Integer other, Cluster.Site site) {
    int[][] message = {new int[words]};
    long begun = 0;
    for (int i = -times; i < times; i++) {
      begun = i == 0 ? System.nanoTime() : begun;
      site.exchange(new int[] {other}, message);
    }
    return (System.nanoTime() - begun) / 1e9 / times;
  }
}
