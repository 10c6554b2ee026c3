package dev.manyplay.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.manyplay.cli.commands.CommandRunner;
import dev.manyplay.cli.io.Console;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** What one run of the command line, inside the test's own process, returned and printed. */
public record Cli(int status, String out, String err) {
  /** Runs the command line; each argument is turned into a string. */
  public static Cli run(Object... args) {
    return runWithInput("", args);
  }

  public static Cli runWithInput(String stdin, Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console =
        new Console(
            new ByteArrayInputStream(stdin.getBytes(UTF_8)),
            new PrintWriter(out),
            new PrintWriter(err),
            false);
    int status =
        CommandRunner.run(console, Arrays.stream(args).map(String::valueOf).toArray(String[]::new));
    return new Cli(status, out.toString(), err.toString());
  }

  /** Asserts the exit status, showing the output if it is another. */
  public Cli expect(int expected) {
    assertThat(status).as("exit status; output:%n%s%s", out, err).isEqualTo(expected);
    return this;
  }

  /** Parses standard output, which must be one JSON value and nothing else. */
  public JsonNode json() {
    try {
      return new ObjectMapper()
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .readTree(out);
    } catch (IOException e) {
      throw new UncheckedIOException(out + err, e);
    }
  }
}
