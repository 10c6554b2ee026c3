package dev.manyplay.internal.device.worker;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How to start a worker's JVM.
 *
 * @param environment what to add to this process's environment
 */
public record WorkerCommand(
    Path java, List<String> options, List<Path> classPath, Map<String, String> environment) {

  /** These would load the host's agents and debuggers, and their ports, a second time. */
  private static final List<String> HOST_OPTIONS =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  /** JOCL finds or unpacks its native library by these. */
  private static final List<String> SHARED_PROPERTIES =
      List.of("java.io.tmpdir", "java.library.path");

  private static final List<String> COMMON_OPTIONS =
      List.of(
          "-XX:+IgnoreUnrecognizedVMOptions",
          "-XX:-UsePerfData",
          // A crash is expected here, and must leave no files in the host's folder.
          "-XX:+ErrorFileToStderr",
          "-XX:-CreateCoredumpOnCrash",
          "--enable-native-access=ALL-UNNAMED");

  public WorkerCommand {
    options = List.copyOf(options);
    classPath = List.copyOf(classPath);
    environment = Map.copyOf(environment);
  }

  /** Runs this JVM's launcher, or the one that {@code manyplay.java} names, on this library. */
  public static WorkerCommand standard() {
    String launcher = File.separatorChar == '\\' ? "java.exe" : "java";
    Path own = Path.of(System.getProperty("java.home"), "bin", launcher);
    Path java = Path.of(System.getProperty("manyplay.java", own.toString()));
    return new WorkerCommand(java, List.of(), ClassPaths.library(), Map.of());
  }

  public WorkerCommand withJava(Path launcher) {
    return new WorkerCommand(launcher, options, classPath, environment);
  }

  public WorkerCommand withOptions(List<String> more) {
    List<String> all = new ArrayList<>(options);
    all.addAll(more);
    return new WorkerCommand(java, all, classPath, environment);
  }

  public WorkerCommand withClassPath(List<Path> more) {
    Set<Path> all = new LinkedHashSet<>(classPath);
    all.addAll(more);
    return new WorkerCommand(java, options, List.copyOf(all), environment);
  }

  /** Adds the jar or folder that a class came from. */
  public WorkerCommand withClassPathOf(Class<?> type) {
    return withClassPath(ClassPaths.of(type));
  }

  public WorkerCommand withEnvironment(String name, String value) {
    Map<String, String> all = new HashMap<>(environment);
    all.put(name, value);
    return new WorkerCommand(java, options, classPath, all);
  }

  ProcessBuilder builder(Path channel) {
    List<String> line = new ArrayList<>(List.of(java.toString()));
    line.addAll(COMMON_OPTIONS);
    for (String name : System.getProperties().stringPropertyNames()) {
      if (name.startsWith("manyplay.") || SHARED_PROPERTIES.contains(name)) {
        line.add("-D" + name + "=" + System.getProperty(name));
      }
    }
    line.addAll(options);
    List<String> entries = classPath.stream().map(Path::toString).toList();
    line.addAll(List.of("-cp", String.join(File.pathSeparator, entries)));
    line.addAll(List.of(WorkerMain.class.getName(), channel.toString()));
    ProcessBuilder builder = new ProcessBuilder(line).redirectErrorStream(true);
    Map<String, String> variables = builder.environment();
    HOST_OPTIONS.forEach(variables::remove);
    if (Files.exists(signalChainer())) {
      preloadSignalChainer(variables);
    }
    variables.putAll(environment);
    return builder;
  }

  /** Returns this command with the host's own preloads only, to see what a driver does to it. */
  public WorkerCommand unguarded() {
    return withEnvironment(preloadVariable(), System.getenv().getOrDefault(preloadVariable(), ""));
  }

  /** With the JDK's libjsig, a driver's signal handlers go behind the JVM's own. */
  private void preloadSignalChainer(Map<String, String> variables) {
    Path library = signalChainer();
    String entry = library.toString();
    if (entry.contains(" ") && preloadVariable().equals("LD_PRELOAD")) {
      // The loader splits this list at spaces, but not its search path.
      entry = library.getFileName().toString();
      prepend(variables, "LD_LIBRARY_PATH", String.valueOf(library.getParent()));
    }
    prepend(variables, preloadVariable(), entry);
  }

  private static void prepend(Map<String, String> variables, String name, String entry) {
    String rest = variables.getOrDefault(name, "");
    variables.put(name, rest.isEmpty() ? entry : entry + ":" + rest);
  }

  private Path signalChainer() {
    Path launcher = java.toAbsolutePath();
    try {
      launcher = launcher.toRealPath();
    } catch (IOException missing) {
      // Starting it will give the error.
    }
    return launcher.resolveSibling("../lib/" + System.mapLibraryName("jsig")).normalize();
  }

  private static String preloadVariable() {
    return System.getProperty("os.name").startsWith("Mac") ? "DYLD_INSERT_LIBRARIES" : "LD_PRELOAD";
  }
}
