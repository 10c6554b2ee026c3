package dev.manyplay;

import dev.manyplay.arena.Balance;
import dev.manyplay.arena.BalanceResult;
import dev.manyplay.arena.Match;
import dev.manyplay.arena.MatchResult;
import dev.manyplay.internal.arena.Referee;
import dev.manyplay.internal.device.Adapter;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.device.DeviceSettings;
import dev.manyplay.internal.engine.Arguments;
import dev.manyplay.internal.engine.BackgroundWork;
import dev.manyplay.internal.engine.CacheFolder;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.Selection;
import dev.manyplay.internal.engine.Wrapper;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.rollout.Rollouts;
import dev.manyplay.internal.rollout.Snapshot;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.schedule.Policy;
import dev.manyplay.internal.search.Fitter;
import dev.manyplay.internal.search.SearchConfig;
import dev.manyplay.internal.search.TreeSearcher;
import dev.manyplay.learn.Training;
import dev.manyplay.learn.TrainingResult;
import dev.manyplay.search.SearchResult;
import dev.manyplay.search.Searcher;
import dev.manyplay.search.Strategy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on a set of devices. Any number of threads may call it at once.
 *
 * <p>A blocking call throws {@link CancellationException} if its thread is interrupted, which it
 * leaves interrupted, or if the engine is closed meanwhile. A call on a closed engine throws {@link
 * IllegalStateException}.
 */
public final class Engine extends Wrapper<EngineCore> implements AutoCloseable {
  private final EngineCore core;

  Engine(EngineCore core) {
    super(core);
    this.core = core;
  }

  /** Opens an engine on {@link Devices#best}. */
  public static Engine open() {
    return builder().open();
  }

  /** Opens an engine with default settings; see {@link Builder#open}. */
  public static Engine open(Devices devices) {
    return builder().devices(devices).open();
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Returns the OpenCL C of a game's rollout kernel, with its Java lines as comments. It needs no
   * device, and the text is for reading: it changes between releases.
   *
   * @throws UnsupportedGameException if a position cannot be copied, or the game cannot run on the
   *     devices that were asked for
   */
  public static String kernelSource(Game position) {
    return Rollouts.source(position);
  }

  /** Returns the devices that this engine chose. */
  public List<DeviceInfo> devices() {
    return core.scheduler().devices().stream().map(Engine::describe).toList();
  }

  /**
   * Plays a batch and waits for its results. If the rules throw, this throws their exception from
   * the lowest failing position and rollout, with a {@link FailedRollout} attached.
   *
   * @throws UnsupportedGameException if a position cannot be copied, or the game cannot run on the
   *     devices that were asked for
   * @throws IllegalArgumentException if the positions differ in class, layout or shared data, or
   *     the priors or the observer do not suit them
   */
  public Results rollouts(Batch batch) {
    return play(Snapshot.of(batch.request, core), core.scheduler().newMeter());
  }

  /** Copies a batch's positions, and then does {@link #rollouts} in the background. */
  public Task<Results> submit(Batch batch) {
    Supplier<Snapshot> snapshot = Snapshot.deferred(batch.request, core);
    return inBackground(meter -> play(snapshot.get(), meter));
  }

  /** Does {@link #match} in the background. A cancelled match keeps the games in its journal. */
  public Task<MatchResult> submit(Match match) {
    return withProgress((meter, done) -> Referee.play(core, Wrappers.unwrap(match), meter, done));
  }

  /**
   * Compiles a game, and builds and tests it on every device, in the background. The report lists
   * the devices that failed.
   */
  public Task<Report> prepare(Game position) {
    Supplier<Snapshot> snapshot = Snapshot.sample(position, core);
    return inBackground(meter -> Rollouts.prepare(snapshot.get(), core, meter, FailedRollout::new));
  }

  /**
   * Searches a position afresh, and waits for the best move.
   *
   * @throws IllegalArgumentException if the game is over, chance is to move, or the strategy has no
   *     budget
   */
  public SearchResult search(Game position, Strategy strategy) {
    return new TreeSearcher(core, Wrappers.unwrap(strategy)).search(position);
  }

  /** Returns a searcher, which can work in the background and keeps its tree between moves. */
  public Searcher searcher(Strategy strategy) {
    return TreeSearcher.readyToStart(core, Wrappers.unwrap(strategy));
  }

  /**
   * Fits a timed strategy to a game and this engine's devices, in the background. It builds the
   * kernels, measures for a few seconds, and sets whichever of the rollouts for each leaf, the
   * batch width and the pipeline depth the strategy has left open. Where no such settings promise
   * to be clearly stronger, it gives the strategy itself. Other work spoils the measuring. The
   * task's progress is 0 until that begins.
   *
   * @param position a typical one, such as the start
   * @throws IllegalArgumentException if the strategy has no time budget, or the game is over
   */
  public Task<Strategy> fit(Game position, Strategy strategy) {
    BackgroundWork<SearchConfig> fitting = Fitter.of(Wrappers.unwrap(strategy), position);
    return withProgress(
        (meter, done) -> {
          SearchConfig fitted = fitting.run(core, done);
          if (fitted.equals(Wrappers.unwrap(strategy))) {
            return strategy;
          }
          return strategy
              .rolloutsPerLeaf(fitted.rolloutsPerLeaf)
              .batchWidth(fitted.width)
              .pipelineDepth(fitted.depth);
        });
  }

  /**
   * Plays a match and waits for its verdict. If the rules throw, this throws their exception from
   * the lowest game that counts.
   *
   * @throws IllegalArgumentException if the match's journal is of another match, or damaged
   */
  public MatchResult match(Match match) {
    return Referee.play(core, Wrappers.unwrap(match));
  }

  /** As {@link #match}, and also tells how the games came about. */
  public MatchDetails matchInDetail(Match match) {
    return new MatchDetails(Referee.judge(core, Wrappers.unwrap(match)));
  }

  /** Plays a study's games in the background. The task fails with what the rules throw. */
  public Task<BalanceResult> balance(Balance study) {
    return withProgress((meter, done) -> Wrappers.unwrap(study).run(core, done));
  }

  /**
   * Trains a network by self-play, in the background. A cancelled run keeps its finished rounds in
   * its folder, which is whole and free for another run by the time that the engine has closed.
   *
   * <p>The task fails with {@link IllegalArgumentException} if the folder is of another run, or
   * damaged, and with the rules' own exception if they throw.
   */
  public Task<TrainingResult> train(Training training) {
    return withProgress((meter, done) -> Wrappers.unwrap(training).run(core, done));
  }

  /** Cancels unfinished work, and releases every thread and device. */
  @Override
  public void close() {
    core.close();
  }

  private Results play(Snapshot snapshot, Meter meter) {
    return new Results(
        Rollouts.play(snapshot, core, meter, FailedRollout::new),
        snapshot.rolloutsEach(),
        meter.report());
  }

  private <T> Task<T> inBackground(Function<Meter, T> work) {
    Meter meter = core.scheduler().newMeter();
    Task<T> task = new Task<>(meter, meter::progress);
    core.inBackground(task, () -> work.apply(meter));
    return task;
  }

  private <T> Task<T> withProgress(BiFunction<Meter, DoubleConsumer, T> work) {
    AtomicReference<Double> done = new AtomicReference<>(0.0);
    Meter meter = core.scheduler().newMeter();
    Task<T> task = new Task<>(meter, done::get);
    core.inBackground(task, () -> work.apply(meter, done::set));
    return task;
  }

  private static DeviceInfo describe(DeviceFacts facts) {
    return new DeviceInfo(
        facts.id(),
        facts.name(),
        facts.backend(),
        facts.driver(),
        facts.gpu(),
        facts.memoryBytes(),
        facts.isolated(),
        facts.reason());
  }

  /** An engine's settings. None of them changes a result. One thread at a time. */
  public static final class Builder {
    private Devices devices = Devices.best();
    private String backend = "opencl";
    private final Policy policy = new Policy();
    private int hostThreads = Runtime.getRuntime().availableProcessors();
    private @Nullable Path cacheFolder;
    private boolean isolate;

    private Builder() {}

    /** The default is {@link Devices#best}. */
    public Builder devices(Devices devices) {
      this.devices = Objects.requireNonNull(devices);
      return this;
    }

    /**
     * Reaches devices through {@code opencl}, the default, or a plug-in such as {@code tornado}.
     */
    public Builder backend(String name) {
      backend = Objects.requireNonNull(name);
      return this;
    }

    /** The default is {@link Sharding#BALANCED}. */
    public Builder sharding(Sharding sharding) {
      policy.roundRobin = Objects.requireNonNull(sharding) == Sharding.ROUND_ROBIN;
      return this;
    }

    /**
     * Sizes launches to end within this time, 50 ms by default. A game that renders on the same
     * card can ask for 2 ms. No launch is shorter than one playout.
     */
    public Builder longestLaunch(Duration time) {
      policy.launchNanos = checkedNanos("the longest launch", time);
      return this;
    }

    /** Counts a device as hung when a launch overruns the longest by this time, 10 s by default. */
    public Builder deadline(Duration time) {
      policy.deadlineNanos = checkedNanos("the deadline", time);
      return this;
    }

    /** Limits the buffers that the engine holds on each device other than the JVM. */
    public Builder memoryCap(long bytes) {
      if (bytes < 1) {
        throw new IllegalArgumentException("the memory cap must be positive, not " + bytes);
      }
      policy.memoryCap = bytes;
      return this;
    }

    /** Sets the threads of the JVM device and of host work. The default is one for each core. */
    public Builder hostThreads(int threads) {
      Arguments.checkRange("host threads", threads, 1, 4096);
      hostThreads = threads;
      return this;
    }

    /**
     * Sets where built kernels and verdicts on drivers are kept. The default is {@code
     * MANYPLAY_CACHE}, or else {@code manyplay} in the user's cache folder.
     */
    public Builder cacheFolder(Path folder) {
      cacheFolder = Objects.requireNonNull(folder);
      return this;
    }

    /** Puts every driver in a worker process, and not only those found to be unsafe. */
    public Builder isolate(boolean isolate) {
      this.isolate = isolate;
      return this;
    }

    /** Lists the backend's devices, all that it leaves out with the reason, and last the JVM. */
    public List<DeviceInfo> discover() {
      return Selection.discover(backend, settings()).stream()
          .map(Adapter::facts)
          .map(Engine::describe)
          .toList();
    }

    /**
     * Opens an engine. Its devices start in the background.
     *
     * @throws IllegalArgumentException if the backend or a named device does not exist
     * @throws IllegalStateException if a device that was asked for cannot be used
     */
    public Engine open() {
      return new Engine(EngineCore.open(devices.selection, backend, settings(), policy));
    }

    private DeviceSettings settings() {
      Path folder = cacheFolder == null ? CacheFolder.standard() : cacheFolder;
      return new DeviceSettings(folder, hostThreads, isolate);
    }

    private static long checkedNanos(String what, Duration time) {
      if (time.compareTo(Duration.ofNanos(100_000)) < 0 || time.compareTo(Duration.ofDays(1)) > 0) {
        throw new IllegalArgumentException(what + " must be from 0.1 ms to a day, not " + time);
      }
      return time.toNanos();
    }
  }
}
