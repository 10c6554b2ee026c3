package dev.manyplay.internal.rollout;

import dev.manyplay.Game;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.GameKernel;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.state.Positions;
import dev.manyplay.internal.state.StateCodec;
import dev.manyplay.internal.state.Words;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A batch's contents at the moment it was submitted, checked and packed as devices read them. */
public final class Snapshot {
  private static final int SAMPLE_HORIZON = 200;
  private static final long LONGEST_ARRAY = Integer.MAX_VALUE - 64;

  final int positions;
  final int players;
  final long rolloutsEach;
  final long seed;
  final long firstRollout;
  final int horizon;
  final int observer;

  /** A key and a packed state for each position. */
  final PagedRows records;

  final int recordWords;
  final long @Nullable [] keys;
  final PackedPriors priors;

  private final @Nullable GameKernel kernel;

  private Snapshot(
      @Nullable GameKernel kernel, PagedRows records, int positions, BatchConfig request) {
    this.kernel = kernel;
    this.records = records;
    this.positions = positions;
    players = kernel == null ? 0 : GameTraits.of(kernel.prototype()).players();
    recordWords = kernel == null ? 0 : RolloutKernels.KEY_WORDS + kernel.layout().words();
    rolloutsEach = request.rolloutsEach;
    seed = request.seed;
    keys = request.keys == null ? null : request.keys.clone();
    firstRollout = request.firstRollout;
    horizon = request.horizon;
    observer =
        request.observer == BatchConfig.NO_OBSERVER ? Simulator.OMNISCIENT : request.observer;
    priors = kernel == null ? PackedPriors.NONE : PackedPriors.of(request, players);
  }

  private Snapshot(Snapshot settings, GameKernel kernel, int[] words) {
    this.kernel = kernel;
    recordWords = RolloutKernels.KEY_WORDS + kernel.layout().words();
    records = PagedRows.of(words, recordWords);
    positions = settings.positions;
    players = settings.players;
    rolloutsEach = settings.rolloutsEach;
    seed = settings.seed;
    keys = settings.keys;
    firstRollout = settings.firstRollout;
    horizon = settings.horizon;
    observer = settings.observer;
    priors = settings.priors;
  }

  public static Snapshot of(BatchConfig request, EngineCore core) {
    return of(request, core, Rollouts::kernel);
  }

  /** Checks and takes a batch now, and leaves all compiling to whoever asks for the snapshot. */
  public static Supplier<Snapshot> deferred(BatchConfig request, EngineCore core) {
    Snapshot packed =
        of(
            request,
            core,
            first -> {
              GameKernel kernel = Rollouts.unsettledKernel(first);
              return kernel.isSettled() ? kernel.settled() : kernel;
            });
    GameKernel kernel = packed.kernel;
    if (kernel == null || (kernel.isSettled() && kernel.settled().equals(kernel))) {
      return () -> packed;
    }
    // If the compiler refuses the rules, the packed fields may not be all that they use.
    Game[] copies = Arrays.stream(request.positions).map(Positions::copy).toArray(Game[]::new);
    return () ->
        kernel.settled().equals(kernel) ? packed : packed.repacked(kernel.settled(), copies);
  }

  private Snapshot repacked(GameKernel other, Game[] copies) {
    int words = RolloutKernels.KEY_WORDS + other.layout().words();
    int[] others = new int[Math.multiplyExact(positions, words)];
    for (int i = 0; i < positions; i++) {
      Words.putLong(others, i * words, key(i));
      other.layout().pack(copies[i], others, i * words + RolloutKernels.KEY_WORDS);
    }
    return new Snapshot(this, other, others);
  }

  private static Snapshot of(
      BatchConfig request, EngineCore core, Function<Game, GameKernel> kernels) {
    core.scheduler().checkOpen();
    int count = request.positions.length;
    if (count == 0) {
      return new Snapshot(null, PagedRows.of(new int[0], 0), 0, request);
    }
    Game first = position(request, 0);
    GameKernel kernel = kernels.apply(first);
    GameTraits traits = GameTraits.of(first);
    if (traits.hidden() && request.observer == BatchConfig.NO_OBSERVER) {
      throw new IllegalArgumentException(
          first.getClass().getName()
              + " has hidden information: call observer(player), observerToMove() or omniscient()"
              + " on the batch");
    }
    int recordWords = RolloutKernels.KEY_WORDS + kernel.layout().words();
    checkSize(count, Math.max(recordWords, RolloutKernels.tallyLength(traits.players())));
    PagedRows records =
        PagedRows.allocate(
            count,
            recordWords,
            core,
            (page, from, to) -> pack(request, kernel.layout(), page, from, to));
    return new Snapshot(kernel, records, count, request);
  }

  /**
   * Wraps records that are packed already, without copying them. The settings' positions serve only
   * to check the priors, of which there is at most one table.
   */
  public static Snapshot packed(GameKernel kernel, int[] records, int count, BatchConfig settings) {
    int recordWords = RolloutKernels.KEY_WORDS + kernel.layout().words();
    return new Snapshot(kernel, PagedRows.of(records, recordWords), count, settings);
  }

  /** Returns a batch that is good for testing a game's kernel. */
  public static Supplier<Snapshot> sample(Game position, EngineCore core) {
    BatchConfig request = new BatchConfig(new Game[] {position});
    request.observer = 0;
    request.horizon = SAMPLE_HORIZON;
    return deferred(request, core);
  }

  public long rolloutsEach() {
    return rolloutsEach;
  }

  /** Returns the kernel of a batch that is not empty. */
  GameKernel kernel() {
    return Objects.requireNonNull(kernel);
  }

  long key(int position) {
    return Words.getLong(records.page(position), records.offset(position));
  }

  int tallyLength() {
    return RolloutKernels.tallyLength(players);
  }

  static void checkSize(int positions, long wordsEach) {
    if (positions * wordsEach > LONGEST_ARRAY) {
      throw new IllegalArgumentException(
          "a batch of this game holds at most "
              + LONGEST_ARRAY / wordsEach
              + " positions, not "
              + positions
              + "; split it, and set its keys");
    }
  }

  static Game position(BatchConfig request, int index) {
    Game position = request.positions[index];
    if (position == null) {
      throw new IllegalArgumentException("position " + index + " is null");
    }
    return position;
  }

  private static void pack(BatchConfig request, StateCodec layout, int[] page, int from, int to) {
    int recordWords = RolloutKernels.KEY_WORDS + layout.words();
    for (int i = from; i < to; i++) {
      Game position = position(request, i);
      int at = (i - from) * recordWords;
      Words.putLong(page, at, request.keys == null ? i : request.keys[i]);
      try {
        layout.pack(position, page, at + RolloutKernels.KEY_WORDS);
      } catch (UnsupportedGameException e) {
        throw e;
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "position " + i + " has another layout than position 0: " + e.getMessage(), e);
      }
      layout.checkApartFromStatics(position);
      String difference = i == 0 ? null : layout.sharedDifference(request.positions[0], position);
      if (difference != null) {
        throw new IllegalArgumentException(
            "position " + i + " differs from position 0 in the @Shared field " + difference);
      }
      if (request.observer >= 0 && request.observer >= position.players()) {
        throw new IllegalArgumentException(
            "the observer is seat "
                + request.observer
                + ", but position "
                + i
                + " has "
                + position.players()
                + " players");
      }
    }
  }
}
