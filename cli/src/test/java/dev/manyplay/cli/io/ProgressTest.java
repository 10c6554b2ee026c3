package dev.manyplay.cli.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;

class ProgressTest {
  private final StringWriter out = new StringWriter();

  private Console console(StringWriter err, boolean terminal) {
    return new Console(
        InputStream.nullInputStream(), new PrintWriter(out), new PrintWriter(err), terminal);
  }

  @Test
  void drawsInATerminalOnlyAndWipesItsLine() {
    StringWriter terminal = new StringWriter();
    StringWriter log = new StringWriter();
    try (Progress ignored = new Progress(console(log, false), "work", 200, () -> 50);
        Progress alsoIgnored = new Progress(console(terminal, true), "work", 200, () -> 50)) {
      await().until(() -> terminal.toString().contains("25%"));
    }
    assertThat(terminal.toString()).contains("work").endsWith("    \r");
    assertThat(log.toString() + out).isEmpty();
  }
}
