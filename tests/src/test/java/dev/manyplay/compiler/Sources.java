package dev.manyplay.compiler;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.ToolProvider;

/** Compiles and loads classes that a test writes. */
public final class Sources {
  private Sources() {}

  public static Class<?> compile(Path folder, String name, String source) throws IOException {
    Path file = Files.writeString(folder.resolve(name + ".java"), source);
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    String classPath = System.getProperty("java.class.path");
    int status =
        ToolProvider.getSystemJavaCompiler()
            .run(null, log, log, "-proc:none", "-cp", classPath, file.toString());
    assertThat(status).as(log.toString(StandardCharsets.UTF_8)).isZero();
    return load(folder, name);
  }

  static Class<?> load(Path folder, String name) throws IOException {
    try {
      return new URLClassLoader(new URL[] {folder.toUri().toURL()}).loadClass(name);
    } catch (ClassNotFoundException e) {
      throw new IOException(e);
    }
  }
}
