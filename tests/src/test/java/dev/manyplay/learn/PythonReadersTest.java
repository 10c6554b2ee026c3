package dev.manyplay.learn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.manyplay.internal.layers.HostLayers;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Encoding;
import dev.manyplay.internal.network.FeatureTable;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.network.Outputs;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Python;
import dev.manyplay.testing.SampleModels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the files against Python's safetensors and ONNX Runtime. */
class PythonReadersTest {
  private static final int ROWS = 67;

  @TempDir Path folder;

  private static <T> T as(JsonNode json, Class<T> type) {
    return new ObjectMapper().convertValue(json, type);
  }

  @Test
  void safetensorsReadsANetworkAndWhatItSavesIsRead() throws Exception {
    Model model = SampleModels.random(SampleModels.encoding(), 128, 10, 127, 1 << 20, 1);
    new Network(model).save(folder.resolve("net.safetensors"));
    JsonNode read =
        Python.run(
            folder,
            """
            import json, zlib, numpy as np
            from safetensors import safe_open
            from safetensors.numpy import save_file
            with safe_open("net.safetensors", "numpy") as file:
                metadata = file.metadata()
                tensors = {name: file.get_tensor(name) for name in file.keys()}
            save_file(tensors, "again.safetensors", metadata)
            covered = "".join(f"{k}\\0{v}\\0" for k, v in sorted(metadata.items()) if k != "crc32")
            crc = zlib.crc32(covered.encode())
            for name, tensor in sorted(tensors.items()):
                head = f"{name}\\0I{8 * tensor.itemsize}\\0{list(tensor.shape)}\\0"
                crc = zlib.crc32(head.encode() + tensor.tobytes(), crc)
            def joined(part):
                layers = [tensors[f"layers.{i}.{part}"].ravel() for i in range(12)]
                return np.concatenate(layers).tolist()
            print(json.dumps(dict(metadata=metadata, crc=f"{crc:08x}", weights=joined("weight"),
                biases=joined("bias"), moves=tensors["moves"].tolist(),
                first=tensors["layers.0.weight"].shape)))
            """);
    assertThat(as(read.get("weights"), byte[].class)).isEqualTo(model.weights);
    assertThat(as(read.get("biases"), int[].class)).isEqualTo(model.biases);
    assertThat(as(read.get("moves"), int[].class)).isEqualTo(model.encoding.moves());
    assertThat(as(read.get("first"), int[].class)).containsExactly(128, 64);
    assertThat(read.at("/metadata/format_version").asText()).isEqualTo("1");
    assertThat(read.at("/metadata/signature").asText()).isEqualTo(model.encoding.signature());
    assertThat(read.at("/metadata/crc32")).isEqualTo(read.get("crc"));
    assertThat(Network.load(folder.resolve("again.safetensors")).checksum())
        .isEqualTo(model.checksum());
  }

  @Test
  void onnxRuntimeGivesTheSameOutputs() throws Exception {
    Encoding encoding = SampleModels.encoding();
    // Pairs of products that overflow 16 bits, and outputs at both limits.
    Model extreme = SampleModels.random(encoding, 1024, 1, 0, 0, 0);
    for (int i = 0; i < extreme.weights.length; i++) {
      boolean negative = i >= extreme.shape.weightsAt(2) && i / 1024 % 2 == 1;
      extreme.weights[i] = (byte) (negative ? -127 : 127);
    }
    List<Model> models =
        List.of(
            SampleModels.random(encoding, 64, 0, 127, 4096, 1),
            SampleModels.random(encoding, 128, 4, 20, 4096, 2),
            SampleModels.random(encoding, 192, 2, 127, NetworkShape.MOST_BIAS, 3),
            extreme);
    byte[] inputs = new byte[ROWS * encoding.inputs()];
    new Random(5).nextBytes(inputs);
    Arrays.fill(inputs, 0, encoding.inputs(), (byte) 127);
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = (byte) Math.max(inputs[i], -NetworkShape.MOST_BYTE);
    }
    Files.write(folder.resolve("inputs"), inputs);
    for (int i = 0; i < models.size(); i++) {
      Path file = folder.resolve(i + ".safetensors");
      new Network(models.get(i)).save(file);
      Cli.run("export", file, "--onnx", folder.resolve(i + ".onnx")).expect(0);
    }
    JsonNode results =
        Python.run(
            folder,
            """
            import json, numpy as np, onnxruntime
            results = []
            for i in range(%d):
                session = onnxruntime.InferenceSession(f"{i}.onnx")
                inputs = np.fromfile("inputs", np.int8).reshape(-1, session.get_inputs()[0].shape[1])
                names = ["outputs", "policy_logits", "values"]
                result = {n: a.tolist() for n, a in zip(names, session.run(names, {"inputs": inputs}))}
                result["moves"] = json.loads(session.get_modelmeta().custom_metadata_map["moves"])
                results.append(result)
            print(json.dumps(results))
            """
                .formatted(models.size()));
    for (int i = 0; i < models.size(); i++) {
      assertSameOutputs(models.get(i), inputs, results.get(i));
    }
    assertThat(as(results.at("/3/outputs/0"), int[].class)).contains(32_767, -32_767);
  }

  @Test
  void theDocumentedScriptEncodesAsTheLibraryDoes() throws Exception {
    Model model = SampleModels.random(SampleModels.encoding(), 64, 1, 30, 4096, 1);
    new Network(model).exportOnnx(folder.resolve("champion.onnx"));
    Random random = new Random(1);
    IntStream halves = IntStream.range(-40, 40).map(n -> Float.floatToIntBits(n / 8f));
    IntStream doubles =
        random.doubles(80, -4, 4).mapToInt(x -> (int) (Double.doubleToLongBits(x) >> 32));
    IntStream special = IntStream.of(0x7F80_0000, 0xFFF0_0000, 1 << 31, Integer.MAX_VALUE);
    int[][] observations =
        Stream.of(halves, doubles, special, IntStream.range(-60, 60), random.ints(80))
            .flatMap(IntStream::boxed)
            .map(word -> new int[] {word & 1, word, word})
            .toArray(int[][]::new);
    String page = Files.readString(Path.of("../docs/network-files.md"));
    String script = page.split("```python", -1)[1].split("```", -1)[0];
    JsonNode results =
        Python.run(
            folder,
            script
                + """
                print(json.dumps([[a.tolist() for a in (encode(session, o), *evaluate(session, o))]
                    for o in %s]))
                """
                    .formatted(Arrays.deepToString(observations)));
    Encoding encoding = model.encoding;
    HostLayers layers = new HostLayers(model.shape, model.weights, model.biases);
    for (int row = 0; row < observations.length; row++) {
      byte[] inputs = new byte[model.shape.inputs()];
      FeatureTable.encode(encoding, observations[row], 0, inputs, 0);
      short[] outputs = new short[model.shape.outputs()];
      layers.evaluate(inputs, 0, outputs, 0);
      JsonNode result = results.get(row);
      assertThat(as(result.get(0), byte[].class))
          .isEqualTo(Arrays.copyOf(inputs, encoding.inputs()));
      assertThat(result.at("/1/1").asDouble()).isEqualTo(outputs[encoding.moveOutput(0)] / 256.0);
      float value = Outputs.value(outputs[encoding.valueOutput(observations[row][0], 1)]);
      assertThat(result.at("/2/1").floatValue()).isCloseTo(value, within(1e-5f));
    }
  }

  private static void assertSameOutputs(Model model, byte[] inputs, JsonNode result) {
    Encoding encoding = model.encoding;
    HostLayers layers = new HostLayers(model.shape, model.weights, model.biases);
    assertThat(as(result.get("moves"), int[].class)).isEqualTo(encoding.moves());
    for (int row = 0; row < ROWS; row++) {
      byte[] padded = new byte[model.shape.inputs()];
      System.arraycopy(inputs, row * encoding.inputs(), padded, 0, encoding.inputs());
      short[] expected = new short[model.shape.outputs()];
      layers.evaluate(padded, 0, expected, 0);
      assertThat(as(result.get("outputs").get(row), short[].class))
          .isEqualTo(Arrays.copyOf(expected, encoding.outputs()));
      double[] logits = as(result.get("policy_logits").get(row), double[].class);
      assertThat(logits).hasSize(encoding.moves().length + 1);
      for (int index = 0; index < logits.length; index++) {
        int move = index < encoding.moves().length ? encoding.moves()[index] : Integer.MAX_VALUE;
        assertThat(logits[index]).isEqualTo(expected[encoding.moveOutput(move)] / 256.0);
      }
      for (int mover = 0; mover < encoding.players(); mover++) {
        for (int seat = 0; seat < encoding.players(); seat++) {
          double logit = expected[encoding.valueOutput(mover, seat)] / 256.0;
          assertThat(result.get("values").get(row).get(mover).get(seat).asDouble())
              .isCloseTo(1 / (1 + Math.exp(-logit)), within(1e-6));
        }
      }
    }
  }
}
