package example.nim;

import dev.manyplay.Batch;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Notation;
import dev.manyplay.Results;
import dev.manyplay.Sharding;

/** Plays one batch on the JVM, on all devices and in worker processes, and prints its checksum. */
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    Batch batch = Batch.of(Notation.play(new Nim(), "a1 c2")).rolloutsEach(100_001).seed(7);
    Engine.Builder all = Engine.builder().devices(Devices.all()).sharding(Sharding.ROUND_ROBIN);
    long expected = play(Engine.builder().devices(Devices.jvm()), batch);
    if (play(all, batch) != expected || play(all.isolate(true), batch) != expected) {
      throw new IllegalStateException("the devices disagree with the JVM");
    }
    System.out.printf("%016x%n", expected);
  }

  private static long play(Engine.Builder builder, Batch batch) {
    try (Engine engine = builder.open()) {
      Results results = engine.rollouts(batch);
      if (!results.report().failures().isEmpty()) {
        throw new IllegalStateException(results.report().failures().toString());
      }
      results.report().devices().forEach(share -> System.out.print(share.id() + " "));
      return results.checksum();
    }
  }
}
