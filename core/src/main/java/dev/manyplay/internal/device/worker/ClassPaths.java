package dev.manyplay.internal.device.worker;

import java.io.File;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.security.CodeSource;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds the files that classes came from, on a class path, a module path or in one merged jar. */
final class ClassPaths {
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

  /** Returns the host's whole class path for a class that came from no plain file. */
  static List<Path> of(Class<?> type) {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    if (source == null
        || source.getLocation() == null
        || !source.getLocation().getProtocol().equals("file")) {
      return host();
    }
    try {
      return List.of(Path.of(source.getLocation().toURI()));
    } catch (URISyntaxException | IllegalArgumentException unescaped) {
      return List.of(new File(source.getLocation().getPath()).toPath());
    }
  }

  private static List<Path> host() {
    return Arrays.stream(System.getProperty("java.class.path", "").split(File.pathSeparator))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath())
        .toList();
  }
}
