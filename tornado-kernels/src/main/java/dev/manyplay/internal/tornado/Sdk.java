package dev.manyplay.internal.tornado;

import java.io.File;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An installed TornadoVM SDK.
 *
 * @param javaHome a JDK of the one release that the SDK runs on
 * @param options from the SDK's own argument file
 */
record Sdk(Path home, Path javaHome, int javaRelease, List<String> options) {
  static final String HOME_VARIABLE = "TORNADOVM_HOME";

  /** The generated code avoids this version's faults; another's would be different. */
  private static final String VERSION = "5.2.";

  private static final Pattern JDK_SUFFIX = Pattern.compile("-jdk(\\d{1,3})");
  private static final String INSTALL =
      "install TornadoVM 5.2.0 with its OpenCL backend and set "
          + HOME_VARIABLE
          + " (see docs/tornadovm.md), or use the built-in opencl backend";

  /**
   * Looks at {@code TORNADOVM_HOME}, or else in SDKMAN's place.
   *
   * @throws IllegalArgumentException if there is no usable SDK; the message says what to install
   */
  static Sdk find(Map<String, String> environment, Path userHome, Path runningJava) {
    String named = environment.getOrDefault(HOME_VARIABLE, "");
    try {
      Path candidates =
          Path.of(environment.getOrDefault("SDKMAN_DIR", userHome.resolve(".sdkman").toString()))
              .resolve("candidates");
      Path home = named.isBlank() ? candidates.resolve("tornadovm/current") : Path.of(named);
      if (!Files.isRegularFile(home.resolve("etc/tornado.release"))) {
        throw new IllegalArgumentException(
            (named.isBlank()
                    ? "no TornadoVM SDK was found: "
                    : HOME_VARIABLE + " is " + named + ", which holds no TornadoVM SDK: ")
                + INSTALL);
      }
      List<Path> jdks = new ArrayList<>(List.of(runningJava));
      if (environment.containsKey("JAVA_HOME")) {
        jdks.add(Path.of(environment.get("JAVA_HOME")));
      }
      jdks.addAll(children(candidates.resolve("java")));
      return read(home.toAbsolutePath(), jdks);
    } catch (IOException | InvalidPathException e) {
      throw new IllegalArgumentException("cannot read the TornadoVM SDK: " + e, e);
    }
  }

  private static Sdk read(Path home, List<Path> jdks) throws IOException {
    String version = property(home.resolve("etc/tornado.release"), "version");
    Matcher suffix = JDK_SUFFIX.matcher(version);
    if (!version.startsWith(VERSION) || !suffix.find()) {
      throw new IllegalArgumentException(
          "the TornadoVM SDK at " + home + " is version '" + version + "': " + INSTALL);
    }
    int release = Integer.parseInt(suffix.group(1));
    for (Path jdk : jdks) {
      if (property(jdk.resolve("release"), "JAVA_VERSION").matches("\"" + release + "\\D.*")) {
        return new Sdk(home, jdk, release, options(home));
      }
    }
    throw new IllegalArgumentException(
        "TornadoVM " + version + " needs JDK " + release + ": install it and set JAVA_HOME to it");
  }

  /** Prefers the template, which is still right after the SDK has moved. */
  private static List<String> options(Path home) throws IOException {
    Path template = home.resolve("tornado-argfile.template");
    List<String> options = new ArrayList<>();
    for (String line :
        Files.readAllLines(Files.exists(template) ? template : home.resolve("tornado-argfile"))) {
      if (line.isBlank() || line.strip().startsWith("#")) {
        continue;
      }
      for (String word : line.strip().split(line.startsWith("--") ? "\\s+" : "\n", 2)) {
        // The file puts the current folder on the module path, where any stray jar would break it.
        String option = word.startsWith("." + File.pathSeparator) ? word.substring(2) : word;
        options.add(option.replace("${" + HOME_VARIABLE + "}", home.toString()));
      }
    }
    return options;
  }

  private static String property(Path file, String key) throws IOException {
    if (!Files.isRegularFile(file)) {
      return "";
    }
    Properties properties = new Properties();
    try (Reader reader = Files.newBufferedReader(file, StandardCharsets.UTF_8)) {
      properties.load(reader);
    }
    return properties.getProperty(key, "").strip();
  }

  private static List<Path> children(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.sorted().toList();
    }
  }

  Path java() {
    return javaHome.resolve(File.separatorChar == '\\' ? "bin/java.exe" : "bin/java");
  }
}
