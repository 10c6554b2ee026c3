package dev.manyplay.internal.device.worker;

import java.io.File;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the files that classes came from, on a class path, a module path or in one merged jar. */
final class ClassPaths {
  /** The outer jar, and the inner one if there is one. Spring Boot 3.2 changed the form. */
  private static final Pattern IN_JAR =
      Pattern.compile("jar:(?:file|nested):(.+?)(?:(?:!/|/!)(.+[.]jar))?!/");

  private ClassPaths() {}

  /** Returns this library and all that it depends on. */
  static List<Path> library() {
    Set<Path> entries = new LinkedHashSet<>();
    // Class literals follow the library when a build relocates its packages.
    for (Class<?> type :
        List.of(
            ClassPaths.class,
            com.grack.nanojson.JsonReader.class,
            org.jocl.CLException.class,
            org.objectweb.asm.Opcodes.class,
            org.objectweb.asm.tree.InsnList.class,
            org.eclipse.collections.api.PrimitiveIterable.class,
            org.eclipse.collections.impl.Counter.class)) {
      entries.addAll(of(type));
    }
    return List.copyOf(entries);
  }

  /** Returns the host's whole class path for a class that came from no jar or folder. */
  static List<Path> of(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    Path path =
        source == null || source.getLocation() == null
            ? null
            : pathOf(source.getLocation().toString());
    return path == null ? host() : List.of(path);
  }

  /**
   * A jar inside another, as Spring Boot has them, gets a path that leads through the outer one.
   */
  static @Nullable Path pathOf(String location) {
    Matcher inJar = IN_JAR.matcher(location);
    if (inJar.matches()) {
      Path outer = file("file:" + inJar.group(1));
      return inJar.group(2) == null
          ? outer
          : outer.resolve(file("file:/" + inJar.group(2)).toString().substring(1));
    }
    return location.startsWith("file:") ? file(location) : null;
  }

  private static Path file(String url) {
    try {
      return Path.of(new URI(url));
    } catch (URISyntaxException | IllegalArgumentException unescaped) {
      return new File(url.substring("file:".length())).toPath();
    }
  }

  private static List<Path> host() {
    return Arrays.stream(System.getProperty("java.class.path", "").split(File.pathSeparator))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toList();
  }
}
