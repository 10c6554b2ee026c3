package dev.manyplay.benchmarks;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.games.Bazaar;

/**
 * Playouts a second of a game on lists and lambdas, against its twin on arrays. It runs on the
 * GPUs, or on the devices that its arguments name.
 */
public final class EverydayBenchmark {
  private EverydayBenchmark() {}

  public static void main(String[] args) {
    try (Engine engine = Engine.open(args.length == 0 ? Devices.gpus() : Devices.of(args))) {
      Batch lists = Batch.of(new Bazaar()).seed(1).rolloutsEach(20_003);
      Batch arrays = Batch.of(new ArrayBazaar()).seed(1).rolloutsEach(20_003);
      if (engine.rollouts(lists).checksum() != engine.rollouts(arrays).checksum()) {
        throw new AssertionError("the two games differ");
      }
      double onLists = GamesBenchmark.rate(engine, lists);
      double onArrays = GamesBenchmark.rate(engine, arrays);
      System.out.printf(
          "lists and lambdas %.3f M/s  arrays %.3f M/s  ratio %.2f%n",
          onLists / 1e6, onArrays / 1e6, onLists / onArrays);
    }
  }
}
