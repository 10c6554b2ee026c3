package dev.manyplay.cli.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that batches, searches and matches share. */
public class PlayoutOptions {
  @Option(names = "--seed", paramLabel = "S", order = 120, description = "The seed (default: 0).")
  public long seed;

  @Option(
      names = "--horizon",
      paramLabel = "H",
      order = 121,
      description = "Score each rollout, or game of a match, after this many players' moves.")
  public @Nullable Integer horizon;
}
