package dev.manyplay.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** A JVM with no flags and no preload, as a player's would be. Closing kills it. */
public record ChildJvm(Process process, Path out, Path err) implements AutoCloseable {
  public static final String CLASS_PATH = System.getProperty("java.class.path");

  public static ChildJvm start(Path folder, Map<String, String> environment, String... arguments)
      throws IOException {
    return start(
        Path.of(System.getProperty("java.home"), "bin", "java"), folder, environment, arguments);
  }

  public static ChildJvm start(
      Path launcher, Path folder, Map<String, String> environment, String... arguments)
      throws IOException {
    List<String> line = new ArrayList<>(List.of(launcher.toString()));
    line.addAll(List.of(arguments));
    Path out = Files.createTempFile(folder, "out", ".txt");
    Path err = Files.createTempFile(folder, "err", ".txt");
    ProcessBuilder builder = new ProcessBuilder(line).directory(folder.toFile());
    builder.redirectOutput(out.toFile()).redirectError(err.toFile());
    builder.environment().keySet().removeAll(List.of("LD_PRELOAD", "POCL_DEVICES"));
    builder.environment().put("CLASSPATH", CLASS_PATH);
    builder.environment().putAll(environment);
    return new ChildJvm(builder.start(), out, err);
  }

  public List<String> printed() throws IOException {
    return Files.readAllLines(out);
  }

  /** Waits for a clean exit. */
  public List<String> lines() throws IOException, InterruptedException {
    try (ChildJvm self = this) {
      assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("it ends by itself").isTrue();
      assertThat(process.exitValue())
          .as("the status after %s", Files.readString(self.err()))
          .isZero();
      return printed();
    }
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
