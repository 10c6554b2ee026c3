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
import java.util.stream.Collectors;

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

  private static final boolean WINDOWS = File.separatorChar == '\\';

  /** The launcher of an application made by jpackage sets this to its own path. */
  private static final String APPLICATION = "jpackage.app-path";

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

  /**
   * Runs this JVM's launcher, or the one that {@code manyplay.java} names, on this library. A
   * packaged application that has no {@code bin/java} lends its own launcher.
   */
  public static WorkerCommand standard() {
    String launcher = WINDOWS ? "java.exe" : "java";
    Path own = Path.of(System.getProperty("java.home"), "bin", launcher);
    String application = System.getProperty(APPLICATION);
    if (application != null && !Files.exists(own)) {
      own = Path.of(application);
    }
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

  ProcessBuilder builder(WorkerFiles files) throws IOException {
    ProcessBuilder builder = new ProcessBuilder().redirectErrorStream(true);
    Map<String, String> variables = builder.environment();
    HOST_OPTIONS.forEach(variables::remove);
    List<String> line = new ArrayList<>(COMMON_OPTIONS);
    String libraries = System.getProperty("java.library.path", "");
    if (WINDOWS) {
      // There the JVM makes this property of PATH, whose quotes a command line would not survive.
      addToPath(variables, libraries);
    } else {
      line.add("-Djava.library.path=" + libraries);
    }
    line.addAll(options);
    List<Path> entries = files.unpack(classPath);
    if (isApplication()) {
      line.add("-javaagent:" + files.startJar(entries));
      variables.put(
          "JAVA_TOOL_OPTIONS",
          line.stream().map(WorkerCommand::quoted).collect(Collectors.joining(" ")));
      // With this, the launcher would take itself to be halfway through starting.
      variables.remove("_JPACKAGE_LAUNCHER");
      line.clear();
    } else {
      if (!entries.stream().allMatch(AnsiPaths::isUsable)) {
        entries = List.of(files.startJar(entries));
      }
      line.add("-cp");
      line.add(
          entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
      line.add(WorkerMain.class.getName());
    }
    line.add(0, java.toString());
    builder.command(line);
    if (Files.exists(signalChainer())) {
      preloadSignalChainer(variables);
    }
    variables.putAll(environment);
    return builder;
  }

  /** Windows takes {@code Path} for {@code PATH}, but a process builder's map does not. */
  static void addToPath(Map<String, String> variables, String libraries) {
    String name =
        variables.keySet().stream().filter("PATH"::equalsIgnoreCase).findFirst().orElse("PATH");
    String path = variables.getOrDefault(name, "");
    // A host that has not set the property has all of PATH in it already.
    if (path.isEmpty() || !libraries.contains(path)) {
      variables.put(name, libraries + ";" + path);
    }
  }

  private boolean isApplication() {
    String application = System.getProperty(APPLICATION);
    return application != null && java.equals(Path.of(application));
  }

  /** The JVM joins quoted pieces as a shell does, and has no escape. */
  private static String quoted(String option) {
    return "'" + option.replace("'", "'\"'\"'") + "'";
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
    Path launcher =
        isApplication()
            ? Path.of(System.getProperty("java.home"), "bin", "java")
            : java.toAbsolutePath();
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
