package dev.manyplay.learn;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.layers.NetworkShape;
import dev.manyplay.internal.network.Compatibility;
import dev.manyplay.internal.network.Model;
import dev.manyplay.internal.network.ModelFile;
import dev.manyplay.internal.storage.Safetensors;
import dev.manyplay.internal.storage.Tensor;
import dev.manyplay.internal.storage.TensorFile;
import dev.manyplay.testing.ArrayConnectFour;
import dev.manyplay.testing.SampleModels;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NetworkFileTest {
  private static final String OURS =
      "{'__metadata__':{'format':'manyplay-network','format_version':'1'},";

  private final Model model = SampleModels.small(1);

  @TempDir Path folder;

  private static void assertRefused(byte[] bytes, String words) {
    assertRefused(bytes, words, () -> words);
  }

  private static void assertRefused(byte[] bytes, String words, Supplier<String> what) {
    try {
      ModelFile.read(new ByteArrayInputStream(bytes), "my.net");
    } catch (IllegalArgumentException | IOException e) {
      assertThat(e).as(what).isInstanceOf(IllegalArgumentException.class);
      assertThat(e.getMessage()).as(what).startsWith("my.net ").contains(words);
      return;
    }
    throw new AssertionError("accepted: " + what.get());
  }

  private static byte[] withHeader(String json) {
    byte[] header = json.replace('\'', '"').getBytes(UTF_8);
    ByteBuffer bytes = ByteBuffer.allocate(8 + header.length).order(LITTLE_ENDIAN);
    return bytes.putLong(header.length).put(header).array();
  }

  /** Returns the model's file with a change and a check sum to match. */
  private byte[] edited(int version, Consumer<TensorFile> change) throws IOException {
    TensorFile file = new TensorFile();
    ModelFile.putEncoding(file, model.encoding, model.shape);
    ModelFile.putLayers(file, "", model);
    change.accept(file);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Safetensors("network", version, Long.MAX_VALUE).write(file, out);
    return out.toByteArray();
  }

  @Test
  void aSavedNetworkLoadsWholeAndSavesToTheSameBytes() throws IOException {
    Path file = folder.resolve("n".repeat(250));
    Files.writeString(file, "older");
    new Network(model).save(file);
    Network loaded = Network.load(file);
    assertThat(Wrappers.unwrap(loaded).source).isEqualTo(file);
    assertThat(Wrappers.unwrap(loaded))
        .usingRecursiveComparison()
        .ignoringFields("source")
        .isEqualTo(model);
    assertThat(file).hasBinaryContent(SampleModels.bytesOf(Wrappers.unwrap(loaded)));
    assertThat(folder.toFile().list()).hasSize(1);
    assertThat(loaded.toString())
        .contains("example.Échecs", "width 64", "depth 1", "%016x".formatted(model.checksum()));
  }

  @Test
  void aStoredFileOfVersion1LoadsFromAResourceAndSuitsItsGame() throws IOException {
    Network network;
    try (InputStream in = getClass().getResourceAsStream("/learn/format-1.safetensors")) {
      network = Network.load(in);
    }
    assertThat(network.checksum()).isEqualTo(0x5BD47C5FE147691BL);
    Model stored = Wrappers.unwrap(network);
    assertThat(stored.source).isNull();
    assertThat(stored.encoding.moves()).containsExactly(0, 1, 2, 3, 4, 5, 6);
    assertThat(stored.weights)
        .isEqualTo(SampleModels.random(stored.encoding, 64, 1, 30, 4096, 1).weights);
    Compatibility.check(stored.encoding, new ArrayConnectFour());
  }

  @Test
  void badPathsAreNamed() {
    Path missing = folder.resolve("no/net");
    assertThatIOException().isThrownBy(() -> Network.load(missing)).withMessage("%s", missing);
    assertThatIOException()
        .isThrownBy(() -> new Network(model).save(missing))
        .withMessageContainingAll(missing.toString(), "there is no folder");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Network.load(folder))
        .withMessageContaining(folder + ": it is a folder");
    assertThatNullPointerException()
        .isThrownBy(() -> Network.load((InputStream) null))
        .withMessageContaining("resource");
  }

  @Test
  void flippedBitsAndCutsAreCaught() throws IOException {
    byte[] bytes = SampleModels.bytesOf(model);
    int headerEnd = 8 + ByteBuffer.wrap(bytes).order(LITTLE_ENDIAN).getInt();
    // Every bit of the header, and a sample of the tensors'.
    for (int bit = 0; bit < 8 * bytes.length; bit += bit < 8 * headerEnd ? 1 : 101) {
      byte[] flipped = bytes.clone();
      flipped[bit / 8] ^= (byte) (1 << bit % 8);
      int place = bit;
      assertRefused(flipped, bit < 8 * headerEnd ? "" : "check sum", () -> "bit " + place);
    }
    for (int length = bytes.length - 1; length > 8; length -= 97) {
      assertRefused(Arrays.copyOf(bytes, length), "is cut short");
    }
    assertRefused(Arrays.copyOf(bytes, bytes.length + 1), "goes on after its last tensor");
  }

  @Test
  void otherFilesAreToldApart() throws IOException {
    assertRefused(new byte[0], "is empty");
    assertRefused(new byte[5], "is not a Manyplay network");
    assertRefused("public class Game {}".getBytes(UTF_8), "does not begin as safetensors");
    assertRefused("version https://git-lfs".getBytes(UTF_8), "Git LFS pointer");
    assertRefused(withHeader("{}"), "names no format");
    assertRefused(
        withHeader("{'__metadata__':{'format':'pt'},'a':{'dtype':'BF16','data_offsets':[0,2]}}"),
        "its format is \"pt\"");
    assertRefused(edited(2, file -> {}), "has format version 2, and this release reads up to 1");
    assertRefused(withHeader("{'a':{'shape':" + "[".repeat(100_000)), "is damaged");
    assertRefused(new byte[] {0, 0, 0, 64, 0, 0, 0, 0, '{'}, "header claims 1073741824 bytes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "I8  | 100000,100000         | 0,10000000000 | tensors claim 10000000000 bytes",
        "I8  | 60000000              | 0,60000000    | is cut short",
        "I8  | 4294967296,4294967296 | 0,0           | has the shape",
        "I32 | -1,-1                 | 0,4           | has the shape",
        "I32 | 1.5                   | 0,6           | is damaged",
        "I8  | 4                     | 4,8           | begins at 4, not at 0",
        "I8  | 4                     | 4             | lacks its two offsets",
        "F16 | 4                     | 0,8           | has the type \"F16\""
      })
  void aHeaderIsNotBelieved(String type, String shape, String offsets, String words) {
    String tensor = "'a':{'dtype':'%s','shape':[%s],'data_offsets':[%s]}}";
    assertRefused(withHeader(OURS + tensor.formatted(type, shape, offsets)), words);
  }

  @ParameterizedTest
  @CsvSource({
    "players, 0, \"players\" must be from 1 to 8",
    "players, 9, \"players\" must be from 1 to 8",
    "players, 8, layers.2.weight",
    "width, 100, multiple of 64",
    "width, 1024, 'must be I8 [1024, 64], not I8 [64, 64]'",
    "depth, 0, its depth calls for 6",
    "depth, 32, lacks the tensor",
    "depth, 99999999999, \"depth\" must be from 0 to 32",
    "own_features, yes, own_features",
    "observation_words, 0, observation_words",
    "nodes_per_leaf, -1, nodes_per_leaf",
    "most_moves, 2147483647, most_moves"
  })
  void metadataOutOfRangeIsRefused(String key, String value, String words) throws IOException {
    assertRefused(edited(1, file -> file.put(key, value)), words);
  }

  @Test
  void valuesOutOfRangeAreRefused() throws IOException {
    assertRefused(
        edited(1, file -> file.put("moves", Tensor.of(new int[] {1, 1}))), "moves do not ascend");
    IntBuffer beyond = IntBuffer.wrap(new int[] {2, 3, 0, 0});
    assertRefused(
        edited(1, file -> file.put("features", Tensor.of(beyond, 1, 4))), "input 0 reads word 3");
    for (int bias : new int[] {NetworkShape.MOST_BIAS + 1, Integer.MIN_VALUE}) {
      model.biases[70] = bias;
      assertRefused(SampleModels.bytesOf(model), "element 6 of \"layers.1.bias\"");
    }
    model.weights[5] = -128;
    assertRefused(SampleModels.bytesOf(model), "5 of \"layers.0.weight\" must be from -127 to 127");
  }
}
