package dev.manyplay.internal.device.worker;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The files that one worker needs in order to start. Most need none, and get no folder. */
final class WorkerFiles {
  private final Path folder;
  private boolean made;

  /** Names the folder after the worker's channel, so that it is known before it is needed. */
  WorkerFiles(Path channel) {
    folder = AnsiPaths.tempFolder().resolve(channel.getFileName() + ".files");
  }

  Path folder() {
    return folder;
  }

  /** Returns the folder into which the worker's JOCL unpacks its native library. */
  Path tempFolder() throws IOException {
    return AnsiPaths.hasUsableTempFolder() ? AnsiPaths.tempFolder() : newFile("");
  }

  private Path newFile(String name) throws IOException {
    if (!made) {
      // A temporary folder is this user's alone, and the move fails if the name is taken.
      Files.move(Files.createTempDirectory(folder.resolveSibling(""), "manyplay-"), folder);
      made = true;
    }
    return folder.resolve(name);
  }

  /** Returns a class path on which each jar that lies inside another has been copied out. */
  List<Path> unpack(List<Path> classPath) throws IOException {
    List<Path> plain = new ArrayList<>();
    for (Path entry : classPath) {
      Path outer = entry;
      while (outer != null && !Files.exists(outer)) {
        outer = outer.getParent();
      }
      if (outer == null || outer.equals(entry) || !Files.isRegularFile(outer)) {
        plain.add(entry);
      } else {
        Path copy = newFile(plain.size() + ".jar");
        copy(outer, outer.relativize(entry).toString().replace(File.separatorChar, '/'), copy);
        plain.add(copy);
      }
    }
    return plain;
  }

  private static void copy(Path outer, String name, Path copy) throws IOException {
    try (ZipFile zip = new ZipFile(outer.toFile())) {
      ZipEntry inner = zip.getEntry(name);
      if (inner == null) {
        throw new IOException(outer + " holds no " + name);
      }
      try (InputStream in = zip.getInputStream(inner)) {
        Files.copy(in, copy);
      }
    }
  }

  /**
   * Returns a jar that stands for a class path, and names it in ASCII. As a Java agent it turns any
   * application's JVM into a worker before that starts.
   */
  Path startJar(List<Path> classPath) throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
    attributes.putValue("Premain-Class", WorkerMain.class.getName());
    attributes.put(
        Attributes.Name.CLASS_PATH,
        classPath.stream()
            .map(entry -> entry.toUri().toASCIIString())
            .collect(Collectors.joining(" ")));
    Path jar = newFile("start.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }

  void delete() throws IOException {
    if (made && Files.exists(folder)) {
      try (Stream<Path> files = Files.walk(folder)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
