package dev.manyplay.internal.spark;

import dev.manyplay.FailureSite;
import dev.manyplay.Report;
import dev.manyplay.UnsupportedGameException;
import dev.manyplay.internal.engine.Cluster;
import dev.manyplay.internal.state.GraphInput;
import java.io.IOException;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** An {@link Answer} on the driver. Its reader decodes it, to keep Spark's scheduler free. */
final class TaskReply<O> implements Cluster.Reply<O> {
  private final byte[] bytes;
  private final ClassLoader loader;
  private final IntConsumer lanes;
  private @Nullable Answer answer;

  TaskReply(byte[] bytes, ClassLoader loader, IntConsumer lanes) {
    this.bytes = bytes;
    this.loader = loader;
    this.lanes = lanes;
  }

  @Override
  public String executor() {
    return answer().executor();
  }

  @Override
  public Report report() {
    return answer().report();
  }

  @Override
  @SuppressWarnings("unchecked") // The work returned an O.
  public O value() {
    RuntimeException failure = failure();
    if (failure != null) {
      throw failure;
    }
    return (O) read(answer().value());
  }

  /** Returns what the work threw, as the same kind of refusal, and naming the executor. */
  @Nullable RuntimeException failure() {
    String text = answer().failure();
    if (text == null) {
      return null;
    }
    Throwable thrown = answer().value().length == 0 ? null : (Throwable) read(answer().value());
    String place = "executor " + executor() + ": ";
    if (thrown instanceof UnsupportedGameException
        || thrown instanceof Cluster.LostTasks
        || (thrown instanceof RuntimeException && FailureSite.of(thrown).isPresent())) {
      return (RuntimeException) thrown;
    } else if (thrown instanceof IllegalArgumentException) {
      return new IllegalArgumentException(place + thrown.getMessage(), thrown);
    }
    return new IllegalStateException(
        place + (thrown instanceof IllegalStateException ? thrown.getMessage() : text), thrown);
  }

  private Answer answer() {
    if (answer == null) {
      answer = (Answer) read(bytes);
      lanes.accept(answer.lanes());
    }
    return answer;
  }

  private Object read(byte[] graph) {
    try {
      return GraphInput.read(graph, loader);
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("cannot read an executor's answer: " + e, e);
    }
  }
}
