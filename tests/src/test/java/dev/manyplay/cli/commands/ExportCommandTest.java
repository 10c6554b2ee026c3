package dev.manyplay.cli.commands;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.learn.Network;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.SampleModels;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportCommandTest {
  @TempDir Path folder;
  private Path file;
  private Path onnx;

  @BeforeEach
  void writeNetwork() throws IOException {
    file = Files.write(folder.resolve("my net"), SampleModels.bytesOf(SampleModels.small(1)));
    onnx = folder.resolve("net.onnx");
  }

  @Test
  void itWritesWhatTheLibraryDoes() throws IOException {
    JsonNode result = Cli.run("export", file, "--onnx", onnx, "--json").expect(0).json();
    Network network = Network.load(file);
    network.exportOnnx(folder.resolve("other"));
    assertThat(onnx).isNotEmptyFile().hasSameBinaryContentAs(folder.resolve("other"));
    assertThat(result.get("onnx").asText()).isEqualTo(onnx.toString());
    assertThat(result.get("checksum").asText()).isEqualTo("%016x", network.checksum());
  }

  @Test
  void itReplacesNoNetwork() throws IOException {
    for (Path target : new Path[] {file, folder.resolve("champion.safetensors")}) {
      assertThat(Cli.run("export", file, "--onnx", target).expect(2).err())
          .contains("a network's own file");
    }
    assertThat(file).hasBinaryContent(SampleModels.bytesOf(SampleModels.small(1)));
  }

  @Test
  void badInputLeavesTheOutputAlone() throws IOException {
    Files.writeString(onnx, "older");
    assertThat(Cli.run("export", folder.resolve("none"), "--onnx", onnx).expect(2).err())
        .contains("none: no such file");
    Files.writeString(file, "some other file");
    assertThat(Cli.run("export", file, "--onnx", onnx).expect(2).err())
        .contains(file + " is not a Manyplay network");
    assertThat(onnx).hasContent("older");
  }
}
