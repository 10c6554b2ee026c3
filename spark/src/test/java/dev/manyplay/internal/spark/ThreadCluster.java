package dev.manyplay.internal.spark;

import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Game;
import dev.manyplay.Report;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.engine.Wrappers;
import dev.manyplay.internal.schedule.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A cluster of threads with real links, for more executors and cases than processes allow. */
final class ThreadCluster implements Cluster {
  record Answered<O>(String executor, Report report, O value) implements Reply<O> {}

  private record Place(EngineCore core, Meter meter, NeighbourLinks links) implements Site {
    @Override
    public int[][] exchange(int[] neighbours, int[][] messages) {
      return neighbours.length == 0 ? messages : links.exchange(neighbours, messages);
    }
  }

  final AtomicInteger sends = new AtomicInteger();
  volatile UnaryOperator<Report> reports = UnaryOperator.identity();

  private final int executors;
  private final Engine shared = Engine.builder().devices(Devices.jvm()).hostThreads(1).open();

  ThreadCluster(int executors) {
    this.executors = executors;
  }

  /** Returns an engine that closes this cluster. */
  Engine driver() {
    Engine driver = Engine.open(Devices.jvm());
    Wrappers.unwrap(driver).attach(this);
    return driver;
  }

  @Override
  public Capacity capacity() {
    return new Capacity(executors, executors, 3);
  }

  @Override
  public <I, O> Sent<I, O> send(Work<I, O> work, Game position) {
    sends.incrementAndGet();
    return new Sent<>() {
      @Override
      public List<CompletableFuture<Reply<O>>> start(List<I> inputs) {
        List<CompletableFuture<String>> addresses =
            Stream.generate(CompletableFuture<String>::new).limit(inputs.size()).toList();
        List<CompletableFuture<Reply<O>>> replies = new ArrayList<>();
        byte[] secret = NeighbourLinks.newSecret();
        for (I input : inputs) {
          int rank = replies.size();
          NeighbourLinks links =
              new NeighbourLinks(
                  rank,
                  "127.0.0.1",
                  secret,
                  own -> {
                    addresses.get(rank).complete(own);
                    return addresses.stream().map(CompletableFuture::join).toArray(String[]::new);
                  });
          replies.add(
              CompletableFuture.supplyAsync(
                  () -> run(work, input, rank, links), task -> new Thread(task).start()));
        }
        return replies;
      }

      @Override
      public List<Reply<O>> runTogether(List<I> inputs) {
        return start(inputs).stream().map(CompletableFuture::join).toList();
      }

      @Override
      public void close() {}
    };
  }

  private <I, O> Reply<O> run(Work<I, O> work, I input, int rank, NeighbourLinks links) {
    try (links) {
      EngineCore core = Wrappers.unwrap(shared);
      Meter meter = core.scheduler().newMeter();
      O value = work.run(input, new Place(core, meter, links));
      return new Answered<>(Integer.toString(rank), reports.apply(meter.report()), value);
    }
  }

  @Override
  public void close() {
    shared.close();
  }
}
