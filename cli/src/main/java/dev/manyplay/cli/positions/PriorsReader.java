package dev.manyplay.cli.positions;

import com.fasterxml.jackson.databind.JsonNode;
import dev.manyplay.Batch;
import dev.manyplay.Game;
import dev.manyplay.cli.io.Console;
import dev.manyplay.cli.io.JsonInput;
import dev.manyplay.cli.io.TextInput;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/**
 * Streams a priors file beside the positions. The file holds one set for all of them, or a set for
 * each: in an array, or as JSON Lines.
 */
public final class PriorsReader implements Closeable {
  private static final int VERSION = 1;

  private record Pending(JsonNode set, String place) {}

  private record Source(TextInput input, JsonInput json, PriorsParser sets) {}

  private final @Nullable Source source;
  private final Deque<Pending> pending = new ArrayDeque<>();

  /** The priors, by player, that all positions share; null if there are none such. */
  private float @Nullable [][] common;

  private long used;

  public PriorsReader(@Nullable Path file, Game start, Console console) throws IOException {
    if (file == null) {
      source = null;
      return;
    }
    TextInput input = TextInput.open(file, console.in());
    try {
      source = new Source(input, new JsonInput(input), new PriorsParser(start));
      readStart(source);
    } catch (IOException | RuntimeException e) {
      input.close();
      throw e;
    }
  }

  private void readStart(Source from) throws IOException {
    if (!readValue(from)) {
      throw new IllegalArgumentException(from.input.name() + " holds no priors");
    }
    if (readValue(from)) {
      // Lines of bare rows could be meant for players or for positions.
      if (!PriorsParser.isByPlayer(pending.element().set)) {
        throw new IllegalArgumentException(
            pending.element().place
                + ": each of several values is one position's priors, and needs a row for each"
                + " player; to give the players one row each, put the rows in an array");
      }
      return;
    }
    Pending only = pending.remove();
    JsonNode content = only.set;
    JsonNode version = JsonInput.member(content, "version");
    if (version != null && version.asInt() != VERSION) {
      throw new IllegalArgumentException(
          "%s has version %s; this release reads version %d"
              .formatted(from.input.name(), version, VERSION));
    }
    JsonNode byPosition = JsonInput.member(content, "positions");
    if (byPosition == null && content.isArray() && PriorsParser.isByPlayer(content.path(0))) {
      byPosition = content;
    }
    if (byPosition == null) {
      common = from.sets.read(content, from.input.name());
    } else if (!byPosition.isArray() || JsonInput.member(content, "players") != null) {
      throw new IllegalArgumentException(
          from.input.name() + ": give \"players\", or else an array of \"positions\"");
    } else {
      for (JsonNode set : byPosition) {
        pending.add(new Pending(set, from.input.name() + ", position " + pending.size()));
      }
    }
  }

  private boolean readValue(Source from) throws IOException {
    JsonNode value = from.json.nextValue();
    if (value != null) {
      pending.add(new Pending(value, from.input.name() + ", line " + from.json.line()));
    }
    return value != null;
  }

  /** Returns the next position's priors by player, or null if no file was given. */
  public float @Nullable [][] next() throws IOException {
    if (source == null || common != null) {
      return common;
    }
    if (pending.isEmpty() && !readValue(source)) {
      throw new IllegalArgumentException(
          "%s has priors for %d positions, but there are more positions"
              .formatted(source.input.name(), used));
    }
    used++;
    Pending next = pending.remove();
    return source.sets.read(next.set, next.place);
  }

  /** Gives a batch the priors of the next {@code count} positions. */
  public Batch addTo(Batch batch, int count) throws IOException {
    if (source == null || common != null) {
      return common == null ? batch : batch.priors(common);
    }
    float[][][] sets = new float[count][][];
    for (int i = 0; i < count; i++) {
      sets[i] = next();
    }
    return batch.priors(sets);
  }

  /** Refuses a file that has priors left over after the last position. */
  public void checkUsedUp() throws IOException {
    if (source != null && common == null && (!pending.isEmpty() || readValue(source))) {
      throw new IllegalArgumentException(
          "%s has priors for more positions than the %d given"
              .formatted(source.input.name(), used));
    }
  }

  @Override
  public void close() throws IOException {
    if (source != null) {
      source.input.close();
    }
  }
}
