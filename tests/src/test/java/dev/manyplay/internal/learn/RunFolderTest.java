package dev.manyplay.internal.learn;

import static dev.manyplay.internal.learn.RunFolder.CHAMPION;
import static dev.manyplay.internal.learn.RunFolder.CHECKPOINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.manyplay.Report;
import dev.manyplay.arena.Elo;
import dev.manyplay.arena.Standing;
import dev.manyplay.arena.Verdict;
import dev.manyplay.internal.network.ModelFile;
import dev.manyplay.internal.storage.DurableFiles;
import dev.manyplay.testing.SampleModels;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class RunFolderTest {
  private static final List<String> SETTINGS = List.of("game: Échecs", "seed: 1");

  @TempDir Path scratch;

  private static Checkpoint checkpoint(int round) {
    Random random = new Random(round);
    float[] optimiser = new float[round == 1 ? 100 : 40_000];
    for (int i = 0; i < optimiser.length; i++) {
      optimiser[i] = (float) random.nextGaussian();
    }
    optimiser[0] = -0f;
    optimiser[1] = Float.MIN_VALUE;
    return new Checkpoint(
        SampleModels.small(round),
        SampleModels.small(100 + round),
        optimiser,
        random.ints(50).toArray(),
        List.of(new Checkpoint.CycleStart(SampleModels.small(-round), random.ints(9).toArray())),
        IntStream.rangeClosed(1, round).mapToObj(RunFolderTest::record).toList());
  }

  private static RoundRecord record(int number) {
    Report.Share share =
        new Report.Share("a", "\"β\"", "c", "", 1L << 60, 2, 3, 4e-9, 5, 6, 7 * 1e22);
    Report.Failure failure = new Report.Failure("a", "lost", "two\nlines");
    Elo elo = new Elo(1, Double.POSITIVE_INFINITY, Double.NaN, -0.0, 1 / 3.0, 0.9);
    OptionalDouble llr = number % 2 == 1 ? OptionalDouble.of(-2.5) : OptionalDouble.empty();
    return new RoundRecord(
        number,
        Long.MAX_VALUE,
        12,
        0.1 + 0.2,
        Double.MIN_VALUE,
        new Standing(1, 2, 3, List.of(4L, 5L, 1L << 40), elo, llr, Verdict.REJECT, 8, -9),
        number % 2 == 1,
        Double.NEGATIVE_INFINITY,
        Long.MIN_VALUE + number,
        new Report(1, List.of(share), List.of(failure)),
        new Report(2, List.of(share, share), List.of()),
        new Report(3, List.of(), List.of()));
  }

  private Path folderAt(int round) throws IOException {
    Path folder = Files.createTempDirectory(scratch, "").resolve("a new/run");
    try (RunFolder run = RunFolder.open(folder, SETTINGS)) {
      assertThat(run.load()).isNull();
      if (round > 0) {
        run.save(checkpoint(round));
      }
    }
    return folder;
  }

  /** Opens a folder, checks all that it holds, and returns its round. */
  private static int resume(Path folder) throws IOException {
    try (RunFolder run = RunFolder.open(folder, SETTINGS)) {
      Checkpoint found = run.load();
      if (found == null) {
        assertThat(contents(folder)).containsOnlyKeys(RunFolder.LOCK);
        return 0;
      }
      Checkpoint saved = checkpoint(found.rounds().size());
      assertThat(found)
          .usingRecursiveComparison()
          .withComparatorForType(Arrays::compare, byte[].class)
          .withComparatorForType(Arrays::compare, float[].class)
          .withComparatorForType(Comparator.comparing(Object::toString), RoundRecord.class)
          .isEqualTo(saved);
      assertThat(folder.resolve(CHAMPION)).hasBinaryContent(SampleModels.bytesOf(saved.champion()));
      assertThat(contents(folder)).containsOnlyKeys(RunFolder.LOCK, CHAMPION, CHECKPOINT);
      return found.rounds().size();
    }
  }

  private static List<Path> filesOf(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private static Map<String, Integer> contents(Path folder) throws IOException {
    Map<String, Integer> hashes = new TreeMap<>();
    for (Path file : filesOf(folder)) {
      hashes.put(file.getFileName().toString(), Arrays.hashCode(Files.readAllBytes(file)));
    }
    return hashes;
  }

  private Path copyOf(Path folder) throws IOException {
    Path copy = Files.createTempDirectory(scratch, "");
    for (Path file : filesOf(folder)) {
      Files.copy(file, copy.resolve(file.getFileName()));
    }
    return copy;
  }

  private static byte[] bytesOf(DurableFiles.Contents contents) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    contents.writeTo(out);
    return out.toByteArray();
  }

  private static void assertRefused(Path folder, List<String> settings, String... words)
      throws IOException {
    Map<String, Integer> before = contents(folder);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RunFolder.open(folder, settings))
        .withMessageContaining(folder.toString())
        .withMessageContainingAll(words);
    assertThat(contents(folder)).isEqualTo(before);
  }

  @Test
  void aCheckpointComesBackWholeAndNoThreadIsLeft() throws IOException {
    assertThat(resume(folderAt(3))).isEqualTo(3);
    assertThat(Thread.getAllStackTraces().keySet())
        .noneMatch(thread -> thread.getName().equals("manyplay-checkpoints"));
  }

  @Test
  void aStoredCheckpointOfVersion1Opens() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/learn/checkpoint-1.safetensors")) {
      Files.copy(in, scratch.resolve(CHECKPOINT));
    }
    assertThat(resume(scratch)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void aKillAtAnyStepLeavesACheckpointAndAWholeChampion(int before) throws IOException {
    Path folder = folderAt(before);
    List<Path> torn = new ArrayList<>();
    RunFolder.Disk copying =
        (file, contents) -> {
          byte[] bytes = bytesOf(contents);
          DurableFiles.replace(
              file,
              out -> {
                int done = 0;
                for (int end : new int[] {0, 5, bytes.length / 2, bytes.length}) {
                  out.write(bytes, done, end - done);
                  out.flush();
                  done = end;
                  torn.add(copyOf(folder));
                }
              });
          torn.add(copyOf(folder));
        };
    try (RunFolder run = RunFolder.open(folder, SETTINGS, copying)) {
      run.save(checkpoint(2));
    }
    List<Integer> rounds = new ArrayList<>();
    for (Path copy : torn) {
      if (before > 0 || Files.exists(copy.resolve(CHAMPION))) {
        assertThat(ModelFile.read(copy.resolve(CHAMPION)).checksum())
            .isIn(SampleModels.small(before).checksum(), SampleModels.small(2).checksum());
      }
      rounds.add(resume(copy));
    }
    assertThat(rounds).containsExactly(before, before, before, before, 2, 2, 2, 2, 2, 2);
  }

  private static RunFolder.Disk fullAt(String name) {
    return (file, contents) ->
        DurableFiles.replace(
            file,
            out -> {
              contents.writeTo(out);
              if (file.endsWith(name)) {
                throw new IOException("No space left on device");
              }
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {CHECKPOINT, CHAMPION})
  void aFullDiskIsReportedAndLosesNothing(String name) throws IOException {
    Path folder = folderAt(1);
    RunFolder run = RunFolder.open(folder, SETTINGS, fullAt(name));
    run.save(checkpoint(2));
    assertThatIOException()
        .isThrownBy(run::close)
        .withMessage("cannot write " + folder.resolve(name) + ": No space left on device");
    assertThat(filesOf(folder)).hasSize(3);
    assertThat(folder.resolve(CHAMPION))
        .hasBinaryContent(SampleModels.bytesOf(SampleModels.small(1)));
    assertThat(resume(folder)).isEqualTo(name.equals(CHAMPION) ? 2 : 1);
  }

  @Test
  void savingDoesNotWaitKeepsTheNewestAndReportsAnEarlierFailure() throws IOException {
    Path folder = folderAt(0);
    Semaphore allowed = new Semaphore(0);
    AtomicInteger begun = new AtomicInteger();
    RunFolder.Disk slow =
        (file, contents) -> {
          int number = file.endsWith(CHECKPOINT) ? begun.incrementAndGet() : 0;
          allowed.acquireUninterruptibly();
          fullAt(number == 1 ? CHECKPOINT : "nothing").replace(file, contents);
        };
    try (RunFolder run = RunFolder.open(folder, SETTINGS, slow)) {
      try {
        run.save(checkpoint(1));
        await().until(() -> begun.get() == 1);
        for (int round = 2; round <= 5; round++) {
          run.save(checkpoint(round));
        }
        allowed.release();
        await().until(() -> begun.get() == 2);
        assertThatIOException()
            .isThrownBy(() -> run.save(checkpoint(6)))
            .withMessageContaining(CHECKPOINT);
      } finally {
        allowed.release(100);
      }
      Thread.currentThread().interrupt();
    }
    assertThat(Thread.interrupted()).isTrue();
    assertThat(begun).hasValue(3);
    assertThat(resume(folder)).isEqualTo(6);
  }

  @Test
  void aLostOrDamagedChampionIsWrittenAgain() throws IOException {
    Path folder = folderAt(1);
    Files.delete(folder.resolve(CHAMPION));
    assertThat(resume(folder)).isEqualTo(1);
    Files.writeString(folder.resolve(CHAMPION), "torn");
    assertThat(resume(folder)).isEqualTo(1);
  }

  @Test
  void otherSettingsAreRefused() throws IOException {
    Path folder = folderAt(1);
    Files.writeString(folder.resolve("." + CHAMPION + ".0.tmp"), "left over");
    assertRefused(folder, List.of("game: Échecs", "seed: 2"), "\"seed: 1\"", "\"seed: 2\"");
    assertRefused(folder, SETTINGS.subList(0, 1), "\"seed: 1\"", "no such setting");
    assertThat(resume(folder)).isEqualTo(1);
  }

  @Test
  void aDamagedCheckpointIsRefused() throws IOException {
    Path folder = folderAt(1);
    Path file = folder.resolve(CHECKPOINT);
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOf(bytes, bytes.length - 1));
    assertRefused(folder, SETTINGS, CHECKPOINT, "cut short");
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
    assertRefused(folder, SETTINGS, CHECKPOINT, "check sum");
    Files.write(file, Files.readAllBytes(folder.resolve(CHAMPION)));
    assertRefused(folder, SETTINGS, "is not a Manyplay checkpoint");
  }

  @Test
  void aChampionWithoutACheckpointIsNotReplaced() throws IOException {
    Files.write(scratch.resolve(CHAMPION), SampleModels.bytesOf(SampleModels.small(1)));
    assertRefused(scratch, SETTINGS, "but no " + CHECKPOINT);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> RunFolder.open(scratch.resolve(CHAMPION), SETTINGS))
        .withMessageEndingWith(CHAMPION + " is not a folder");
  }

  @Test
  void aSecondRunIsRefusedUntilTheFirstIsKilled() throws Exception {
    Path folder = folderAt(1);
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    String classes = System.getProperty("java.class.path");
    ProcessBuilder other =
        new ProcessBuilder(java, "-cp", classes, Saver.class.getName(), folder.toString())
            .redirectErrorStream(true);
    try (RunFolder first = RunFolder.open(folder, SETTINGS)) {
      assertThat(first.load()).isNotNull();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> RunFolder.open(folder.resolve("."), SETTINGS))
          .withMessageContaining("is in use by another run");
      Process refused = other.start();
      try {
        assertThat(refused.inputReader().lines().limit(3))
            .anyMatch(line -> line.contains("in use"));
      } finally {
        refused.destroyForcibly().waitFor();
      }
    }
    Process saver = other.start();
    try {
      assertThat(saver.inputReader().lines().filter("saved 30"::equals).findFirst()).isPresent();
      assertThatIllegalArgumentException()
          .isThrownBy(() -> RunFolder.open(folder, SETTINGS))
          .withMessageContaining("is in use by another run");
    } finally {
      saver.destroyForcibly().waitFor();
    }
    assertThat(resume(folder)).isPositive();
  }

  /** Saves until it is killed. */
  static final class Saver {
    private Saver() {}

    public static void main(String[] arguments) throws Exception {
      try (RunFolder run = RunFolder.open(Path.of(arguments[0]), SETTINGS)) {
        for (int count = 0; count < 10_000; count++) {
          run.save(checkpoint(2 + count % 3));
          System.out.println("saved " + count);
          Thread.sleep(5);
        }
      }
    }
  }
}
