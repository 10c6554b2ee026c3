package dev.manyplay.swarm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Engine;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.layers.HostLayers;
import dev.manyplay.internal.layers.LayerWeights;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.swarm.ControllerFile;
import dev.manyplay.internal.swarm.kernel.Observation;
import dev.manyplay.testing.Cli;
import dev.manyplay.testing.Python;
import dev.manyplay.testing.TestDevices;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ControllerTest {
  /** If this has to change, so does the version of the controller's format. */
  private static final long JAM_AFTER_60_STEPS = 1512690266590264469L;

  private static final Controller ECHO =
      new Controller(LayerWeights.zero(ControllerFile.shape(64, 0)));
  private static final Controller ARBITRARY = arbitrary();

  @TempDir Path folder;

  private static Controller arbitrary() {
    LayerWeights network = LayerWeights.zero(ControllerFile.shape(64, 1));
    Random random = new Random(1);
    for (int i = 0; i < network.weights.length; i++) {
      network.weights[i] = (byte) (random.nextInt(15) - 7);
    }
    Arrays.setAll(network.biases, i -> random.nextInt(512) - 256);
    return new Controller(network);
  }

  /** Returns the positions of a dense crowd with wishes below its top speed, after some steps. */
  private static float[] scatter(
      Swarm.Builder builder, int agents, IntUnaryOperator ids, int steps) {
    Random random = new Random(4);
    int side = (int) Math.sqrt(agents);
    try (Engine engine = Crowds.jvm();
        Swarm swarm = builder.open(engine)) {
      for (int i = 0; i < agents; i++) {
        int id = ids.applyAsInt(i);
        swarm.add(
            id,
            1.6f * (i % side) + random.nextFloat() / 2,
            1.6f * Math.floorDiv(i, side) + random.nextFloat() / 2,
            0.5f,
            1.5f);
        swarm.setPreferredVelocity(id, 2 * random.nextFloat() - 1, 2 * random.nextFloat() - 1);
      }
      swarm.step(steps);
      return Crowds.positions(swarm);
    }
  }

  private static Swarm.Builder walled() {
    return Swarm.builder().obstacle(3, -2, 9, 40);
  }

  @Test
  void anEchoBehindTheShieldIsOrca() {
    assertThat(scatter(walled().controller(ECHO), 400, i -> i, 30))
        .isEqualTo(scatter(walled(), 400, i -> i, 30));
    // More agents than the network takes at once.
    assertThat(scatter(Swarm.builder().controller(ECHO), 9000, i -> i, 2))
        .isEqualTo(scatter(Swarm.builder(), 9000, i -> i, 2));
  }

  @Test
  void anEchoAloneHeedsNobody() {
    assertThat(scatter(Swarm.builder().unshieldedController(ECHO), 400, i -> i, 30))
        .isEqualTo(scatter(Swarm.builder().neighbours(0), 400, i -> i, 30));
  }

  @Test
  void theNamesOfNeighboursNeverShow() {
    float[] named = scatter(Swarm.builder().unshieldedController(ARBITRARY), 400, i -> i, 20);
    assertThat(
            scatter(Swarm.builder().unshieldedController(ARBITRARY), 400, i -> i * 0x9E3779B9, 20))
        .isEqualTo(named);
    assertThat(scatter(Swarm.builder().unshieldedController(ECHO), 400, i -> i, 20))
        .isNotEqualTo(named);
  }

  @Test
  void wallsAndTopSpeedsHoldWithoutTheShield() {
    try (Engine engine = Crowds.jvm();
        Swarm swarm =
            Swarm.builder()
                .enclosure(-3, -3, 3, -3, 3, 3, -3, 3)
                .unshieldedController(ARBITRARY)
                .open(engine)) {
      for (int id = 0; id < 20; id++) {
        swarm.add(id, id / 5f - 2, id % 3, 0.5f, id / 4f);
        swarm.setGoal(id, 40, 9 * id - 90);
      }
      float[] velocities = new float[40];
      for (int step = 0; step < 100; step++) {
        swarm.step();
        swarm.velocities(velocities);
        float[] xy = Crowds.positions(swarm);
        for (int id = 0; id < 20; id++) {
          assertThat(Math.hypot(velocities[2 * id], velocities[2 * id + 1]))
              .isLessThanOrEqualTo(id / 4.0 * 1.00001);
          assertThat(Math.max(Math.abs(xy[2 * id]), Math.abs(xy[2 * id + 1]))).isLessThan(2.51f);
        }
      }
    }
  }

  @Tag(TestDevices.TAG)
  @ParameterizedTest
  @MethodSource(TestDevices.EACH_BUILT_IN)
  void eachKindOfDevice(Adapter device) {
    assertJam(List.of(device));
  }

  @Test
  void severalDevices() {
    assertJam(StandIn.honest(3));
  }

  private static void assertJam(List<? extends Adapter> devices) {
    try (Engine engine =
            Crowds.engine(devices, new Policy().with(next -> next.spotCheckShare = 1e9));
        Swarm swarm = Crowds.jam(Swarm.builder().controller(ARBITRARY), engine, devices.size())) {
      swarm.step(60);
      assertThat(swarm.report().failures()).isEmpty();
      assertThat(swarm.checksum()).isEqualTo(JAM_AFTER_60_STEPS);
    }
  }

  @Test
  void aStoredFileOfVersion1SteersAsItDid() throws IOException {
    try (InputStream in =
        ControllerTest.class.getResourceAsStream("/swarm/controller-1.safetensors")) {
      Controller stored = Controller.load(in);
      assertThat(stored.checksum()).isEqualTo(0x59f2a3a6ea6fb050L);
      float[] xy = scatter(Swarm.builder().unshieldedController(stored), 400, i -> i, 20);
      assertThat(Arrays.hashCode(xy)).isEqualTo(-2121270758);
    }
  }

  @Test
  void aFileComesBackWholeOrIsRefused() throws IOException {
    Path file = folder.resolve("controller.safetensors");
    ARBITRARY.save(file);
    assertThat(Controller.load(file).checksum())
        .isEqualTo(ARBITRARY.checksum())
        .isNotEqualTo(ECHO.checksum());
    byte[] bytes = Files.readAllBytes(file);
    Random random = new Random(1);
    for (int trial = 0; trial < 200; trial++) {
      byte[] damaged =
          Arrays.copyOf(
              bytes, trial % 2 == 0 ? bytes.length : 1 + random.nextInt(bytes.length - 1));
      damaged[random.nextInt(damaged.length)] ^= 0x10;
      assertThatThrownBy(() -> Controller.load(new ByteArrayInputStream(damaged)))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageStartingWith("the controller's stream");
    }
  }

  @Test
  void pythonReadsItAndOnnxRuntimeGivesTheSameOutputs() throws Exception {
    int rows = 50;
    byte[] inputs = new byte[rows * Observation.INPUTS];
    Random random = new Random(2);
    for (int i = 0; i < inputs.length; i++) {
      inputs[i] = (byte) (random.nextInt(255) - 127);
    }
    Files.write(folder.resolve("inputs"), inputs);
    ARBITRARY.save(folder.resolve("c.safetensors"));
    Cli.run("export", folder.resolve("c.safetensors"), "--onnx", folder.resolve("c.onnx"))
        .expect(0);
    JsonNode result =
        Python.run(
            folder,
            """
            import json, numpy as np, onnxruntime
            from safetensors.numpy import load_file
            inputs = np.fromfile("inputs", np.int8).reshape(-1, 64)
            session = onnxruntime.InferenceSession("c.onnx")
            outputs, correction = session.run(["outputs", "correction"], {"inputs": inputs})
            tensors = load_file("c.safetensors")
            weights = np.concatenate([tensors[f"layers.{i}.weight"].ravel() for i in range(3)])
            print(json.dumps([a.tolist() for a in (outputs, correction, weights)]))
            """);
    LayerWeights network = Wrappers.unwrap(ARBITRARY);
    HostLayers layers = new HostLayers(network.shape, network.weights, network.biases);
    short[] outputs = new short[rows * Observation.ROW_OUTPUTS];
    for (int row = 0; row < rows; row++) {
      layers.evaluate(inputs, row * Observation.INPUTS, outputs, row * Observation.ROW_OUTPUTS);
      for (int i = 0; i < Observation.OUTPUTS; i++) {
        assertThat(result.get(0).get(row).get(i).asInt())
            .isEqualTo(outputs[row * Observation.ROW_OUTPUTS + i]);
      }
      for (int axis = 0; axis < 2; axis++) {
        assertThat(result.get(1).get(row).get(axis).floatValue())
            .isNotZero()
            .isEqualTo(Observation.correction(axis, row, inputs, outputs));
      }
    }
    assertThat(result.get(2))
        .map(weight -> (byte) weight.asInt())
        .containsExactlyElementsOf(
            IntStream.range(0, network.weights.length).mapToObj(i -> network.weights[i]).toList());
  }
}
