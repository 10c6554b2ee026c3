package dev.manyplay.devices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.internal.device.DiskCache;
import dev.manyplay.testing.ChildJvm;
import dev.manyplay.testing.TestDevices;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The cache folder as separate processes meet it. */
class ProgramCacheTest {
  @TempDir Path folder;

  @BeforeEach
  void needsADevice() {
    TestDevices.require(1);
  }

  @Tag("long")
  @Test
  void twoProcessesFillOneFolderAndLaterOnesReuseOrRepairIt() throws Exception {
    try (ChildJvm one = host();
        ChildJvm two = host()) {
      assertRight(one);
      assertRight(two);
    }
    List<Path> programs = entries("programs");
    assertThat(programs).isNotEmpty();
    assertThat(entries("drivers")).hasSize(1);

    List<Object> built = identities(programs);
    assertRight(host());
    assertThat(identities(entries("programs"))).as("the files after a warm run").isEqualTo(built);

    // An entry that is intact, but whose binary the driver refuses.
    DiskCache cache = new DiskCache(folder.resolve("cache/programs"));
    String key = programs.get(0).getFileName().toString().replace(".entry", "");
    cache.write(key, new byte[100]);
    Files.writeString(entries("drivers").get(0), "damaged");
    assertRight(host());
    assertThat(cache.read(key)).hasSizeGreaterThan(100);
    assertThat(Files.size(entries("drivers").get(0))).isGreaterThan(100);
  }

  @Test
  void aFolderThatCannotBeWrittenCostsOnlyTime() throws Exception {
    // Permissions would not stop a test that runs as root.
    Files.writeString(folder.resolve("cache"), "a file in the folder's place");
    assertRight(host());
  }

  private ChildJvm host() throws IOException {
    return ChildJvm.start(folder, Map.of(), Host.class.getName(), "cache");
  }

  private static void assertRight(ChildJvm host) throws IOException, InterruptedException {
    assertThat(host.lines())
        .endsWith("alive")
        .anyMatch(line -> line.startsWith("right"))
        .allMatch(line -> line.matches("right .*|left out.*|alive"));
  }

  private List<Path> entries(String name) throws IOException {
    try (Stream<Path> files = Files.list(folder.resolve("cache").resolve(name))) {
      return files.sorted().toList();
    }
  }

  /** Writing an entry makes a new file, whereas reading one only touches it. */
  private static List<Object> identities(List<Path> files) throws IOException {
    List<Object> identities = new ArrayList<>();
    for (Path file : files) {
      identities.add(Files.readAttributes(file, BasicFileAttributes.class).fileKey());
    }
    return identities;
  }
}
