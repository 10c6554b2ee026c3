package dev.manyplay.devices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.manyplay.testing.ChildJvm;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Drivers that would end or hang a JVM, installed for a host process of their own. */
class BadDriverTest {
  private static final Path POCL = Path.of("/etc/OpenCL/vendors/pocl.icd");
  private static final String RIGHT_ON_POCL = "right isolated: Portable Computing Language";

  @TempDir Path folder;
  private Path vendors;

  @BeforeEach
  void makeVendorFolder() throws IOException {
    assumeTrue(Files.exists(POCL), "the test needs Linux with PoCL installed");
    vendors = Files.createDirectory(folder.resolve("vendors"));
  }

  @Test
  void badDriversGetReasonsAndTheGoodOneBesideThemWorks() throws Exception {
    Files.copy(POCL, vendors.resolve("pocl.icd"));
    Files.writeString(vendors.resolve("missing.icd"), "libNoSuchDriver.so.1\n");
    Files.write(vendors.resolve("garbage.icd"), new byte[] {0, -1, 7});
    install("ABORT");
    List<String> lines = host().lines();
    assertThat(lines)
        .satisfiesExactly(
            line -> assertThat(line).startsWith(RIGHT_ON_POCL),
            line -> assertThat(line).contains("ABORT.icd", "as it loads", "no licence found"),
            line -> assertThat(line).contains("garbage.icd names no library"),
            line -> assertThat(line).contains("missing.icd names libNoSuchDriver.so.1"),
            line -> assertThat(line).isEqualTo("alive"));
    try (Stream<Path> files = Files.list(folder)) {
      assertThat(files).noneMatch(file -> file.getFileName().toString().startsWith("hs_err"));
    }
  }

  @Test
  void aVerdictLastsUntilTheDriverChanges() throws Exception {
    Path library = install("STEAL");
    assertThat(host().lines()).endsWith("alive");
    assertThat(loads()).hasSize(1);
    assertThat(host().lines()).endsWith("alive");
    assertThat(loads()).hasSize(1);
    Files.setLastModifiedTime(library, FileTime.fromMillis(1));
    assertThat(host().lines()).endsWith("alive");
    assertThat(loads()).hasSize(2);
  }

  @Test
  void theSameDriverKillsAHostThatTrustsIt() throws Exception {
    install("STEAL");
    try (ChildJvm host = host("-Dmanyplay.trustDrivers=true")) {
      assertThat(host.process().waitFor()).isEqualTo(11);
    }
  }

  @Test
  void aDriverThatHangsIsGivenUpAtTheTimeLimit() throws Exception {
    install("HANG");
    assertThat(host("-Dmanyplay.probeSeconds=2").lines())
        .satisfiesExactly(
            line -> assertThat(line).contains("left out", "no answer in 2 s"),
            line -> assertThat(line).isEqualTo("alive"));
    assertThat(loads()).allMatch(WorkerTest::ended);
  }

  @Test
  void aWorkerStuckInTheLoaderEndsWithItsParent() throws Exception {
    install("HANG");
    try (ChildJvm host = host()) {
      await().atMost(Duration.ofMinutes(1)).until(() -> !loads().isEmpty());
      assertThat(loads()).doesNotContain(host.process().pid()).noneMatch(WorkerTest::ended);
    }
    await().untilAsserted(() -> assertThat(loads()).allMatch(WorkerTest::ended));
  }

  @Test
  void withNoDriverTheReasonSaysWhatToInstall() throws Exception {
    assertThat(host().lines().get(0)).contains("no OpenCL driver is installed", "PoCL");
  }

  @Test
  void withNoLauncherNoDriverIsLoaded() throws Exception {
    install("ABORT");
    assertThat(host("-Dmanyplay.java=" + folder.resolve("absent")).lines().get(0))
        .contains("could not be probed", "-Dmanyplay.java", "-Dmanyplay.trustDrivers");
    assertThat(loads()).isEmpty();
  }

  /** CI names a folder of real drivers' {@code .icd} files, Intel's CPU runtime among them. */
  @Test
  @Tag("awkward-drivers")
  void realDriversInstalledTogetherGiveRightAnswersOrAReason() throws Exception {
    String real = System.getenv("MANYPLAY_AWKWARD_VENDORS");
    assumeTrue(real != null, "MANYPLAY_AWKWARD_VENDORS names no folder of .icd files");
    vendors = Path.of(real);
    List<String> lines = host("-Dfractions=true").lines();
    lines.forEach(System.out::println);
    assertThat(lines)
        .endsWith("alive")
        .hasSizeGreaterThan(vendors.toFile().list((in, name) -> name.endsWith(".icd")).length)
        .anyMatch(line -> line.startsWith(RIGHT_ON_POCL))
        .allMatch(line -> line.matches("right .*|left out: .+: .+|alive"));
  }

  private ChildJvm host(String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(List.of(Host.class.getName(), "cache"));
    return ChildJvm.start(
        folder,
        Map.of(
            "OCL_ICD_VENDORS",
            vendors.toString(),
            "RUSTICL_ENABLE",
            "llvmpipe",
            "LP_CL",
            "1",
            "OCL_ICD_FILENAMES",
            ""),
        arguments.toArray(String[]::new));
  }

  /** Returns the processes that have loaded a bad driver. */
  private List<Long> loads() throws IOException {
    Path log = folder.resolve("loads");
    return Files.exists(log)
        ? Files.readAllLines(log).stream().map(Long::valueOf).distinct().toList()
        : List.of();
  }

  private Path install(String fault) throws IOException, InterruptedException {
    assumeTrue(Files.exists(Path.of("/usr/bin/cc")), "the test needs a C compiler");
    Path source = folder.resolve("driver.c");
    try (InputStream in = getClass().getResourceAsStream("/devices/bad-driver.c")) {
      Files.copy(in, source);
    }
    Path library = folder.resolve("lib" + fault + ".so");
    String log = "-DLOG=\"" + folder.resolve("loads") + "\"";
    Process compiler =
        new ProcessBuilder(
                "cc", "-shared", "-fPIC", "-D" + fault, log, "-o" + library, source.toString())
            .start();
    assertThat(compiler.waitFor()).isZero();
    Files.writeString(vendors.resolve(fault + ".icd"), library + "\n");
    return library;
  }
}
