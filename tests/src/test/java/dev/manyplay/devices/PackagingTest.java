package dev.manyplay.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.manyplay.internal.device.worker.WorkerCommand;
import dev.manyplay.testing.ChildJvm;
import dev.manyplay.testing.TestDevices;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.ModuleFinder;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.security.ProtectionDomain;
import java.security.cert.Certificate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Probes and workers find the library's classes however a game is shipped. */
class PackagingTest {
  @TempDir Path folder;

  @BeforeEach
  void needsADevice() {
    TestDevices.require(1);
  }

  @Test
  void fromOneMergedJarWithASpaceInItsName() throws Exception {
    assertWorks(List.of("-cp", mergedJar(folder).toString()));
  }

  /** Loads a host as Spring Boot does: its classes say that they lie in a jar inside the jar. */
  static final class NestingLauncher extends ClassLoader {
    private final ProtectionDomain domain;

    private NestingLauncher(String location) throws IOException {
      super(getPlatformClassLoader());
      URLStreamHandler handler =
          new URLStreamHandler() {
            @Override
            protected URLConnection openConnection(URL url) throws IOException {
              throw new IOException("not readable: " + url);
            }
          };
      URL url = new URL(null, location, handler);
      domain = new ProtectionDomain(new CodeSource(url, (Certificate[]) null), null);
    }

    @Override
    protected @Nullable URL findResource(String name) {
      return getSystemResource(name);
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      try (InputStream in = getSystemResourceAsStream(name.replace('.', '/') + ".class")) {
        if (in == null) {
          throw new ClassNotFoundException(name);
        }
        byte[] bytes = in.readAllBytes();
        return defineClass(name, bytes, 0, bytes.length, domain);
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }

    public static void main(String[] arguments) throws Exception {
      System.setProperty("java.class.path", "");
      new NestingLauncher(arguments[0])
          .loadClass(Host.class.getName())
          .getMethod("main", String[].class)
          .invoke(null, (Object) new String[] {"cache"});
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"jar:file:%s!/BOOT-INF/lib/a.jar!/", "jar:nested:%s/!BOOT-INF/lib/a.jar!/"})
  void fromAJarInsideAJarLeavingNoCopy(String form) throws Exception {
    Path outer = folder.resolve("boot game.jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(outer))) {
      out.setLevel(Deflater.NO_COMPRESSION);
      out.putNextEntry(new ZipEntry("BOOT-INF/lib/a.jar"));
      Files.copy(mergedJar(folder), out);
    }
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    assertRight(
        ChildJvm.start(
            folder,
            Map.of(),
            "-Djava.io.tmpdir=" + temporary,
            NestingLauncher.class.getName(),
            form.formatted(outer.toUri().getRawPath())));
    assertThat(temporary).isDirectoryNotContaining("glob:**/manyplay-*");
  }

  @Test
  @Tag("packaged")
  @EnabledIfEnvironmentVariable(named = "MANYPLAY_TEST_SLOW", matches = ".+")
  void fromADefaultJpackageImage() throws Exception {
    Path input = Files.createDirectory(folder.resolve("input"));
    List<String> line = new ArrayList<>(List.of("--type", "app-image", "--name", "My Game"));
    line.addAll(List.of("--input", input.toString(), "--dest", folder.toString()));
    line.addAll(List.of("--main-jar", mergedJar(input).getFileName().toString()));
    line.addAll(List.of("--main-class", Host.class.getName()));
    ToolProvider jpackage = ToolProvider.findFirst("jpackage").orElseThrow();
    assertThat(jpackage.run(System.out, System.err, line.toArray(String[]::new))).isZero();
    assertThat(folder.resolve("My Game/lib/runtime/bin/java")).doesNotExist();
    assertRight(ChildJvm.start(folder.resolve("My Game/bin/My Game"), folder, Map.of(), "cache"));
  }

  private static Path mergedJar(Path folder) throws IOException {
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
    return jar;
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
    for (String name : List.of("compiler", "device", "device.discovery", "ir", "kernel")) {
      options.add("--add-exports=dev.manyplay/dev.manyplay.internal." + name + "=ALL-UNNAMED");
    }
    assertWorks(options);
  }

  private void assertWorks(List<String> options) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of(Host.class.getName(), "cache"));
    assertRight(ChildJvm.start(folder, Map.of(), arguments.toArray(String[]::new)));
  }

  private static void assertRight(ChildJvm host) throws IOException, InterruptedException {
    assertThat(host.lines()).endsWith("alive").anyMatch(line -> line.startsWith("right"));
  }
}
