package dev.manyplay.internal.device;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  private static final byte[] CONTENTS = {1, 2, 3, 4, 5};

  @TempDir Path folder;

  @Test
  void anyFlippedBitOrCutMakesAMiss() throws IOException {
    DiskCache cache = new DiskCache(folder);
    cache.write("key", CONTENTS);
    assertThat(cache.read("key")).isEqualTo(CONTENTS);
    Path file = folder.resolve("key.entry");
    byte[] entry = Files.readAllBytes(file);
    for (int bit = 0; bit < 8 * entry.length; bit++) {
      byte[] damaged = entry.clone();
      damaged[bit / 8] ^= (byte) (1 << (bit % 8));
      Files.write(file, damaged);
      assertThat(cache.read("key")).as("bit %d flipped", bit).isNull();
      Files.write(file, Arrays.copyOf(entry, bit / 8));
      assertThat(cache.read("key")).as("cut to %d", bit / 8).isNull();
    }
  }

  @Test
  void anEntryUnderAnotherNameIsAMiss() throws IOException {
    DiskCache cache = new DiskCache(folder);
    cache.write("one", CONTENTS);
    Files.move(folder.resolve("one.entry"), folder.resolve("two.entry"));
    assertThat(cache.read("two")).isNull();
  }

  @Test
  void aFolderInAnEntrysPlaceIsAMissAndLeavesNoLitter() throws IOException {
    Files.createDirectories(folder.resolve("key.entry/inner"));
    DiskCache cache = new DiskCache(folder);
    cache.write("key", CONTENTS);
    assertThat(cache.read("key")).isNull();
    assertThat(folder.toFile().list()).containsExactly("key.entry");
  }

  @Test
  void theLeastRecentlyUsedGoesFirst() throws IOException {
    DiskCache cache = new DiskCache(folder, 40);
    cache.write("used", CONTENTS);
    cache.write("idle", CONTENTS);
    Files.setLastModifiedTime(folder.resolve("used.entry"), FileTime.fromMillis(1000));
    Files.setLastModifiedTime(folder.resolve("idle.entry"), FileTime.fromMillis(2000));
    assertThat(cache.read("used")).isNotNull();
    cache.write("new", CONTENTS);
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("used.entry", "new.entry");
  }

  @Test
  void readersNeverMissWhileWritersReplaceAnEntry() {
    byte[] contents = new byte[100_000];
    new DiskCache(folder).write("key", contents);
    IntStream.range(0, 200)
        .parallel()
        .forEach(
            round -> {
              new DiskCache(folder).write("key", contents);
              assertThat(new DiskCache(folder).read("key")).hasSameSizeAs(contents);
            });
  }

  @Test
  void keysKnowWhereEachPartEnds() {
    assertThat(DiskCache.key(List.of("ab", "c"))).isNotEqualTo(DiskCache.key(List.of("a", "bc")));
  }
}
