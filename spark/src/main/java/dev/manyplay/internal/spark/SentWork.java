package dev.manyplay.internal.spark;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.engine.ClusterRanges;
import dev.manyplay.internal.state.GraphOutput;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.spark.SimpleFutureAction;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.concurrent.ExecutionContext;
import scala.jdk.javaapi.CollectionConverters;
import scala.reflect.ClassTag;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The Spark jobs of one piece of work. */
final class SentWork<I, O> implements Cluster.Sent<I, O> {
  private static final String INTERRUPT_KEY = "spark.job.interruptOnCancel";

  /** Spark marks a stage as a barrier through a mapping. */
  private static final class Unchanged extends AbstractFunction1<Iterator<byte[]>, Iterator<byte[]>>
      implements Serializable {
    private static final long serialVersionUID = 1;

    @Override
    public Iterator<byte[]> apply(Iterator<byte[]> inputs) {
      return inputs;
    }
  }

  private final class Submitted {
    final SimpleFutureAction<BoxedUnit> action;
    final List<CompletableFuture<Cluster.Reply<O>>> replies;
    final List<Payload> inputs;

    Submitted(
        SimpleFutureAction<BoxedUnit> action,
        List<CompletableFuture<Cluster.Reply<O>>> replies,
        List<Payload> inputs) {
      this.action = action;
      this.replies = replies;
      this.inputs = inputs;
    }

    boolean hasSucceeded() {
      return replies.stream().allMatch(one -> one.isDone() && !one.isCompletedExceptionally());
    }
  }

  private final SparkCluster cluster;
  private final Shipment shipment;
  private final @Nullable Game position;
  private final ClassLoader loader;
  private final List<Submitted> jobs = new ArrayList<>();
  private boolean closed;
  private volatile int together;

  SentWork(SparkCluster cluster, Shipment shipment, @Nullable Game position, ClassLoader loader) {
    this.cluster = cluster;
    this.shipment = shipment;
    this.position = position;
    this.loader = loader;
  }

  @Override
  public List<CompletableFuture<Cluster.Reply<O>>> start(List<I> inputs) {
    return submit(inputs, false);
  }

  @Override
  public List<Cluster.Reply<O>> runTogether(List<I> inputs) {
    List<Cluster.Reply<O>> replies = new ArrayList<>();
    try {
      List<CompletableFuture<Cluster.Reply<O>>> started = submit(inputs, inputs.size() > 1);
      together = inputs.size();
      started.forEach(reply -> replies.add(ClusterRanges.await(reply)));
    } finally {
      together = 0;
    }
    // A task that throws closes its links, so its neighbours' losses are only its echo.
    RuntimeException lost = null;
    for (Cluster.Reply<O> reply : replies) {
      RuntimeException failure = ((TaskReply<O>) reply).failure();
      if (failure instanceof Cluster.LostTasks) {
        lost = failure;
      } else if (failure != null) {
        throw failure;
      }
    }
    if (lost != null) {
      throw lost;
    }
    return replies;
  }

  /** Returns how many tasks must be running at the same time. */
  int together() {
    return together;
  }

  private List<CompletableFuture<Cluster.Reply<O>>> submit(List<I> inputs, boolean barrier) {
    List<byte[]> small = new ArrayList<>();
    Map<Integer, Payload> large = new HashMap<>();
    List<CompletableFuture<Cluster.Reply<O>>> replies = new ArrayList<>();
    for (I input : inputs) {
      byte[] bytes = GraphOutput.write(input, position, type -> {});
      if (bytes.length > Payload.MOST_INLINE_BYTES) {
        large.put(small.size(), new Payload(cluster.context, bytes));
        bytes = new byte[0];
      }
      small.add(bytes);
      replies.add(new CompletableFuture<>());
    }
    RDD<byte[]> tasks = cluster.context.parallelize(small, small.size()).rdd();
    if (barrier) {
      tasks = tasks.barrier().mapPartitions(new Unchanged(), false, ClassTag.apply(byte[].class));
    }
    ExecutorTask task =
        new ExecutorTask(shipment, large, barrier ? NeighbourLinks.newSecret() : null);
    synchronized (this) {
      if (closed) {
        throw new CancellationException("the engine was closed");
      }
      jobs.stream().filter(Submitted::hasSucceeded).toList().forEach(this::forget);
      jobs.add(
          new Submitted(
              submitJob(tasks, task, replies, barrier), replies, List.copyOf(large.values())));
    }
    return replies;
  }

  private SimpleFutureAction<BoxedUnit> submitJob(
      RDD<byte[]> tasks,
      ExecutorTask task,
      List<CompletableFuture<Cluster.Reply<O>>> replies,
      boolean barrier) {
    SparkContext spark = cluster.context.sc();
    List<Object> partitions = IntStream.range(0, replies.size()).<Object>mapToObj(i -> i).toList();
    // The thread may be the user's, so its Spark properties are put back.
    String before = spark.getLocalProperty(INTERRUPT_KEY);
    spark.setLocalProperty(INTERRUPT_KEY, "true");
    SimpleFutureAction<BoxedUnit> action;
    try {
      action =
          spark.submitJob(
              tasks,
              task,
              CollectionConverters.asScala(partitions).toSeq(),
              (index, bytes) -> {
                replies
                    .get((Integer) index)
                    .complete(new TaskReply<>(bytes, loader, cluster::noteLanes));
                return BoxedUnit.UNIT;
              },
              () -> BoxedUnit.UNIT);
    } finally {
      spark.setLocalProperty(INTERRUPT_KEY, before);
    }
    action.onComplete(
        outcome -> {
          if (outcome.isFailure()) {
            Throwable cause = outcome.failed().get();
            String why = "Spark gave up the work: " + SparkCluster.firstLine(cause);
            RuntimeException failure =
                barrier ? new Cluster.LostTasks(why, cause) : new IllegalStateException(why, cause);
            replies.forEach(reply -> reply.completeExceptionally(failure));
          }
          return BoxedUnit.UNIT;
        },
        ExecutionContext.fromExecutor(Runnable::run));
    return action;
  }

  private void forget(Submitted job) {
    jobs.remove(job);
    job.inputs.forEach(Payload::destroy);
  }

  /** Ends the unfinished tasks, whose readers get this exception. */
  synchronized void fail(RuntimeException failure) {
    for (Submitted job : jobs) {
      if (!job.hasSucceeded()) {
        job.replies.forEach(reply -> reply.completeExceptionally(failure));
        if (!job.action.isCompleted() && !cluster.context.sc().isStopped()) {
          job.action.cancel();
        }
      }
    }
  }

  /** A cancelled task may still fetch a broadcast, so those are left to Spark's cleaner. */
  @Override
  public synchronized void close() {
    if (!closed && jobs.stream().allMatch(Submitted::hasSucceeded)) {
      if (!cluster.context.sc().isStopped()) {
        List.copyOf(jobs).forEach(this::forget);
        shipment.contents().destroy();
      }
    }
    closed = true;
    fail(new CancellationException("the work was cancelled"));
    cluster.unclosed.remove(this);
  }
}
