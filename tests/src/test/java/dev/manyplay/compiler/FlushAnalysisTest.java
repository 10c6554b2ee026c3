package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Batch;
import dev.manyplay.Engine;
import dev.manyplay.games.Clans;
import dev.manyplay.internal.compiler.opencl.OpenClEmitter;
import dev.manyplay.internal.compiler.opencl.OpenClTarget;
import dev.manyplay.internal.compiler.optimize.FlushAnalysis;
import dev.manyplay.internal.ir.Op;
import dev.manyplay.internal.ir.Statement.Assign;
import dev.manyplay.testing.Engines;
import dev.manyplay.testing.FakeDevice;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class FlushAnalysisTest {
  private static final int ARGUMENTS = 24;

  private final SplittableRandom whim = new SplittableRandom(1);
  private int spoiled;

  /** Run more with {@code -Dmanyplay.test.floatSeeds=1000000}. */
  @Test
  void noResultChangesWhateverADeviceDoesToTheHarmlessOperations() {
    int seeds = Integer.getInteger("manyplay.test.floatSeeds", 12_000);
    for (int seed = 0; seed < seeds; seed++) {
      RandomFloatCode random = new RandomFloatCode(seed);
      Set<Assign> harmless = FlushAnalysis.harmless(random.code, random.program.tables());
      StrictLane.Floats device =
          (assign, a, b) ->
              harmless.contains(assign)
                  ? carelessly(assign, a, b)
                  : StrictLane.JAVA.compute(assign, a, b);
      for (int i = 0; i < ARGUMENTS && !harmless.isEmpty(); i++) {
        long[] arguments = {random.argument(), random.argument()};
        long expected = StrictLane.call(random.program, random.code, StrictLane.JAVA, arguments)[0];
        long actual = StrictLane.call(random.program, random.code, device, arguments)[0];
        if (actual != expected) {
          assertThat(actual)
              .as("seed %d of (%x, %x): %s", seed, arguments[0], arguments[1], random.code)
              .isEqualTo(expected);
        }
      }
    }
    assertThat(spoiled).as("operations that went wrong on the way").isGreaterThan(seeds / 2);
  }

  /** Flushes and folds at a whim, since a driver may do either in one place and not in another. */
  private float carelessly(Assign assign, float left, float right) {
    float a = flushed(left);
    float b = flushed(right);
    Op op = assign.op();
    float result = flushed(StrictLane.JAVA.compute(assign, a, b));
    if (op == Op.MUL && Math.abs((double) a * b) < Float.MIN_NORMAL && whim.nextBoolean()) {
      // Some devices flush before they round.
      result = Math.copySign(0, result);
    }
    if ((a == 0 || b == 0) && whim.nextBoolean()) {
      result = op == Op.MUL ? 0 : b == 0 ? a : op == Op.ADD ? b : -b;
    } else if (op == Op.SUB && Float.compare(a, b) == 0 && whim.nextBoolean()) {
      result = 0;
    }
    spoiled += Float.compare(result, StrictLane.JAVA.compute(assign, left, right)) == 0 ? 0 : 1;
    return result;
  }

  private float flushed(float value) {
    return Math.abs(value) < Float.MIN_NORMAL && whim.nextInt(4) > 0
        ? Math.copySign(0, value)
        : value;
  }

  @Test
  void ofTheArithmeticInAnExponentialOnlyTheLastScalingIsGuarded() {
    FakeDevice device = FakeDevice.gpu("card");
    try (Engine engine = Engines.open(device)) {
      engine.rollouts(Batch.of(new Clans()).rolloutsEach(1));
    }
    OpenClTarget flushing = new OpenClTarget(true, false, 1, 0, Integer.MAX_VALUE, false, false);
    String text = OpenClEmitter.emit(device.programs.get(0), flushing).text();
    assertThat(text.split("\n  // "))
        .filteredOn(line -> line.startsWith("ExactMath.java"))
        .filteredOn(line -> line.matches("(?s).*guarded_(add|sub|mul).*"))
        .hasSize(2)
        .allMatch(line -> line.contains(" scale\n"));
  }
}
