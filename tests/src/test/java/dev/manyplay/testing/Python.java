package dev.manyplay.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs scripts with the interpreter that has numpy, safetensors and onnxruntime. */
public final class Python {
  private static final String VARIABLE = "MANYPLAY_TEST_PYTHON";

  private Python() {}

  /**
   * Runs a script in a folder, and returns the JSON that it printed. It skips the test if no
   * interpreter is named, and fails it if the one that is named does not work.
   */
  public static JsonNode run(Path folder, String script) throws IOException, InterruptedException {
    String interpreter = System.getenv(VARIABLE);
    assumeTrue(interpreter != null, VARIABLE + " names no Python with safetensors and onnxruntime");
    Path source = Files.writeString(folder.resolve("script.py"), script);
    Path out = folder.resolve("script.out");
    Path err = folder.resolve("script.err");
    ProcessBuilder builder =
        new ProcessBuilder(interpreter, "-I", source.toString())
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().remove("LD_PRELOAD");
    Process process = builder.start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("Python ended").isTrue();
    } finally {
      process.destroyForcibly();
    }
    assertThat(process.exitValue()).as("%s", Files.readString(err)).isZero();
    return new ObjectMapper().readTree(out.toFile());
  }
}
