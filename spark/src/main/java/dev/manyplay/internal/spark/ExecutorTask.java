package dev.manyplay.internal.spark;

import dev.manyplay.Report;
import dev.manyplay.internal.device.DeviceFacts;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.EngineCore;
import dev.manyplay.internal.schedule.Meter;
import dev.manyplay.internal.state.GraphInput;
import dev.manyplay.internal.state.GraphOutput;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.BarrierTaskContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/**
 * What an executor does with an input. What the work throws would recur in another attempt, so it
 * goes to the driver as the answer. Spark retries all else.
 */
final class ExecutorTask extends AbstractFunction1<Iterator<byte[]>, byte[]>
    implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int MOST_LOADERS = 16;

  /** By digest, so that a game's kernels are compiled once. The last was used last. */
  private static final Map<String, ClassLoader> LOADERS = new LinkedHashMap<>(16, 0.75f, true);

  private record Surroundings(EngineCore core, Meter meter, @Nullable NeighbourLinks links)
      implements Cluster.Site {
    @Override
    public int[][] exchange(int[] neighbours, int[][] messages) {
      return neighbours.length == 0
          ? messages
          : Objects.requireNonNull(links).exchange(neighbours, messages);
    }
  }

  private final Shipment shipment;

  /** By task, the inputs that are too large to go with it. */
  private final Map<Integer, Payload> largeInputs;

  /** What the tasks of a barrier stage know each other by; null in any other stage. */
  private final byte @Nullable [] secret;

  ExecutorTask(Shipment shipment, Map<Integer, Payload> largeInputs, byte @Nullable [] secret) {
    this.shipment = shipment;
    this.largeInputs = largeInputs;
    this.secret = secret;
  }

  @Override
  public byte[] apply(Iterator<byte[]> inputs) {
    TaskContext task = TaskContext.get();
    Payload large = largeInputs.get(task.partitionId());
    byte[] input = large == null ? inputs.next() : large.bytes();
    byte[] contents = shipment.contents().bytes();
    ClassLoader loader = loader();
    Answer answer;
    try (NeighbourLinks links = secret == null ? null : listen(secret)) {
      try {
        answer = answer(contents, input, loader, links);
      } catch (RuntimeException | LinkageError | AssertionError e) {
        task.killTaskIfInterrupted();
        answer = failed(e);
        if (links != null) {
          links.withdraw();
        }
      }
    }
    return write(answer);
  }

  private static NeighbourLinks listen(byte[] secret) {
    BarrierTaskContext task = BarrierTaskContext.get();
    String host = SparkEnv.get().blockManager().blockManagerId().host();
    return new NeighbourLinks(task.partitionId(), host, secret, task::allGather);
  }

  @SuppressWarnings("unchecked") // The driver sent inputs of the work's type.
  private static Answer answer(
      byte[] shipped, byte[] bytes, ClassLoader loader, @Nullable NeighbourLinks links) {
    Shipment.Contents contents = (Shipment.Contents) read(shipped, loader);
    Object input = read(bytes, loader);
    try (ExecutorEngine.Lease lease = ExecutorEngine.lease(contents.settings())) {
      EngineCore core = lease.core();
      contents.checkRules(core);
      Meter meter = core.scheduler().newMeter();
      Object value =
          ((Cluster.Work<Object, ?>) contents.work())
              .run(input, new Surroundings(core, meter, links));
      int lanes = core.scheduler().devices().stream().mapToInt(DeviceFacts::lanes).sum();
      return new Answer(executor(), lanes, noteAttempt(meter.report()), write(value), null);
    }
  }

  private static Report noteAttempt(Report report) {
    if (TaskContext.get().attemptNumber() == 0) {
      return report;
    }
    List<Report.Failure> failures = new ArrayList<>(report.failures());
    failures.add(
        new Report.Failure(
            "spark", "lost", "a task failed, stalled or lost its executor, and ran again here"));
    return new Report(report.seconds(), report.devices(), failures);
  }

  private static Answer failed(Throwable thrown) {
    Throwable told =
        thrown instanceof NoClassDefFoundError
                && thrown.getCause() instanceof ClassNotFoundException
            ? missing(thrown.getCause())
            : thrown;
    byte[] graph;
    try {
      graph = write(told);
    } catch (IllegalArgumentException cannotTravel) {
      graph = new byte[0];
    }
    return new Answer(executor(), 0, new Report(0, List.of(), List.of()), graph, told.toString());
  }

  private static IllegalStateException missing(Throwable notFound) {
    return new IllegalStateException(
        "there is no class %s there; add its jar with spark-submit's --jars, the property spark.jars or JavaSparkContext.addJar"
            .formatted(notFound.getMessage()),
        notFound);
  }

  private ClassLoader loader() {
    ClassLoader application = Thread.currentThread().getContextClassLoader();
    Shipment.Code code = shipment.code();
    if (code == null) {
      return application;
    }
    synchronized (LOADERS) {
      ClassLoader loader =
          LOADERS.computeIfAbsent(
              code.digest(),
              absent ->
                  ((GameCode) read(code.files().bytes(), application)).newLoader(application));
      if (LOADERS.size() > MOST_LOADERS) {
        LOADERS.remove(LOADERS.keySet().iterator().next());
      }
      return loader;
    }
  }

  private static Object read(byte[] bytes, ClassLoader loader) {
    try {
      return GraphInput.read(bytes, loader);
    } catch (ClassNotFoundException e) {
      throw missing(e);
    } catch (IOException e) {
      throw new IllegalStateException("the work did not arrive whole: " + e.getMessage(), e);
    }
  }

  private static byte[] write(Object graph) {
    return GraphOutput.write(graph, null, type -> {});
  }

  private static String executor() {
    return SparkEnv.get().executorId();
  }
}
