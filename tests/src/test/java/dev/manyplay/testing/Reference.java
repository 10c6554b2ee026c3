package dev.manyplay.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds the independent test values that lie beside the checkout. */
public final class Reference {
  private static final Path FOLDER =
      Path.of(System.getProperty("manyplay.reference", "../../shared/reference"));

  private Reference() {}

  /** Returns a reference file, or skips the test where the data is absent. */
  public static Path file(String name) {
    assumeTrue(Files.isDirectory(FOLDER), "no reference data at " + FOLDER.toAbsolutePath());
    return FOLDER.resolve(name);
  }
}
