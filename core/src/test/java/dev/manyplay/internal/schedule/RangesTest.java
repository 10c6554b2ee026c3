package dev.manyplay.internal.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RangesTest {
  @Test
  void agreesWithASetOfBits() {
    Random random = new Random(1);
    Ranges ranges = new Ranges();
    BitSet bits = new BitSet();
    for (int task = 0; task < 20_000; task++) {
      int choice = random.nextInt(20);
      if (choice == 0) {
        int end = random.nextInt(100);
        ranges.truncate(end);
        bits.clear(end, 200);
      } else if (choice == 1) {
        Ranges other = new Ranges();
        ranges.moveTo(other);
        assertThat(ranges.units()).isZero();
        ranges = other;
      } else if (choice < 7 && !bits.isEmpty()) {
        int count = 1 + random.nextInt((int) ranges.firstLength());
        bits.clear(bits.nextSetBit(0), bits.nextSetBit(0) + count);
        ranges.take(count);
      } else {
        int from = bits.nextClearBit(random.nextInt(100));
        int next = bits.nextSetBit(from);
        int to = Math.min(from + random.nextInt(6), next < 0 ? 200 : next);
        ranges.add(from, to);
        bits.set(from, to);
      }
      assertThat(ranges.units()).isEqualTo(bits.cardinality());
      if (!bits.isEmpty()) {
        int first = bits.nextSetBit(0);
        assertThat(ranges.first()).isEqualTo(first);
        assertThat(ranges.firstLength()).isEqualTo(bits.nextClearBit(first) - first);
      }
    }
  }
}
