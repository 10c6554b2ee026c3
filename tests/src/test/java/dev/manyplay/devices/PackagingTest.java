package dev.manyplay.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.manyplay.internal.device.worker.WorkerCommand;
import dev.manyplay.testing.ChildJvm;
import dev.manyplay.testing.TestDevices;
import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Probes and workers find the library's classes however a game is shipped. */
class PackagingTest {
  @TempDir Path folder;

  @BeforeEach
  void needsADevice() {
    TestDevices.require(1);
  }

  @Test
  void fromOneMergedJarWithASpaceInItsName() throws Exception {
    Path jar = folder.resolve("my game.jar");
    Set<String> names = new HashSet<>();
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      for (Path part : WorkerCommand.standard().withClassPathOf(Host.class).classPath()) {
        try (FileSystem zip = Files.isDirectory(part) ? null : FileSystems.newFileSystem(part)) {
          merge(zip == null ? part : zip.getPath("/"), names, out);
        }
      }
    }
    assertWorks(List.of("-cp", jar.toString()));
  }

  private static void merge(Path root, Set<String> names, ZipOutputStream out) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String name = root.relativize(file).toString().replace('\\', '/');
        // Signatures cannot outlive a merge.
        if (!name.matches("META-INF/.*[.](SF|RSA)") && names.add(name)) {
          out.putNextEntry(new ZipEntry(name));
          Files.copy(file, out);
        }
      }
    }
  }

  @Test
  void fromTheModulePath() throws Exception {
    WorkerCommand library = WorkerCommand.standard().withClassPathOf(Nullable.class);
    assumeTrue(
        ModuleFinder.of(library.classPath().get(0)).find("dev.manyplay").isPresent(),
        "the library was compiled without its module descriptor");
    List<String> modules = library.classPath().stream().map(Path::toString).toList();
    List<Path> all = library.withClassPathOf(Host.class).classPath();
    List<String> options =
        new ArrayList<>(
            List.of(
                "--module-path=" + String.join(File.pathSeparator, modules),
                "--add-modules=dev.manyplay",
                "--class-path=" + all.get(all.size() - 1)));
    for (String name : List.of("compiler", "device", "ir", "kernel")) {
      options.add("--add-exports=dev.manyplay/dev.manyplay.internal." + name + "=ALL-UNNAMED");
    }
    assertWorks(options);
  }

  private void assertWorks(List<String> options) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of(Host.class.getName(), "cache"));
    assertThat(ChildJvm.start(folder, Map.of(), arguments.toArray(String[]::new)).lines())
        .endsWith("alive")
        .anyMatch(line -> line.startsWith("right"));
  }
}
