package dev.manyplay.internal.spark;

import dev.manyplay.internal.device.worker.WorkerCommand;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.JavaSparkContext;
import scala.jdk.javaapi.CollectionConverters;

/** Gives executors this library, so that nothing need be installed on them. */
final class LibraryJars {
  private LibraryJars() {}

  static synchronized void addTo(JavaSparkContext context) {
    if (context.isLocal()) {
      return;
    }
    for (Path entry : WorkerCommand.standard().withClassPathOf(LibraryJars.class).classPath()) {
      boolean folder = Files.isDirectory(entry);
      String name =
          folder ? "manyplay-%08x.jar".formatted(entry.hashCode()) : entry.getFileName().toString();
      if (CollectionConverters.asJava(context.sc().listJars()).stream()
          .noneMatch(added -> added.endsWith("/" + name))) {
        Path jar = folder ? pack(entry, Path.of(SparkFiles.getRootDirectory(), name)) : entry;
        context.addJar(jar.toUri().toString());
      }
    }
  }

  private static Path pack(Path folder, Path jar) {
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        out.putNextEntry(
            new JarEntry(folder.relativize(file).toString().replace(File.separatorChar, '/')));
        Files.copy(file, out);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("cannot pack " + folder + " for the executors: " + e, e);
    }
    return jar;
  }
}
