package dev.manyplay.internal.rollout;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.internal.engine.Wrappers;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PagedRowsTest {
  private static final int WIDTH = 3;

  @ParameterizedTest
  @ValueSource(ints = {1, 4095, 4096, 4097, 262_144, 262_145})
  void pagesReadAsOneArray(int rows) {
    int[] plain = IntStream.range(0, rows * WIDTH).toArray();
    try (Engine engine = Engine.open(Devices.jvm())) {
      check(
          PagedRows.allocate(
              rows,
              WIDTH,
              Wrappers.unwrap(engine),
              (page, from, to) ->
                  System.arraycopy(plain, from * WIDTH, page, 0, (to - from) * WIDTH)),
          plain);
    }
    check(PagedRows.of(plain, WIDTH), plain);
  }

  private static void check(PagedRows paged, int[] plain) {
    int rows = plain.length / WIDTH;
    Random random = new Random(rows);
    for (int round = 0; round < 20; round++) {
      int first = round == 0 ? 0 : random.nextInt(rows);
      int count = round == 0 ? rows : 1 + random.nextInt(rows - first);
      int[] found = new int[count * WIDTH];
      paged.forEachRun(
          first,
          count,
          (page, at, done, length) -> System.arraycopy(page, at, found, done, length));
      assertThat(
              Arrays.mismatch(
                  found, 0, found.length, plain, first * WIDTH, (first + count) * WIDTH))
          .isEqualTo(-1);
      assertThat(paged.page(first)[paged.offset(first)]).isEqualTo(first * WIDTH);
    }
  }
}
