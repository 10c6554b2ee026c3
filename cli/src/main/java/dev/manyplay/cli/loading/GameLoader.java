package dev.manyplay.cli.loading;

import dev.manyplay.Game;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;

/** Finds the class that a GAME argument names. */
public final class GameLoader {
  /** Marks the user's classes in stack traces. */
  public static final String LOADER_NAME = "game";

  private static final Map<String, String> BUNDLED =
      Map.of(
          "connect4",
          "ConnectFour",
          "othello",
          "Othello",
          "hex",
          "Hex",
          "hex-swap",
          "HexWithSwap",
          "yinsh",
          "Yinsh",
          "clans",
          "Clans",
          "pig",
          "Pig",
          "bazaar",
          "Bazaar",
          "hearts",
          "Hearts");

  private GameLoader() {}

  public static Class<? extends Game> load(String name, String classPath) throws IOException {
    List<Path> entries = entriesOf(classPath);
    ClassLoader loader = loaderOf(entries);
    String lowerCase = name.toLowerCase(Locale.ROOT);
    if (lowerCase.endsWith(".java")) {
      return asGame(SourceCompiler.compile(Path.of(name), entries, loader));
    }
    String bundled = BUNDLED.get(lowerCase);
    // The user's own class Pig, on their class path, comes before the bundled pig.
    boolean shadowed = !entries.isEmpty() && loader.getResource(name + ".class") != null;
    String className = bundled == null || shadowed ? name : "dev.manyplay.games." + bundled;
    try {
      return asGame(Class.forName(className, false, loader));
    } catch (ClassNotFoundException e) {
      throw new IllegalArgumentException(notFound(name, classPath), e);
    } catch (LinkageError e) {
      throw new IllegalArgumentException("cannot load " + name + ": " + e, e);
    }
  }

  private static String notFound(String name, String classPath) {
    if (!classPath.isEmpty()) {
      return "there is no class %s in %s; give its full name, with the package"
          .formatted(name, classPath);
    }
    if (new File(name + ".java").isFile()) {
      return "there is no game \"%s\"; did you mean %s.java?".formatted(name, name);
    }
    return "there is no game \"%s\"; give one of %s, a .java file, or a class name with --classpath"
        .formatted(name, String.join(", ", new TreeSet<>(BUNDLED.keySet())));
  }

  private static Class<? extends Game> asGame(Class<?> type) {
    if (!Game.class.isAssignableFrom(type)) {
      throw new IllegalArgumentException(type.getName() + " does not implement dev.manyplay.Game");
    }
    return type.asSubclass(Game.class);
  }

  private static List<Path> entriesOf(String classPath) throws IOException {
    List<Path> entries = new ArrayList<>();
    for (String entry : classPath.split(File.pathSeparator, -1)) {
      if (entry.endsWith("*")) {
        Path folder = Path.of(entry.substring(0, entry.length() - 1));
        try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
          jars.forEach(entries::add);
        }
      } else if (!entry.isEmpty()) {
        if (!Files.exists(Path.of(entry))) {
          throw new NoSuchFileException(entry);
        }
        entries.add(Path.of(entry));
      }
    }
    return entries;
  }

  private static ClassLoader loaderOf(List<Path> entries) throws IOException {
    URL[] urls = new URL[entries.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = entries.get(i).toUri().toURL();
    }
    return new URLClassLoader(LOADER_NAME, urls, GameLoader.class.getClassLoader());
  }
}
