package dev.manyplay.devices;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The GPUs for which a vendor's compiler runs without the card. */
enum CrossCompiler {
  GFX1030,
  /** Ryzen's Vega graphics, which flush denormals. */
  GFX90C,
  /** Intel's Iris Xe graphics. */
  TGLLP;

  /** The folder of ROCm's device libraries. */
  private static final String AMD_LIBRARIES = System.getenv("MANYPLAY_AMD_BITCODE");

  private static final String OCLOC = System.getenv("MANYPLAY_OCLOC");
  private static final String ROUNDED = "-cl-fp32-correctly-rounded-divide-sqrt";

  /** Java cannot ask for the processor time of a process that has ended. */
  private static final List<String> TIMED =
      List.of("bash", "-c", "LC_ALL=C; TIMEFORMAT='%U %S'; time \"$@\"", "timed");

  static List<CrossCompiler> installed() {
    return Stream.of(values())
        .filter(one -> (one == TGLLP ? OCLOC : AMD_LIBRARIES) != null)
        .toList();
  }

  static boolean isAnyInstalled() {
    return !installed().isEmpty();
  }

  String chip() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean keepsDenormals() {
    return this != GFX90C;
  }

  /** Returns the registers, scratch memory and processor time that the kernel takes, in words. */
  String compile(Path source) throws IOException, InterruptedException {
    Path output = source.resolveSibling("out.bin");
    Files.deleteIfExists(output);
    Path log = source.resolveSibling("log.txt");
    List<String> command = new ArrayList<>(TIMED);
    command.addAll(this == TGLLP ? ocloc(source) : clang(source, output));
    Process process =
        new ProcessBuilder(command)
            .directory(source.getParent().toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    int status = process.waitFor();
    assertThat(status).as(Files.readString(log)).isZero();
    List<String> lines = Files.readAllLines(log);
    double seconds =
        Stream.of(lines.get(lines.size() - 1).split(" ")).mapToDouble(Double::parseDouble).sum();
    return "%s, %.1f s of processor time"
        .formatted(needs(Files.readString(output, ISO_8859_1)), seconds);
  }

  private String needs(String text) {
    return this == TGLLP
        ? "%s registers for %s lanes, %s bytes of scratch for them all"
            .formatted(
                figure(text, "grf_count").orElseThrow(),
                figure(text, "simd_size").orElseThrow(),
                figure(text, "type: +scratch\\s+usage: +\\w+\\s+size").orElse("0"))
        : "%s registers, %s bytes of scratch"
            .formatted(
                figure(text, "vgpr_count").orElseThrow(),
                figure(text, "private_segment_fixed_size").orElseThrow());
  }

  private List<String> clang(Path source, Path output) {
    return List.of(
        "clang-15",
        "-S",
        "-O3",
        "-w",
        "--target=amdgcn-amd-amdhsa",
        "-mcpu=" + chip(),
        "--rocm-device-lib-path=" + AMD_LIBRARIES,
        ROUNDED,
        keepsDenormals() ? "-cl-std=CL1.2" : "-cl-denorms-are-zero",
        "-o",
        output.toString(),
        source.toString());
  }

  private List<String> ocloc(Path source) {
    return List.of(
        OCLOC,
        "-file",
        source.toString(),
        "-device",
        chip(),
        "-options",
        "-w " + ROUNDED,
        "--format",
        "zebin",
        "-output",
        "out.bin",
        "-output_no_suffix");
  }

  private static Optional<String> figure(String text, String name) {
    return Pattern.compile(name + ": +(\\d+)")
        .matcher(text)
        .results()
        .map(found -> found.group(1))
        .findFirst();
  }
}
